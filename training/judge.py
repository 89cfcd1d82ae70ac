"""Distil the bundled judge from the teacher, and list the subject names that it knows.

    python training/judge.py DATA CACHE

It learns the teacher's outputs on the labelled clauses, on unlabelled ones, on copies with some words swapped, and on
names. CACHE is a file for those outputs. About twenty minutes on two cores. Run vectors.py and teacher.py first.
"""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import torch
from safetensors.torch import save_file
from teacher import CLASSES
from texts import dictionary, labelled, real_clauses
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cosine_similarity, cross_entropy, one_hot

from toplabel_torch.english.lexicon import default_lexicon
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tagger import usual_tag
from toplabel_torch.english.tokens import tokenize
from toplabel_torch.english.words import Words, join, read_all
from toplabel_torch.jst.documents import Documents
from toplabel_torch.models.judges.bundled import BLANK, WEIGHTS, Network, WordTable, contexts, word_inputs
from toplabel_torch.models.judges.judgement import GENERAL, SIDES, VECTOR
from toplabel_torch.models.judges.neural import neural_outputs
from toplabel_torch.models.opinions.names import SUBJECTS
from toplabel_torch.resources.transformer import has_bfloat16
from toplabel_torch.resources.vectors import pieces, unit, word_vectors

CLAUSES_A_DOMAIN, SWAPPED, GLOSSES = 22_000, 130_000, 6_000
NEIGHBOURS = 150
EPOCHS, BATCH, BLANKED = 12, 384, 0.04


def swapped(texts: list[str], vocabulary: list[str]) -> list[str]:
    """Each text with a third of its content words replaced by related or random words of the same tag."""
    by_tag = defaultdict(list)
    for word in vocabulary:
        by_tag[usual_tag(word)].append(word)
    vectors = {tag: unit(word_vectors(words)) for tag, words in by_tag.items()}
    near: dict[tuple[str, str], np.ndarray] = {}

    def other(norm: str, tag: str) -> str:
        if random.random() < 0.25:
            return random.choice(by_tag[tag])
        if (norm, tag) not in near:
            near[norm, tag] = np.argsort(-vectors[tag] @ word_vectors([norm])[0])[:NEIGHBOURS]
        return by_tag[tag][random.choice(near[norm, tag])]

    def changed(words: Words) -> str:
        open_class = [at for at, word in enumerate(words) if is_content(word.norm) and word.tag in by_tag]
        chosen = set(random.sample(open_class, -(-len(open_class) // 3)))
        return join(w._replace(text=other(w.norm, w.tag)) if at in chosen else w for at, w in enumerate(words))

    return [*map(changed, read_all(texts).texts)]


def examples(data: Path) -> pd.DataFrame:
    """Each has a text, and a sign if it is labelled."""
    random.seed(0)
    table = labelled(data)
    real = real_clauses(data).sample(frac=1, random_state=0).groupby("domain").head(CLAUSES_A_DOMAIN)
    vocabulary = sorted(
        {word for word in pieces() if word.isalpha() and word.isascii() and is_content(word)} | {*default_lexicon()}
    )
    short = table[
        (table["text"].str.count(" ") < 16) & (table["text"].str.count(" ") > 0) & ~table["domain"].isin(real["domain"])
    ]
    copies = swapped(short["text"].sample(SWAPPED, replace=True, random_state=0).tolist(), vocabulary)
    names = [
        name.lower() for row in table.itertuples() for name in [*(row.subjects or []), *row.aliases] if name != "*"
    ]
    senses = dictionary()
    compounds = senses["lemma"][(senses["pos"] == "n") & senses["lemma"].str.contains(" ")].sample(
        GLOSSES, random_state=0
    )
    others = pd.concat([real["text"], pd.Series(copies + vocabulary), compounds]).drop_duplicates()
    return pd.concat(
        [table[["text", "sign"]], pd.DataFrame({"text": [*others, *sorted({*names}) * 6]})], ignore_index=True
    )


def usual_subjects(table: pd.DataFrame) -> dict[str, int]:
    """Each subject's name, and the number of domains that use it."""
    domains = table.explode("subjects").groupby("subjects")["domain"].nunique()
    return domains.drop("*").to_dict()


def train(table: pd.DataFrame, taught: Tensor) -> Network:
    torch.manual_seed(0)
    tokens = tokenize(pa.array(table["text"].tolist()))
    texts = Documents(torch.from_numpy(tokens.ids), torch.from_numpy(tokens.offsets))
    (features, parts), context = word_inputs([*tokens.words, BLANK], default_lexicon()), contexts(tokens)
    signs, sides = torch.tensor(table["sign"].map(CLASSES).fillna(-1).to_numpy(int)), taught[:, SIDES].softmax(1)
    sides = torch.where(signs[:, None] < 0, sides, 0.6 * sides + 0.4 * one_hot(signs.clamp_min(0)))
    # The labelled clauses are the truest, so they come twice.
    pool = torch.cat([texts.lengths.nonzero()[:, 0], ((signs >= 0) & (texts.lengths > 0)).nonzero()[:, 0]])
    network = Network(dropout=0.1)
    groups = [{"params": [network.pieces]}, {"params": [p for p in network.parameters() if p is not network.pieces]}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [2e-2, 4e-3], EPOCHS * -(-len(pool) // BATCH), pct_start=0.1
    )
    for epoch in range(EPOCHS):
        for rows in pool[torch.randperm(len(pool))].split(BATCH):
            batch, places = texts.select(rows)
            # Blanks teach it to do without a word, as it must for names.
            blanked = (torch.rand(len(places)) < BLANKED) & (batch.lengths[batch.owners()] > 3)
            words, ids = batch.words.masked_fill(blanked, len(tokens.words)).unique(return_inverse=True)
            with torch.autocast("cpu", enabled=has_bfloat16()):
                words_table = network.table(features[words], parts.select(words)[0])
            words_table = WordTable(*(part.float() for part in words_table))
            outputs = network(words_table, Documents(ids.int(), batch.offsets), context[places])
            opinion = 1 - sides[rows, 2]
            losses = (
                cross_entropy(outputs[:, SIDES], sides[rows]),
                0.6 * binary_cross_entropy_with_logits(outputs[:, GENERAL], taught[rows, GENERAL].sigmoid(), opinion),
                4 * (1 - cosine_similarity(outputs[:, VECTOR], taught[rows, VECTOR])).mean(),
            )
            optimiser.zero_grad()
            sum(losses).backward()
            optimiser.step()
            schedule.step()
        print(f"Epoch {epoch}:", *(f"{loss.item():.3f}" for loss in losses), flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    arguments = parser.parse_args()
    SUBJECTS.write_text(json.dumps(usual_subjects(labelled(arguments.data)), indent=0) + "\n")
    if not arguments.cache.exists():
        table = examples(arguments.data)
        print(f"The teacher reads {len(table):,} texts.", flush=True)
        table.assign(taught=[*neural_outputs(table["text"].tolist(), "cpu").numpy()]).to_parquet(arguments.cache)
    table = pd.read_parquet(arguments.cache)
    save_file(train(table, torch.from_numpy(np.stack(table["taught"]))).half().state_dict(), WEIGHTS)


if __name__ == "__main__":
    main()
