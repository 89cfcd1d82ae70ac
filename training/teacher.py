"""Fit the adapter that makes a sentence encoder judge clauses. It serves `neural`, and teaches the bundled judge.

    python training/teacher.py DATA

Low-rank updates (Hu et al. 2021) and a linear head learn each clause's sign, whether it is an overall verdict, and a
vector that lies near the name of its subject. About twenty minutes on one core.
"""

import argparse
import random
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import pandas as pd
import torch
from safetensors.torch import save_file
from texts import labelled
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from toplabel_torch.english.statements import Statement, statements
from toplabel_torch.models.judges.judgement import BIAS, GENERAL, SCALE, SIDES, SUBJECT_WIDTH, VECTOR
from toplabel_torch.models.judges.neural import ADAPTER, BASE
from toplabel_torch.resources.transformer import Encoder

RANK, FROZEN_LAYERS = 16, 2
EPOCHS, BATCH, RATE = 2, 40, 1.5e-3
NOUNS_A_BATCH, NOUN_TAGS = 10, ("NN", "NNS")
CLASSES = {"+": 0, "-": 1, "0": 2}


class LowRank(nn.Module):
    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(RANK, base.in_features) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, RANK))

    def forward(self, states: Tensor) -> Tensor:
        return self.base(states) + states @ self.down.T @ self.up.T


class Teacher(nn.Module):
    def __init__(self, sample: list[str]) -> None:
        """The head starts as the principal components of `sample`, so that what the encoder knows carries over."""
        super().__init__()
        self.encoder = Encoder(BASE, "cpu")
        vectors = self.encoder.embed(sample)
        self.head = nn.Linear(vectors.shape[1], VECTOR.start + SUBJECT_WIDTH)
        with torch.no_grad():
            self.head.weight[VECTOR] = torch.linalg.svd(torch.cov(vectors.T)).U[:, :SUBJECT_WIDTH].T
        self.centre, self.spread = vectors.mean(0), vectors.std(0).mean()
        self.head.bias.data.zero_()
        self.model = deepcopy(self.encoder.model).requires_grad_(False)
        self.model.set_attn_implementation("eager")  # On a CPU its backward pass is the quicker.
        for layer in self.model.encoder.layer[FROZEN_LAYERS:]:
            for name, module in [*layer.named_modules()]:
                if isinstance(module, nn.Linear) and not name.endswith("key"):
                    layer.set_submodule(name, LowRank(module))

    def forward(self, texts: list[str]) -> Tensor:
        prefixed = [self.encoder.prefix + text for text in texts]
        inputs = self.encoder.tokenizer(prefixed, padding=True, truncation=True, max_length=56, return_tensors="pt")
        with torch.autocast("cpu", enabled=self.model.dtype == torch.bfloat16):
            pooled = self.encoder.pool(inputs, self.model(**inputs))
        return self.head((normalize(pooled) - self.centre) / self.spread)

    def adapter(self) -> dict[str, Tensor]:
        weight = self.head.weight / self.spread
        updates = {name: value.half() for name, value in self.model.named_parameters() if value.requires_grad}
        return updates | {"head.weight": weight, "head.bias": self.head.bias - weight @ self.centre}


def batches(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Each has one domain, whose subjects are each other's negatives, and texts of like length."""
    table = table.assign(size=table["text"].str.len() * [random.uniform(0.8, 1.25) for _ in table.index])
    domains = (rows.sort_values("size") for _, rows in table.groupby("domain"))
    parts = [rows[start : start + BATCH] for rows in domains for start in range(0, len(rows), BATCH)]
    yield from random.sample(parts, len(parts))


def subject_loss(teacher: Teacher, vectors: Tensor, batch: pd.DataFrame, names: dict[str, list[str]]) -> Tensor:
    """Besides the domain's subjects, a clause's own nouns are names for it, since a corpus's nouns will be too."""
    subjects = [set(each) for each in batch["subjects"]]
    columns = [(random.choice([name, name, *aliases]).lower(), name, None) for name, aliases in names.items()]
    nouns = [(random.choice(row.nouns), row.subjects[0], at) for at, row in enumerate(batch.itertuples()) if row.nouns]
    columns += random.sample(nouns, min(len(nouns), NOUNS_A_BATCH))
    texts = batch["text"].str.lower().tolist()
    is_about = torch.tensor([[name in own for _, name, _ in columns] for own in subjects])
    # Another clause of the same subject may or may not be about that noun.
    in_doubt = torch.tensor(
        [
            [source not in (None, at) and (name in own or word in texts[at]) for word, name, source in columns]
            for at, own in enumerate(subjects)
        ]
    )
    known = torch.tensor([bool(own) for own in subjects])[:, None] & ~in_doubt
    logits = SCALE * normalize(vectors) @ normalize(teacher([word for word, _, _ in columns])[:, VECTOR]).T + BIAS
    each = binary_cross_entropy_with_logits(logits, is_about.float(), known.float(), reduction="sum")
    listed = is_about[:, : len(names)].float()
    best = cross_entropy(logits[:, : len(names)], listed / listed.sum(1, keepdim=True).clamp_min(1), reduction="sum")
    return (0.3 * each + 0.5 * best) / len(batch)


def with_nouns(table: pd.DataFrame) -> pd.DataFrame:
    """The nouns that each clause with a specific subject says something of."""

    def nouns(found: list[Statement]) -> list[str]:
        ends = (each.subject[-2:] for each in found if each.subject and each.subject[-1].tag in NOUN_TAGS)
        return [" ".join(word.norm for word in words if word.tag in NOUN_TAGS) for words in ends]

    parsed = zip(statements(table["text"]), table["subjects"], strict=True)
    return table.assign(nouns=[nouns(found) if subjects and subjects[0] != "*" else [] for found, subjects in parsed])


def train(table: pd.DataFrame) -> Teacher:
    random.seed(0)
    torch.manual_seed(0)
    names: dict[str, dict[str, list[str]]] = {domain: {} for domain in table["domain"]}
    for row in table.itertuples():
        if row.subjects and row.subjects[0] != "*":
            names[row.domain][row.subjects[0]] = row.aliases
    teacher = Teacher(
        table["text"].sample(4000, random_state=0).tolist() + [n.lower() for own in names.values() for n in own]
    )
    updates = [value for value in teacher.model.parameters() if value.requires_grad]
    optimiser = torch.optim.AdamW(
        [{"params": updates}, {"params": teacher.head.parameters()}], weight_decay=0.02, fused=True
    )
    steps = EPOCHS * len([*batches(table)])
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [RATE, RATE / 5], steps, pct_start=0.08, anneal_strategy="linear"
    )
    for step, batch in enumerate(batch for _ in range(EPOCHS) for batch in batches(table)):
        outputs = teacher(batch["text"].tolist())
        loss = cross_entropy(outputs[:, SIDES], torch.tensor(batch["sign"].map(CLASSES).tolist()), label_smoothing=0.02)
        if own_names := names[batch["domain"].iloc[0]]:
            general = torch.tensor([float(subjects == ["*"]) for subjects in batch["subjects"]])
            loss += binary_cross_entropy_with_logits(
                outputs[:, GENERAL], general, torch.tensor((batch["sign"] != "0").tolist()).float()
            )
            loss += subject_loss(teacher, outputs[:, VECTOR], batch, own_names)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_([*updates, *teacher.head.parameters()], 2.0)
        optimiser.step()
        schedule.step()
        if step % 100 == 0:
            print(f"Step {step} of {steps}: loss {loss.item():.2f}", flush=True)
    return teacher


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    save_file(train(with_nouns(labelled(parser.parse_args().data))).adapter(), ADAPTER)


if __name__ == "__main__":
    main()
