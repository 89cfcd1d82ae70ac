"""WordNet 3.0 (Fellbaum 1998), from the tables that training/wordnet.py derives. A sense is built when first asked for.

A part of speech is "n", "v", "a" or "r". A lemma of several words has spaces between them.
Each table has a row group for each part of speech, and a `row` counts within its group:

    synsets     offset, lemmas, gloss, pointers (text in threes, as "@ n 17": a symbol, and the pos and row it leads to)
    lemmas      form, attested (how many of its senses the tagged corpus holds), rows (the most frequent sense first)
    irregular   form, bases
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

TABLES = Path(__file__).parents[1] / "data" / "wordnet"
PARTS_OF_SPEECH = "nvar"
_PENN = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
# The endings that WordNet's own Morphy detaches, each with what takes its place.
_ENDINGS = {
    "n": {"s": [""], "ses": ["s"], "xes": ["x"], "zes": ["z"], "hes": ["h"], "men": ["man"], "ies": ["y"]},
    "v": {"s": [""], "ies": ["y"], "es": [""], "ed": ["e", ""], "ing": ["e", ""]},
    "a": {"er": ["", "e"], "est": ["", "e"]},
    "r": {},
}


@dataclass(frozen=True)
class Sense:
    """A synset. Its `gloss` holds the definition, then the examples in quotes. Names keep their capitals."""

    pos: str
    offset: int
    lemmas: tuple[str, ...] = field(compare=False)
    gloss: str = field(compare=False, repr=False)
    _pointers: str = field(compare=False, repr=False)

    @property
    def hypernyms(self) -> tuple["Sense", ...]:
        """What this is a kind or an instance of."""
        return self._related("@", "@i")

    @property
    def instance_hypernyms(self) -> tuple["Sense", ...]:
        """Only names have these: Paris is an instance of a national capital."""
        return self._related("@i")

    @property
    def hyponyms(self) -> tuple["Sense", ...]:
        return self._related("~", "~i")

    @property
    def meronyms(self) -> tuple["Sense", ...]:
        return self._related("%p", "%m", "%s")

    @property
    def antonyms(self) -> tuple["Sense", ...]:
        return self._related("!")

    @property
    def entailments(self) -> tuple["Sense", ...]:
        return self._related("*")

    @property
    def causes(self) -> tuple["Sense", ...]:
        return self._related(">")

    @property
    def verb_groups(self) -> tuple["Sense", ...]:
        return self._related("$")

    @property
    def similar_tos(self) -> tuple["Sense", ...]:
        return self._related("&")

    @property
    def derivations(self) -> tuple["Sense", ...]:
        """Derived forms and pertainyms of any of the lemmas."""
        return self._related("+", "\\")

    @cached_property
    def ancestors(self) -> dict["Sense", int]:
        """This sense and all above it, nearest first, each with the fewest edges that lead there."""
        distances, queue = {self: 0}, [self]
        for sense in queue:
            for parent in sense.hypernyms:
                if parent not in distances:  # The verbs hold a cycle.
                    distances[parent] = distances[sense] + 1
                    queue.append(parent)
        return distances

    @cached_property
    def depth(self) -> int:
        """The fewest edges to a root."""
        return min((edges for sense, edges in self.ancestors.items() if not sense.hypernyms), default=0)

    def _related(self, *symbols: str) -> tuple["Sense", ...]:
        fields = self._pointers.split()
        links = zip(fields[::3], fields[1::3], fields[2::3], strict=True)
        return tuple(dict.fromkeys(_sense(pos, int(row)) for symbol, pos, row in links if symbol in symbols))


def part_of_speech(tag: str) -> str | None:
    """WordNet's name for a Penn tag, or None for a function word."""
    return _PENN.get(tag[:2])


@cache
def lemma(word: str, pos: str) -> str:
    """The best attested base form, in lower case. An unknown word is its own."""
    return next(iter(_base_forms(word, pos)), word.lower())


@cache
def senses(word: str, pos: str | None = None) -> tuple[Sense, ...]:
    """The senses of any form of a word, the most frequent first. With no `pos`: nouns, verbs, adjectives, adverbs."""
    if pos is None:
        return tuple(sense for each in PARTS_OF_SPEECH for sense in senses(word, each))
    rows = (row for form in _base_forms(word, pos) for row in _entry(form, pos)[1])
    return tuple(_sense(pos, row) for row in dict.fromkeys(rows))


def all_senses(pos: str | None = None) -> Iterator[Sense]:
    """These are not cached, since there are over 100,000."""
    for each in pos or PARTS_OF_SPEECH:
        columns = (column.to_pylist() for column in _table("synsets", each).values())
        for offset, lemmas, gloss, pointers in zip(*columns, strict=True):
            yield Sense(each, offset, tuple(lemmas), gloss, pointers)


def _base_forms(word: str, pos: str) -> list[str]:
    word = word.lower()
    # "Boss" is not the plural of "Bos".
    endings = {} if word.endswith("ss") else _ENDINGS[pos]
    regular = [word.removesuffix(old) + new for old, news in endings.items() if word.endswith(old) for new in news]
    known = [form for form in dict.fromkeys([word, *_irregular(pos).get(word, regular)]) if form in _index(pos)]
    # "Rooms" and "eggs" have entries of their own, but are far more often plurals.
    return sorted(known, key=lambda form: (-_entry(form, pos)[0], -len(_entry(form, pos)[1])))


def _entry(form: str, pos: str) -> tuple[int, list[int]]:
    """How many of a lemma's senses were met in the tagged corpus, and the rows of all of them."""
    table, row = _table("lemmas", pos), _index(pos)[form]
    return table["attested"][row].as_py(), table["rows"][row].as_py()


@cache
def _sense(pos: str, row: int) -> Sense:
    offset, lemmas, gloss, pointers = (column[row].as_py() for column in _table("synsets", pos).values())
    return Sense(pos, offset, tuple(lemmas), gloss, pointers)


@cache
def _index(pos: str) -> dict[str, int]:
    return {form: row for row, form in enumerate(_table("lemmas", pos)["form"].to_numpy())}


@cache
def _irregular(pos: str) -> dict[str, list[str]]:
    table = _table("irregular", pos)
    return dict(zip(table["form"].to_pylist(), table["bases"].to_pylist(), strict=True))


@cache
def _table(name: str, pos: str) -> dict[str, pa.ChunkedArray]:
    with pq.ParquetFile(TABLES / f"{name}.parquet") as file:
        table = file.read_row_group(PARTS_OF_SPEECH.index(pos), use_threads=False)
    return dict(zip(table.column_names, table.columns, strict=True))
