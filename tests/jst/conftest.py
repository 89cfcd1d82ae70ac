from importlib.util import find_spec

import pytest
import torch

from toplabel_torch.jst.kernels import Backend

CPU = torch.device("cpu")
GPU = torch.device("cuda") if torch.cuda.is_available() else None
BACKENDS = {
    "torch": Backend(CPU, "torch"),
    "numba": Backend(CPU, "numba"),
    "triton": Backend(GPU or CPU, "triton") if find_spec("triton") else None,
    "torch-cuda": GPU and Backend(GPU, "torch"),
    "triton-cuda": GPU and Backend(GPU, "triton"),
}


@pytest.fixture
def backend(request):
    """Name one of BACKENDS with `parametrize(..., indirect=True)`. The default is Numba."""
    name = getattr(request, "param", "numba")
    return BACKENDS[name] or pytest.skip(f"{name} cannot run on this machine")
