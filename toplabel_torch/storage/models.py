"""A fitted model as plain arrays and JSON, with no trace of the device that fitted it."""

import json
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save

from toplabel_torch.corpus.vocabulary import Vocabulary
from toplabel_torch.jst.model import Model
from toplabel_torch.models.opinions.context import Tones
from toplabel_torch.models.opinions.fitting import OpinionModel
from toplabel_torch.models.opinions.reader import ClauseReader
from toplabel_torch.models.paper import PaperModel
from toplabel_torch.storage.folder import write_json


def write_model(model: OpinionModel | PaperModel, folder: Path) -> None:
    arrays = {"phi": model.jst.phi.numpy(), "alpha": model.jst.alpha.numpy(), "gamma": model.jst.gamma.numpy()}
    vocabulary = model.vocabulary if isinstance(model, PaperModel) else model.reader.vocabulary
    described: dict[str, object] = {"model": "paper", "words": vocabulary.words, "spellings": vocabulary.ids}
    if isinstance(model, OpinionModel):
        reader = model.reader
        described |= {"model": "opinions", "lexicon": reader.lexicon}
        arrays |= {"centres": model.centres, "topic_ids": model.ids, "word_vectors": reader.table}
        arrays |= {"word_tones": reader.tones.words, "rating_tones": reader.tones.ratings}
    write_json(folder / "model.json", described)
    (folder / "model.safetensors").write_bytes(save({name: np.ascontiguousarray(a) for name, a in arrays.items()}))


def read_model(paths: dict[str, Path]) -> OpinionModel | PaperModel:
    described, arrays = json.loads(paths["model.json"].read_bytes()), load_file(paths["model.safetensors"])
    vocabulary = Vocabulary(described["words"], described["spellings"])
    jst = Model(*(torch.from_numpy(arrays[name]) for name in ("phi", "alpha", "gamma")))
    if described["model"] == "paper":
        return PaperModel(vocabulary, jst)
    tones = Tones(arrays["word_tones"], arrays["rating_tones"])
    reader = ClauseReader(vocabulary, described["lexicon"], arrays["word_vectors"], tones)
    return OpinionModel(reader, arrays["centres"], jst, arrays["topic_ids"])
