import subprocess
import sys

import pytest
import torch

from toplabel_torch.jst.isolation import isolated

# In a new process, so that imports and first uses count too.
SCRIPT = """
import pickle, random, sys, numpy as np, torch, toplabel_torch as tl
counts = np.random.default_rng(0).poisson(1, (40, 20))

def state():
    numbers = torch.get_rng_state().tolist(), np.random.get_state(), random.getstate()
    return [*map(pickle.dumps, numbers), torch.get_default_dtype()]

def work():
    result = tl.analyze(tl.DEMO_REVIEWS, sweeps=3, inference=sys.argv[1], progress=False)
    paper = tl.analyze(tl.DEMO_REVIEWS, "paper", sweeps=3, inference=sys.argv[1], methods="sentence", progress=False)
    tl.JST(2, n_sweeps=3, inference=sys.argv[1]).fit(counts)
    jst = tl.JST(2, n_sweeps=3, inference=sys.argv[1], random_state=0)
    return (
        result.relabel("centroid", progress=False).summaries(), paper.summaries(),
        result.apply(["The hinge cracked."], progress=False).sentences.to_json(),
        jst.fit_transform(counts).tolist(), jst.score(counts), tl.label_clusters([["The fan is loud."] * 3]),
    )

torch.set_default_dtype(torch.float64)
before, found = state(), work()
assert state() == before, [a == b for a, b in zip(state(), before)]
torch.set_default_dtype(torch.float32)
assert work() == found
"""


@pytest.mark.parametrize("inference", ["gibbs", "variational"])
def test_the_default_dtype_changes_nothing_and_the_global_generators_are_left_alone(inference):
    if inference == "variational":
        pytest.importorskip("pyro")
    subprocess.run([sys.executable, "-c", SCRIPT, inference], check=True)


def test_calls_that_overlap_as_threads_do_stay_in_float32_until_the_last_ends():
    first, second = isolated(), isolated()
    torch.set_default_dtype(torch.float64)
    try:
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert torch.get_default_dtype() == torch.float32
        assert torch.get_default_dtype() == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)
