"""Distil the static word vectors from a sentence encoder.

    python training/vectors.py DATA

Each word piece starts as the encoder's vector for it alone, weighted by its rarity (Arora et al. 2017). The pieces
are then fitted so that a text's sum points where the encoder puts the whole text. About five minutes on two cores.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors.numpy import save_file
from texts import dictionary, real_clauses
from torch.nn.functional import cosine_similarity, embedding_bag, normalize

from toplabel_torch.english.tokens import is_word, norms
from toplabel_torch.jst.documents import Documents
from toplabel_torch.resources.transformer import Encoder
from toplabel_torch.resources.vectors import WEIGHTS

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, EPOCHS, BATCH = 192, 4, 512
CLAUSES_A_DOMAIN, GLOSSES, LEMMAS = 12_000, 35_000, 30_000
COMMON = 1e-3  # A piece that is this share of the text starts at half weight.
LENGTH = 10.0  # Of a rare piece's vector.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    clauses, senses = real_clauses(parser.parse_args().data), dictionary().sample(frac=1, random_state=0)
    clauses = clauses.sample(frac=1, random_state=0).groupby("domain").head(CLAUSES_A_DOMAIN)["text"]
    glosses = (senses["lemma"] + " " + senses["gloss"])[:GLOSSES]
    texts = [
        " ".join([*filter(is_word, norms(text))][:24])
        for text in pd.concat([clauses, glosses, senses["lemma"][-LEMMAS:]])
    ]

    teacher = Encoder(TEACHER, "cpu")
    pieces = teacher.tokenizer.convert_ids_to_tokens(range(len(teacher.tokenizer)))
    encoded = teacher.tokenizer(texts, add_special_tokens=False)["input_ids"]
    documents = Documents.from_lengths(
        torch.tensor([id for ids in encoded for id in ids]), torch.tensor([*map(len, encoded)])
    )
    targets, alone = teacher.embed(texts), teacher.embed([piece.removeprefix("##") for piece in pieces])
    axes = torch.linalg.svd(torch.cov(targets.T)).U[:, :WIDTH]
    targets, alone = ((vectors - vectors.mean(0)) @ axes for vectors in (targets, alone))
    share = torch.bincount(documents.words, minlength=len(pieces)) / len(documents.words)
    weights = COMMON / (COMMON + share) * torch.tensor([0.5 if piece.startswith("##") else 1 for piece in pieces])
    table = fit(normalize(alone) * weights[:, None], documents, targets).numpy()
    table[teacher.tokenizer.all_special_ids] = 0
    scales = abs(table).max(1, keepdims=True).clip(1e-9) / 127
    spelt = np.frombuffer("\n".join(pieces).encode(), np.uint8)
    save_file(
        {"pieces": spelt, "vectors": (table / scales).round().astype(np.int8), "scales": LENGTH * scales}, WEIGHTS
    )


def fit(start: torch.Tensor, documents: Documents, targets: torch.Tensor) -> torch.Tensor:
    torch.manual_seed(0)
    table = start.clone().requires_grad_()
    optimiser = torch.optim.SparseAdam([table])
    for epoch in range(EPOCHS):
        optimiser.param_groups[0]["lr"] = 4e-3 * (1 - epoch / EPOCHS)
        for rows in torch.randperm(len(documents)).split(BATCH):
            batch, _ = documents.select(rows)
            sums = embedding_bag(batch.words.long(), table, batch.offsets[:-1], mode="sum", sparse=True)
            optimiser.zero_grad()
            (loss := 1 - cosine_similarity(sums, targets[rows]).mean()).backward()
            optimiser.step()
        print(f"Epoch {epoch}: cosine {1 - loss.item():.3f}", flush=True)
    return table.detach()


if __name__ == "__main__":
    main()
