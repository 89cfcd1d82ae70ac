"""The user's own VerbOcean file and paraphrase table, each as the stems that a stem leads to."""

import re
from collections import defaultdict
from pathlib import Path

from toplabel_torch.english.stems import stem
from toplabel_torch.errors import InputError

Links = dict[tuple[str, ...], set[str]]

_VERBOCEAN = re.compile(r"^(\S+) \[([a-z-]+)\] (\S+)", re.MULTILINE)


def read_verbocean(path: Path) -> Links:
    """Lines such as `kill [stronger-than] wound :: 12.3` (Chklovski and Pantel 2004)."""
    links: Links = defaultdict(set)
    for first, relation, second in _VERBOCEAN.findall(_text(path)):
        if relation in ("similar", "stronger-than"):
            links[_stems(first)].update(_stems(second))
        # What has happened implies what must come before it.
        if relation in ("similar", "happens-before"):
            links[_stems(second)].update(_stems(first))
    if not links:
        raise InputError(f"{path}: it has no VerbOcean lines, such as 'kill [stronger-than] wound :: 12.3'.")
    return dict(links)


def read_paraphrases(path: Path) -> Links:
    """A pair a line, with a tab or `|||` between (so PPDB's files too), or METEOR's three lines an entry."""
    lines = _text(path).splitlines()
    if lines and re.fullmatch(r"[\d.e-]+", lines[0]):
        rows = [list(pair) for pair in zip(lines[1::3], lines[2::3], strict=False)]
    else:
        rows = [re.split(r"\t|\|\|\|", re.sub(r"^\[\S+\] \|\|\|", "", line)) for line in lines]
    links: Links = defaultdict(set)
    for first, second in (map(_stems, row[:2]) for row in rows if len(row) > 1):
        links[first].update(second)
        links[second].update(first)
    if not links:
        raise InputError(f"{path}: it has no paraphrases. Expected two phrases a line, with a tab between them.")
    return dict(links)


def _stems(phrase: str) -> tuple[str, ...]:
    return tuple(map(stem, phrase.lower().split()))


def _text(path: Path) -> str:
    from toplabel_torch.reading import read_text

    return read_text(path)
