"""The default lexicon: VADER's (Hutto and Gilbert 2014), then Pattern's (De Smedt and Daelemans 2012)."""

from collections import defaultdict
from functools import cache
from statistics import fmean
from xml.etree import ElementTree

from toplabel_torch.english.stopwords import is_content, word_set
from toplabel_torch.resources.bundled import read_bundled
from toplabel_torch.settings import Settings

# Pattern averages over senses, which leaves a faint polarity on plain words such as "small" and "new".
_PATTERN_FLOOR = 0.3
# Scored for another sense than the one that reviews use: "a block away", "the base", "feels cheap".
_MISLEADING = word_set(
    """
    amazon base block blocks charged cheap chicken credit cut cutting fan friend friends full gift hand
    holiday least light lobby matter number please pressure thick
    """
)
# Emoji take the polarity of their names. These names do not say it.
_EMOJI = {"👍": 0.5, "👌": 0.5, "💯": 0.5, "😂": 0.4, "🥰": 0.7, "❤": 0.7, "👏": 0.5}
_EMOJI |= {
    "👎": -0.5,
    "💔": -0.6,
    "😡": -0.7,
    "🤬": -0.8,
    "🤮": -0.8,
    "🤢": -0.7,
    "💩": -0.6,
    "🙄": -0.4,
    "😤": -0.4,
}


@cache
def default_lexicon() -> dict[str, float]:
    """Lower-case word or emoji to a polarity in [-1, 1], never zero. Negators are not in it."""
    entries = _pattern() | _vader()
    words = {word: entries[word] for word in sorted(entries.keys() - _MISLEADING) if is_content(word)}
    words = {word: polarity for word, polarity in words.items() if word.isalpha()}
    return {word: polarity for word, polarity in (words | _faces(words) | _EMOJI).items() if polarity}


def lexicon_for(settings: Settings) -> dict[str, float]:
    """The paper's model takes the one lexicon that it is given. The default adds it to what it knows."""
    if not settings.lexicon:
        return default_lexicon()
    from toplabel_torch.reading import read_lexicon

    given = read_lexicon(settings.lexicon)
    return given if settings.model == "paper" else default_lexicon() | given


def _rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in read_bundled("vaderSentiment", name).splitlines() if line]


def _vader() -> dict[str, float]:
    return {word: float(score) / 4 for word, score, *_ in _rows("vader_lexicon.txt") if word.islower()}


def _pattern() -> dict[str, float]:
    senses = defaultdict(list)
    for sense in ElementTree.fromstring(read_bundled("textblob", "en/en-sentiment.xml")).iter("word"):
        senses[sense.attrib["form"].lower()].append(float(sense.attrib["polarity"]))
    return {word: fmean(scores) for word, scores in senses.items() if abs(fmean(scores)) >= _PATTERN_FLOOR}


def _faces(words: dict[str, float]) -> dict[str, float]:
    """Faces and hearts only: the names of other emoji mislead ("fire", "credit card")."""
    return {
        emoji: fmean([words[word] for word in name.split() if word in words] or [0])
        for emoji, name in _rows("emoji_utf8_lexicon.txt")
        if len(emoji) == 1 and {"face", "heart", "hearts"} & set(name.split())
    }
