"""The texts that the bundled vectors and judges learn from.

Nothing in DATA/annotated is read, nor the kitchen, electronics or IMDb reviews, nor the first 40,000 hotel reviews.
Those are kept for measuring.
"""

import re
from hashlib import blake2b
from pathlib import Path

import pandas as pd
import pyarrow as pa

from toplabel_torch.corpus.clauses import split_clauses
from toplabel_torch.corpus.cleaning import clean
from toplabel_torch.corpus.splitting import split_sentences
from toplabel_torch.resources.wordnet import all_senses

HERE = Path(__file__).parent
HELD_OUT_HOTELS = 40_000
MAX_WORDS = 36
_WRITTEN_LINE = re.compile(r"([-+0]) (?:\[([^\]]+)\] )?(.+)")


def real_clauses(data: Path) -> pd.DataFrame:
    """The distinct clauses of public reviews: domain and text."""

    def texts(name: str) -> pd.Series:
        return pd.read_json(data / f"{name}.jsonl.gz", lines=True)["text"]

    found = {
        "apps": _clauses(texts("reviews/apps")),
        "groceries": _clauses(texts("reviews/groceries")),
        "hotels": _clauses(texts("reviews/hotels")[HELD_OUT_HOTELS:]),
        "films": _clauses(texts("reviews/movies")) + texts("polarity/subjectivity").tolist(),
        "yelp": texts("polarity/dynasent").tolist(),
    }
    table = pd.DataFrame(
        [(name, " ".join(text.split())) for name in found for text in found[name]], columns=["domain", "text"]
    )
    return table[table["text"].str.count(" ") < MAX_WORDS].drop_duplicates("text", ignore_index=True)


def labelled(data: Path) -> pd.DataFrame:
    """Model-labelled clauses: domain, text, sign ("+", "-" or "0"), subjects, and other names for the first subject.

    The subject "*" marks an overall verdict. `subjects` is None where only the sign is known.
    """
    rows = [row for path in sorted((HERE / "written").glob("*.txt")) for row in _written(path)]
    for path in sorted((HERE / "sentences").glob("*.tsv")):
        lines = (line.split("\t") for line in path.read_text("utf-8").splitlines())
        rows += [(path.stem, text, sign, None, []) for sign, text in lines]
    # The public texts are not ours to ship, so their labels go by a digest.
    lines = (line.split("\t") for line in (HERE / "labels.tsv").read_text("utf-8").splitlines())
    labels = {key: (sign, [*filter(None, subjects.split(";"))], []) for key, sign, subjects in lines}
    rows += [
        (domain, text, *labels[key]) for domain, text in real_clauses(data).values if (key := digest(text)) in labels
    ]
    return pd.DataFrame(rows, columns=["domain", "text", "sign", "subjects", "aliases"])


def dictionary() -> pd.DataFrame:
    """WordNet's senses, for the words that no review at hand uses: pos, lemma and gloss."""
    senses = [(sense.pos, sense.lemmas[0], sense.gloss.partition(";")[0]) for sense in all_senses()]
    table = pd.DataFrame(senses, columns=["pos", "lemma", "gloss"])
    return table[table["lemma"].str.islower()]


def digest(text: str) -> str:
    return blake2b(re.sub(r"\W", "", text.lower()).encode(), digest_size=6).hexdigest()


def _clauses(reviews: pd.Series) -> list[str]:
    return split_clauses(*split_sentences(clean(pa.array(reviews.tolist()))))[1].to_pylist()


def _written(path: Path) -> list[tuple[str, str, str, list[str], list[str]]]:
    """A line "# Subject; Alias" heads lines such as "- [Second subject] text". "# 0" heads those with no subject."""
    lines, rows = path.read_text("utf-8").splitlines(), []
    headings = {line: [name.strip() for name in line[2:].split(";")] for line in lines if line.startswith("# ")}
    usual = {name: names[0] for names in headings.values() for name in names if names[0] != "0"}
    for line in lines:
        if line in headings:
            subject, *aliases = headings[line]
        elif found := _WRITTEN_LINE.fullmatch(line):
            subjects = [subject] * (subject != "0") + ([usual[found[2]]] if found[2] in usual else [])
            rows.append((path.stem, found[3], found[1], subjects, aliases))
    return rows
