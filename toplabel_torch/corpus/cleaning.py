"""Raw review text to plain text: the writer's words, single spaces, and a newline where a line ends."""

import html.entities
import re
import unicodedata
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.batching import each, map_chunks, matches, update
from toplabel_torch.english.stopwords import word_set

# Each table lists (RE2 pattern, replacement), applied in order.
Rules = list[tuple[str, str]]

_BLOCK_TAGS = "blockquote|br|div|h[1-6]|hr|li|ol|p|pre|table|tr|ul"
_INLINE_TAGS = "a|b|big|body|center|code|em|font|html|i|s|small|span|strike|strong|sub|sup|tbody|u"
_BLOCK_BBCODE = r"\*|center|code|h[1-6]|hr|left|li|list|olist|p|quote|right|table|td|th|tr|ul"
_INLINE_BBCODE = "b|colou?r|email|font|i|noparse|s|size|spoiler|strike|sub|sup|u|url"
# An attribute needs its equals sign, so that "a <b and c> d" stays text.
_ATTRIBUTES = r"\s+[\w:-]+\s*=[^<>]*"
_MARKUP: Rules = [
    (r"(?is)<!--.*?-->|<script\b.*?</script>|<style\b.*?</style>", " "),
    (rf"(?i)</?(?:{_BLOCK_TAGS})(?:{_ATTRIBUTES})?\s*/?>", "\n"),
    (rf"(?i)</?(?:{_INLINE_TAGS})(?:{_ATTRIBUTES})?\s*/?>", ""),
    (rf"(?i)<[a-z][\w:]*(?:{_ATTRIBUTES}|\s*/)>|</[a-z][\w:]*>|<t[dh]>", " "),
    (r"\[\[ASIN:\w+ ?([^\[\]]*)\]\]", r"\1"),  # A product link, whose text is part of the sentence.
    (r"\[\[[A-Z]+ID:[^\[\]]*\]\]", " "),
    (r"(?is)\[(?:img|previewyoutube)\b[^\[\]]*\].*?\[/(?:img|previewyoutube)\]", " "),
    (rf"(?i)\[/?(?:{_BLOCK_BBCODE})(?:=[^\[\]]*)?\]", "\n"),
    (rf"(?i)\[/?(?:{_INLINE_BBCODE})(?:=[^\[\]]*)?\]", ""),
]

_CONTROLS = r"\x00-\x08\x0e-\x1f\x7f-\x9f"
_CHARACTERS: Rules = [
    (r"\r\n?|[\v\f\x{2028}\x{2029}]", "\n"),
    # What a lossy conversion leaves of an apostrophe.
    (rf"(?i)([a-z])[\x{{fffd}}{_CONTROLS}]+(s|t|d|m|ll|re|ve)\b", r"\1'\2"),
    (r"[\x{ad}\x{200b}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2060}-\x{2069}\x{feff}\x{fffc}\x{fffd}]", ""),
    (rf"[\t\p{{Zs}}{_CONTROLS}]{{2,}}|[\t\x{{a0}}\x{{1680}}\x{{2000}}-\x{{200a}}{_CONTROLS}]", " "),
    (r"[\x{202f}\x{205f}\x{3000}]", " "),
    ("[‘’‚‛ʼ′´`]", "'"),
    ("[“”„‟″]", '"'),
    ("…", "..."),
]

_SPACES: Rules = [(r" {2,}", " "), (r" \n ?|\n ", "\n"), (r"\n{3,}", "\n\n")]

_OPENERS = "the|this|there|they|we|i|it|my|our|you|he|she|if|but|and|also|very|when|a|not|no|all|so"
_GLUE: Rules = [
    (
        # Two letters before the stop spare "U.S.A" and "Ph.D"; the odd spelling of a capital spares ".Com".
        r"""((?:[\pL'][\pL]|[0-9%)"])(?:[.!?]+["')]?))"""
        rf"""([^\P{{Lu}}C]\p{{Ll}}|C(?:[^\P{{Ll}}o]|o[^m]|om\pL)|[-*•]+ |(?i:{_OPENERS})[ ',])""",
        r"\1 \2",
    ),
    (r"(\pL[!?]+)(\pL+(?:[ ',.]|$))", r"\1 \2"),  # Not the "?id=" of an address.
]
_GLUED_LABEL = (r"(?m)((?:^|[.!?] )[A-Z][A-Za-z]+:)([A-Za-z])", r"\1 \2")

_SPREADSHEET_ERROR = r"#(?:name\?|(?:value|ref|num|null|div/0|error)!)"
_MISSING = rf"(?i)^(?:nan|nat|null|nil|none|undefined|<?na>?|#?n[/.]a\.?|\\N|{_SPREADSHEET_ERROR})$"
# A UTF-8 lead byte and its follower read as Windows-1252, or Windows-1252 punctuation read as Latin-1.
_MOJIBAKE = r"[Â-ô][\x{80}-\x{bf}ŒœŠšŸŽžƒˆ˜\x{2013}-\x{203a}€™]|Ã |[\x{80}-\x{9f}]"
_ENTITY = r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30}) ?;"
_OPEN_LINE = r"""[^.!?:\n]\n[^\n]"""
_OWN_LINE = r"[-*•+☐☑☒\[]|\d+[.)] |[A-Z]\w*(?: \w+){0,3}:"  # A bullet, an option or a heading.
_NEVER_LAST = word_set("a an and are but is my not of or our the very was were with")
_NARROWEST_MARGIN, _WIDEST_MARGIN = 30, 120


def clean(texts: pa.Array) -> pa.Array:
    """One plain text for each row, as large strings. A null or a spelling of "missing" becomes ""."""
    return pa.concat_arrays(map_chunks(lambda chunk, _: _clean_chunk(chunk), texts))


def without_entities(texts: pa.Array) -> pa.Array:
    return update(texts, matches(texts, _ENTITY), each(_unescape))


def _clean_chunk(texts: pa.Array) -> pa.Array:
    # Entities go first, since they can spell tags and odd characters.
    texts = without_entities(texts)
    texts = update(texts, matches(texts, r"[^\n -_a-~]"), _mend_characters)
    texts = update(texts, matches(texts, r"<[^ ]|\[[^ ]"), lambda rows: _rewrite(rows, _MARKUP))
    texts = update(texts, matches(texts, r"  |\n"), _mend_spaces)
    texts = update(texts, matches(texts, r"[.!?][^ \n]"), lambda rows: _rewrite(rows, _GLUE))
    texts = update(texts, matches(texts, _GLUED_LABEL[0]), lambda rows: _rewrite(rows, [_GLUED_LABEL]))
    texts = pc.ascii_trim_whitespace(texts)
    return pc.if_else(matches(texts, _MISSING), "", texts)


def _rewrite(texts: pa.Array, rules: Rules) -> pa.Array:
    for pattern, replacement in rules:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _unescape(text: str) -> str:
    """Only whole entities: left to itself, `html.unescape` also rewrites the "&not" of "pens&notes"."""

    def character(entity: re.Match[str]) -> str:
        name = entity[1]
        return html.unescape(f"&{name};") if name[0] == "#" else html.entities.html5.get(f"{name};", entity[0])

    return re.sub(_ENTITY, character, text)


def _mend_characters(texts: pa.Array) -> pa.Array:
    texts = update(texts, matches(texts, _MOJIBAKE), each(_redecode))
    texts = update(texts, matches(texts, r"\pM"), each(lambda text: unicodedata.normalize("NFC", text)))
    return _rewrite(texts, _CHARACTERS)


def _redecode(text: str) -> str:
    import ftfy  # Few corpora need it.

    return ftfy.fix_encoding(text)


def _mend_spaces(texts: pa.Array) -> pa.Array:
    texts = _rewrite(texts, _SPACES)
    return update(texts, matches(texts, _OPEN_LINE), each(_unwrap))


def _unwrap(text: str) -> str:
    """Join the lines that a margin cut, and keep the line ends that the writer chose."""
    lines = text.split("\n")
    pairs = list(pairwise(lines))
    # The margin shows in the lines that plainly run on. Any other line that reaches it was cut too.
    cut = [len(line) for line, following in pairs if _runs_on(line, following)]
    margin = max(cut) if cut and _NARROWEST_MARGIN <= max(cut) <= _WIDEST_MARGIN else None

    def separator(line: str, following: str) -> str:
        if not line or not following or line[-1] in ".!?:" or re.match(_OWN_LINE, following):
            return "\n"
        full = margin is not None and len(line) + len(following.partition(" ")[0]) >= 0.9 * margin
        return " " if full or _runs_on(line, following) else "\n"

    return "".join(line + separator(line, following) for line, following in pairs) + lines[-1]


def _runs_on(line: str, following: str) -> bool:
    last = line.rpartition(" ")[2]
    if last.endswith(",") or last in _NEVER_LAST:
        return True
    # Short lines in lower case are more often a list.
    return len(line) >= _NARROWEST_MARGIN and last[-1:].isalnum() and following[:1].islower()
