"""The parts of a filled-in form: headings, tick boxes, and answers that say nothing."""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from toplabel_torch.corpus.pieces import FIELDS, Pieces, latest, onward, right_after
from toplabel_torch.english.stopwords import is_content, word_set
from toplabel_torch.english.tokens import norms
from toplabel_torch.reading.headings import heading_polarity

MAX_HEADING_TOKENS = 8
MAX_NON_ANSWER_TOKENS = 12

_LABEL = r"[^:]{1,40}:"
_EMPTY_BOX, _TICKED_BOX = r"[☐□◻⬜🔲🔳○◯⚪]|\[ ?\]|\( ?\)", r"[☑☒✅✔✓■◼⬛🔘●◉⚫]|\[[xX✓✔]\]|\([xX]\)"
_BOX_TOKENS = frozenset("☐□◻⬜🔲🔳○◯⚪☑☒✅✔✓■◼⬛🔘●◉⚫])")
_ITEM = r"[^ ,]+(?: [^ ,]+){0,2}"
_IN_HEADINGS = word_set("areas be could did do for i least most not points room so strong the things to we weak you")

_BLANKS = word_set("dunno idk na nil none nope nothing unsure")
_DENIALS = _BLANKS | {"no", "not"}
_THANKS = word_set("thank thanks")
# Words about the act of answering, which name nothing in the product.
_ANSWERING = word_set(
    """
    add additional answer applicable come comes comment comments else entered far feedback find found further given
    honest honestly idea know left mention mind moment note opinion particular point prefer provided rather remark
    remarks report say share specific suggestion suggestions sure think thought time
    """
)
# "No problems" answers nothing under "Cons", and is praise anywhere else.
_ASKED_FOR_BY_POLARITY = {
    1: word_set("good like liked positive positives pros"),
    -1: word_set(
        """
        bad change complain complaint complaints cons dislike disliked dislikes downside downsides drawbacks fault
        faults improve issue issues major negative negatives problem problems wrong
        """
    ),
    0: word_set("negative positive"),
}


def cut_forms(pieces: Pieces) -> Pieces:
    """Make a piece of each heading of praise or complaint, and of each option."""
    run_in = _polarity_of_match(pieces, r" (?P<label>\p{Lu}\pL+:)", pieces.has_colon)
    pieces = pieces.cut(r"([^ :]) (\p{Lu}\pL+:)", (run_in != 0) & (_label_polarities(pieces) != 0))
    pieces = pieces.cut(f"^({_LABEL}) (.)", _label_polarities(pieces) != 0)
    return pieces.cut(rf"(\pL\S*) ({_EMPTY_BOX}|{_TICKED_BOX})", _in_tick_list(pieces))


def cut_lists(pieces: Pieces, among: np.ndarray) -> tuple[Pieces, np.ndarray]:
    """Under a heading, "comfort, fast shipping" is two opinions. Also gives the piece that each new one is from."""
    items = pieces.cut("(,) ()", pieces.matching(f"^{_ITEM}(?:, {_ITEM})+$", among))
    return items, pieces.tokens.offsets.searchsorted(items.tokens.offsets[:-1], "right") - 1


def find_headings(pieces: Pieces, boilerplate: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which pieces are headings or a form's questions, and the polarity that each piece is under."""
    short_line = pieces.opens_line & pieces.closes_line & (pieces.sizes <= MAX_HEADING_TOKENS)
    # With no colon, only a bare word such as "Pros" is safely a heading, and only if the review has two.
    bare = _polarity_of_match(pieces, r"^\PL*(?P<label>(?:The )?\pL+)[^\pL.!]*$", short_line & pieces.has_more)
    bare *= np.bincount(pieces.cells, bare > 0)[pieces.cells] * np.bincount(pieces.cells, bare < 0)[pieces.cells] > 0
    own = _label_polarities(pieces, whole=True) + _polarity_of_match(
        pieces, "^(?P<label>.+[?:]|(?i:what|how) .+)$", boilerplate & pieces.has_more, heading_polarity
    )
    own = np.sign(own + bare)
    is_heading = (own != 0) | pieces.matching("[?:]$", boilerplate & pieces.has_more)
    by_field = np.array([*FIELDS.values()], np.int8)[pieces.cells % len(FIELDS)]
    # A line with a label of its own, such as "Overall: fine", ends what came before.
    opens = is_heading | pieces.opens_cell | pieces.matching(r"^\pL+(?: \pL+){0,2}:", pieces.opens_line)
    return is_heading, np.where(own != 0, own, by_field)[latest(opens)].astype(np.int8)


def unticked_options(pieces: Pieces) -> np.ndarray:
    """Each to the end of its line, or to the next box. The line above a list of options is its title."""
    listed = _in_tick_list(pieces)
    empty, ticked = (pieces.matching(f"^(?:{box})", listed) for box in (_EMPTY_BOX, _TICKED_BOX))
    options = onward(empty | ticked, pieces.opens_line)
    titles = np.roll((empty | ticked) & ~pieces.opens_cell, -1) & ~options & pieces.opens_line
    titles = pieces.matching(r"[^.!]$", titles & (pieces.sizes <= MAX_HEADING_TOKENS))
    return onward(empty, pieces.opens_line | ticked) | titles


def non_answers(pieces: Pieces, left_out: np.ndarray, headings: np.ndarray) -> np.ndarray:
    """Answers that only deny having one: "No comment", "Nothing so far", "Can't think of anything"."""
    alone = pieces.opens_line & (pieces.closes_line | np.roll(left_out, -1))
    opens = (alone | right_after(left_out, pieces.opens_cell)) & (pieces.sizes <= MAX_NON_ANSWER_TOKENS)
    known = _DENIALS.union(_ANSWERING, _THANKS, *_ASKED_FOR_BY_POLARITY.values())
    found = opens & ~left_out & ~pieces.holding(lambda word: is_content(word) and word not in known)
    # A bare "No" or "Nope" among a customer's other words is one of them.
    is_only = np.bincount(pieces.cells, ~left_out)[pieces.cells] == 1
    is_asked = is_only | (headings != 0) | right_after(pieces.matching("[?:]$", left_out), pieces.opens_cell)
    for id, text in zip(np.flatnonzero(found), pieces.texts.filter(found).to_pylist(), strict=True):
        found[id] = _is_non_answer(norms(text.lower().replace("n/a", "na")), headings[id], is_asked[id])
    return found


def _is_non_answer(words: list[str], heading: int, is_asked: bool) -> bool:
    said = {*filter(is_content, words)} - _DENIALS - _THANKS
    is_blank = bool(heading) or (is_asked and (words[0] in _BLANKS or {*words} <= {"no", "."}))
    is_about_answering = said <= _ANSWERING | _ASKED_FOR_BY_POLARITY[heading] if said else is_blank
    return is_about_answering and not _DENIALS.isdisjoint(words)


def _label_polarities(pieces: Pieces, whole: bool = False) -> np.ndarray:
    """The polarity of the "Cons:" that starts each piece, or that is the whole of it."""
    return _polarity_of_match(pieces, f"^(?P<label>{_LABEL})" + "$" * whole, pieces.has_colon)


def _label_polarity(label: str) -> int:
    """Only of a label that says nothing else: "Great hotel:" and "My one complaint:" are a customer's words."""
    words = [*filter(str.isalpha, norms(label))]
    is_bare = words[:1] == ["what"] or all(word in _IN_HEADINGS or heading_polarity(word) for word in words)
    return heading_polarity(label) if is_bare else 0


def _polarity_of_match(
    pieces: Pieces, pattern: str, among: np.ndarray, polarity: Callable[[str], int] = _label_polarity
) -> np.ndarray:
    """The polarity, as a heading, of what the pattern's group finds in each piece."""
    labels = pc.struct_field(pc.extract_regex(pieces.texts.filter(among), pattern), 0).fill_null("").dictionary_encode()
    polarities = np.array([polarity(label) if label else 0 for label in labels.dictionary.to_pylist()], np.int8)
    found = np.zeros(len(pieces), np.int8)
    found[among] = polarities[labels.indices.to_numpy()]
    return found


def _in_tick_list(pieces: Pieces) -> np.ndarray:
    """With no tick anywhere in the text, a circle or a square is a bullet. A ballot box never is."""
    boxed = pieces.holding(_BOX_TOKENS.__contains__)
    empty, ticked = (pieces.cells[pieces.matching(box, boxed)] for box in (_EMPTY_BOX, f"☐|{_TICKED_BOX}"))
    return np.isin(pieces.cells, np.intersect1d(empty, ticked))
