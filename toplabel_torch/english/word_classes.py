"""What a word can be out of context, from the lexicon of TextBlob's Pattern tagger (after Brill 1992)."""

import re
from functools import cache

from toplabel_torch.resources.bundled import read_bundled

# The lexicon comes from news and tweets, and has one tag a word. These are the usual ones in reviews.
_IN_REVIEWS = {
    "PRP": "i u",
    "RB": "n't not pretty way super overall",
    "MD": "ca wo sha 'll 'd cannot cant wont couldnt wouldnt shouldnt",
    "VBZ": "doesnt isnt",
    "VBP": "'m 're 've dont ai",
    "VBD": "didnt wasnt broke",
    "JJ": "ok okay right close fine quiet clean perfect comfy light welcoming disappointing amazing relaxing",
    "NN": "wifi tv remote decor plastic check-in check-out shipping packaging",
    "DT": "a",
    "IN": "like",
    "CC": "&",
}
_MARKS = {".": ".!?", ",": ",", ":": ":;-–—", "(": "([{", ")": ")]}", '"': "\"'", "$": "$£€", "NN": "%"}
_ENDINGS = [
    (r"-(in|out|up|off|on)$", "NN"),
    (r"-|(able|ible|al|ful|ish|ive|less|ous|ic|[^el]y|\dth)$", "JJ"),
    (r"ly$", "RB"),
    (r"ing$", "VBG"),
    (r"ed$", "VBN"),
    (r"[^sui]s$", "NNS"),
]


@cache
def _lexicon() -> dict[str, str]:
    lines = read_bundled("textblob", "en/en-lexicon.txt").splitlines()
    entries = (line.split() for line in lines if not line.startswith(";;;"))
    lexicon = {entry[0]: entry[1].partition("|")[0] for entry in entries if len(entry) > 1}
    return lexicon | {word: tag for tag, words in _IN_REVIEWS.items() for word in words.split()}


def usual_tag(word: str, *, capital_counts: bool) -> str:
    """The word's likeliest tag. A capital means nothing at the start of a sentence or in a headline."""
    if not any(map(str.isalnum, word)):
        return ":" if word.startswith("..") else next((tag for tag in _MARKS if word[0] in _MARKS[tag]), "SYM")
    if not any(map(str.isalpha, word)):  # To the tweets in the lexicon, "4" is "for".
        return "CD"
    lexicon, lower = _lexicon(), word.lower().replace("’", "'")
    if capital_counts and word.istitle() and lexicon.get(word, "").startswith(("NN", "JJ")):
        return lexicon[word]
    if tag := lexicon.get(lower) or lexicon.get(word):
        return tag
    if capital_counts and word[0].isupper():
        return "NNP"
    return next((tag for ending, tag in _ENDINGS if re.search(ending, lower)), "NN")


def can_be_verb(word: str) -> bool:
    """Whether a lower-case base form, or its -s form, has verb forms in the lexicon: "leak" has "leaked"."""
    lexicon = _lexicon()
    base = re.sub(r"(?<=[^s])s$", "", re.sub(r"(?<=ch|sh|ss|.x|zz)es$", "", re.sub("ies$", "y", word)))
    # "car" must not pass on the strength of "cared", so a short last syllable has to double its consonant.
    short = re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", base)
    stem = base + base[-1] if short else base.removesuffix("e")
    forms = (base, f"{stem}ed", f"{stem}ing", f"{base[:-1]}ied" if base.endswith("y") else base)
    return any(lexicon.get(form, "").startswith("VB") for form in forms)
