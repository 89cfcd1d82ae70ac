"""The judge of `neural`: a public sentence encoder, with the adapter that training/teacher.py fits."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from toplabel_torch.resources.transformer import Encoder

BASE = "intfloat/e5-small-v2"
ADAPTER = Path(__file__).parents[2] / "data" / "adapter.safetensors"


def neural_outputs(texts: Sequence[str], device: str) -> Tensor:
    """(texts, outputs) on the CPU, for `Judgement.of`."""
    encoder, weight, bias = _adapted(device)
    return torch.addmm(bias, encoder.embed(texts), weight.T)


@cache
@torch.no_grad()
def _adapted(device: str) -> tuple[Encoder, Tensor, Tensor]:
    encoder, adapter = Encoder(BASE, device), load_file(ADAPTER)
    encoder.model = deepcopy(encoder.model)  # The plain model may be in use too.
    for layer in (name.removesuffix(".up") for name in adapter if name.endswith(".up")):
        update = adapter[f"{layer}.up"].float() @ adapter[f"{layer}.down"].float()
        encoder.model.get_submodule(layer).weight += update.to(encoder.device)
    return encoder, adapter["head.weight"], adapter["head.bias"]
