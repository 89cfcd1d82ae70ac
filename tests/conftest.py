import os

import pytest
import torch

import toplabel_torch as tl
from toplabel_torch.cli import DEMO_REVIEWS

# Triton reads this when a kernel is defined, so it must be set before any test imports one.
if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    """A finished run on the sample. Tests that change it take a copy."""
    folder = tmp_path_factory.mktemp("demo")
    tl.analyze(DEMO_REVIEWS, output=folder, progress=False, device="cpu")
    return folder


@pytest.fixture
def demo(demo_folder):
    return tl.load(demo_folder)
