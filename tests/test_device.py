"""Whole runs on a GPU. Without one, a stand-in holds CPU tensors to CUDA's rules about where a tensor may be used."""

import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

import toplabel_torch as tl
from toplabel_torch.jst.kernels import choose_backend

CPU, CUDA = torch.device("cpu"), torch.device("cuda")
INDEXING = ("__getitem__", "__setitem__", "index_put_")


def on_gpu(tensor):
    return getattr(tensor, "on_gpu", False)


def is_device(value):
    return isinstance(value, torch.device | str) and str(value) in ("cpu", "cuda")


class StandIn(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, kwargs or {}
        leaves = tree_leaves((args, kwargs))
        tensors = [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]
        if name == "__get__" and function.__self__.__name__ == "device":
            return CUDA if on_gpu(args[0]) else function(*args)
        if name in ("device", "_parse_to", "_has_compatible_shallow_copy_type"):
            return function(*args, **kwargs)
        if name in ("numpy", "__array__") and on_gpu(args[0]):
            raise TypeError("NumPy cannot read a CUDA tensor.")

        place = any(map(on_gpu, tensors))
        if named := [torch.device(leaf) for leaf in leaves if is_device(leaf)]:
            place = named[0].type == "cuda"
        elif name in ("cpu", "to", "__set__"):
            place = name != "cpu" and on_gpu(tensors[-1])
        elif name == "copy_" or (name in INDEXING and on_gpu(args[0])):
            place = on_gpu(args[0])
        elif name == "__setitem__" and not any(map(on_gpu, tree_leaves(args[1]))):
            place = False
        elif place and any(tensor.dim() and not on_gpu(tensor) for tensor in tensors):
            raise RuntimeError(f"{name} mixes devices.")

        args, kwargs = tree_map(lambda leaf: CPU if is_device(leaf) else leaf, (args, kwargs))
        result = function(*args, **kwargs)
        if tensors and result is tensors[0] and place != on_gpu(result):
            result = result.clone()
        for made in args[:1] if name == "__set__" else result if isinstance(result, tuple | list) else [result]:
            if isinstance(made, torch.Tensor):
                made.on_gpu = place
        return result


@pytest.fixture
def gpu(monkeypatch):
    """The settings that put a run on it."""
    if torch.cuda.is_available():
        yield {"device": "cuda"}
        return
    generator = torch.Generator
    monkeypatch.setattr(torch, "Generator", lambda *_: generator())
    answers = {"device_count": 1, "memory_reserved": 0, "memory_allocated": 0, "mem_get_info": (2**33, 2**33)}
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer: answer)
    with StandIn():
        yield {"device": "cuda", "kernel": "torch"}


def test_devices_cannot_be_mixed(gpu):
    with pytest.raises(RuntimeError, match="devices"):
        torch.ones(2).to(choose_backend(**gpu).device) + torch.ones(2)
    with pytest.raises(TypeError, match=r"CUDA|cuda"):
        (torch.ones(2, device="cuda") * 2).numpy()


@pytest.mark.parametrize("config", ["default", "paper"])
def test_a_run_from_the_gpu_files_reviews_alike_on_either_device(gpu, config, tmp_path):
    settings = {"sweeps": 4, "checkpoint_seconds": 0, "methods": "sentence,sent-label,centroid"}
    settings |= {"alpha_every": 2} if config == "paper" else {}
    tl.analyze(tl.DEMO_REVIEWS, config, output=tmp_path, progress=False, **settings, **gpu)
    there, here = (
        tl.load(tmp_path).apply(tl.DEMO_REVIEWS, progress=False, **where).sentences["topic"].fillna(-1)
        for where in (gpu, {"device": "cpu"})
    )
    assert there.nunique() > 10 and (there == here).mean() > 0.95


def test_another_model_is_labelled_on_the_gpu(gpu):
    table = tl.label_model(np.eye(2), tl.DEMO_REVIEWS, ["battery", "sound"], methods="sentence", **gpu)
    assert "battery" in table["sentence"][0].lower() and "sound" in table["sentence"][1].lower()
