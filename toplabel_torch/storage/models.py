"""A fitted model as plain arrays and JSON, with no trace of the device that fitted it."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save

from toplabel_torch.corpus.vocabulary import Vocabulary
from toplabel_torch.jst.model import Model
from toplabel_torch.models.opinions.model import OpinionModel
from toplabel_torch.models.opinions.subjects import Subjects
from toplabel_torch.models.opinions.word_model import WordModel
from toplabel_torch.models.paper import PaperModel
from toplabel_torch.records import Topic
from toplabel_torch.storage.folder import write_json
from toplabel_torch.storage.format_1 import migrated_model


def write_model(model: OpinionModel | PaperModel, folder: Path) -> None:
    arrays = {"phi": model.jst.phi.numpy(), "alpha": model.jst.alpha.numpy(), "gamma": model.jst.gamma.numpy()}
    vocabulary = model.vocabulary if isinstance(model, PaperModel) else model.words.vocabulary
    described: dict[str, object] = {"model": "paper", "words": vocabulary.words, "spellings": vocabulary.ids}
    if isinstance(model, OpinionModel):
        subjects = model.subjects
        described |= {"model": "opinions", "lexicon": model.lexicon, "names": sorted(model.names)}
        described |= {"subjects": subjects.names}
        arrays |= {"topic_ids": model.ids, "subjects": subjects.vectors.numpy(), "origin": subjects.origin.numpy()}
    write_json(folder / "model.json", described)
    (folder / "model.safetensors").write_bytes(save({name: np.ascontiguousarray(a) for name, a in arrays.items()}))


def read_model(paths: dict[str, Path], run_format: int, topics: Sequence[Topic]) -> OpinionModel | PaperModel:
    described, arrays = json.loads(paths["model.json"].read_bytes()), load_file(paths["model.safetensors"])
    vocabulary = Vocabulary(described["words"], described["spellings"])
    jst = Model(*(torch.from_numpy(arrays[name]) for name in ("phi", "alpha", "gamma")))
    if described["model"] == "paper":
        return PaperModel(vocabulary, jst)
    if run_format == 1:
        return migrated_model(topics, vocabulary, jst, arrays["topic_ids"], described["lexicon"])
    subjects = Subjects(described["subjects"], *(torch.from_numpy(arrays[name]) for name in ("subjects", "origin")))
    names = frozenset(described["names"])
    return OpinionModel(described["lexicon"], names, subjects, WordModel(vocabulary, jst), arrays["topic_ids"])
