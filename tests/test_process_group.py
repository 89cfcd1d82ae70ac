import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
import torch

import toplabel_torch as tl
from toplabel_torch.cli import DEMO_REVIEWS
from toplabel_torch.storage.folder import CHECKPOINT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and binds to Linux's loopback")


def torchrun(inputs, output, settings, *options):
    command = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    command += ["--nproc-per-node=2", "-m", "toplabel_torch", "run", *inputs, "-o", output, *options]
    command += [
        f"--config={value}" if name == "config" else f"--set={name}={value}" for name, value in settings.items()
    ]
    return subprocess.Popen(command, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"})


def assert_same_as_one_process(folder, settings):
    shared, alone = tl.load(folder), tl.analyze(DEMO_REVIEWS, progress=False, **settings)
    assert any("in 2 processes" in note for note in shared.notes)
    assert torch.equal(shared.model.jst.phi, alone.model.jst.phi)
    assert shared.trace == alone.trace
    pd.testing.assert_frame_equal(shared.sentences, alone.sentences)
    assert shared.documents.equals(alone.documents)


def test_two_processes_with_a_file_each_count_what_one_counts(tmp_path):
    table, settings = pd.read_csv(DEMO_REVIEWS), {"methods": "sentence", "device": "cpu"}
    table[:100].to_csv(tmp_path / "a.csv", index=False)
    table[100:].to_csv(tmp_path / "b.csv", index=False)
    assert torchrun([tmp_path / "a.csv", tmp_path / "b.csv"], tmp_path / "out", settings).wait() == 0
    assert_same_as_one_process(tmp_path / "out", settings)


def test_a_death_ends_the_job_with_an_error_and_resume_continues_it(tmp_path):
    settings = {"config": "paper", "topics": 3, "sweeps": 1500, "methods": "sentence", "device": "cpu"}
    job = torchrun([DEMO_REVIEWS], tmp_path, settings)
    while not (tmp_path / CHECKPOINT).exists() and job.poll() is None:
        time.sleep(0.005)
    workers = [pid for path in Path(f"/proc/{job.pid}/task").glob("*/children") for pid in path.read_text().split()]
    os.kill(int(workers[-1]), signal.SIGKILL)
    assert job.wait() != 0 and not (tmp_path / "topics.json").exists()
    assert torchrun([DEMO_REVIEWS], tmp_path, settings, "--resume").wait() == 0
    assert_same_as_one_process(tmp_path, settings)
