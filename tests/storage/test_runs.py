import json
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import toplabel_torch as tl
from toplabel_torch.cli import DEMO_REVIEWS
from toplabel_torch.models.inference import Inference
from toplabel_torch.storage.folder import CHECKPOINT, DERIVED, FILES


@pytest.fixture
def folder(demo_folder, tmp_path):
    return Path(shutil.copytree(demo_folder, tmp_path / "run"))


def contents(folder):
    return {name: (folder / name).read_bytes() for name in FILES}


def test_a_loaded_run_saves_to_the_same_bytes(demo, demo_folder, tmp_path):
    demo.save(tmp_path / "again")
    assert contents(tmp_path / "again") == contents(demo_folder)


@pytest.mark.parametrize("name", ["opinions", "paper"])
def test_a_format_1_run_opens_whole_and_files_new_reviews(name):
    saved = Path(__file__).parent / "format-1" / name
    result, written = tl.load(saved), json.loads((saved / "topics.json").read_text("utf-8"))["topics"]
    assert [
        {name: topic[name] for name in written[0]} for topic in json.loads(json.dumps(result.summaries()))
    ] == written
    pd.testing.assert_frame_equal(result.sentences, pd.read_parquet(saved / "sentences.parquet"), check_dtype=False)
    filed = result.apply(["Great sound, I love it."], progress=False).sentences["topic"][0]
    assert result.topics["sentiment"][filed] == "positive"


def test_a_format_1_run_keeps_its_edits_and_files_alike_once_saved_again(tmp_path):
    result = tl.load(Path(__file__).parent / "format-1/opinions").rename(0, "Mine")
    result.save(tmp_path)
    again = tl.load(tmp_path)
    assert json.loads((tmp_path / "run.json").read_text())["format"] == 2 and again.topics.equals(result.topics)
    texts = result.sentences.dropna(subset="topic")
    first, second = (each.apply(texts["text"].tolist(), progress=False).sentences for each in (result, again))
    assert first.equals(second)
    filed = first.dropna(subset="topic")
    assert len(filed) > len(texts) / 2 and (filed["topic"] == texts["topic"].to_numpy()[filed["row"]]).mean() > 0.8


def test_a_newer_format_is_refused(folder):
    (folder / "run.json").write_text('{"format": 3, "toplabel_torch": "9.0"}')
    with pytest.raises(tl.RunError, match=r"format 3.*Upgrade"):
        tl.load(folder)


@pytest.mark.parametrize("name", [name for name in FILES if name not in DERIVED])
def test_a_damaged_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(tl.RunError, match=f"{name} is .*damaged"):
        tl.load(folder)


@pytest.mark.parametrize("name", DERIVED)
@pytest.mark.parametrize("change", [Path.unlink, lambda path: path.write_text("mine")])
def test_a_derived_file_is_never_needed_and_the_next_save_restores_it(folder, name, change):
    before = contents(folder)
    change(folder / name)
    tl.load(folder).save(folder)
    assert contents(folder) == before


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("name", [None, "opinions", "paper"])
def test_line_ends_are_not_damage(demo_folder, tmp_path, name, end):
    saved = Path(__file__).parent / "format-1" / name if name else demo_folder
    copy = shutil.copytree(saved, tmp_path / "run")
    earlier = tl.load(copy)
    for path in copy.glob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", end) + end)
    assert tl.load(copy).summaries() == earlier.summaries()
    earlier.save(copy)


@pytest.mark.parametrize("name", ["file", "file/run", "new/" + "x" * 300, "nul\0", "loop/run"])
def test_a_bad_output_is_refused_before_the_reviews_are_read(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(tl.RunError):
        tl.analyze(tmp_path / "missing.csv", output=tmp_path / name)
    assert {path.name for path in tmp_path.iterdir()} == {"file", "loop"}


def quick_fit(reviews=DEMO_REVIEWS, **options):
    return tl.analyze(
        reviews, "paper", **{"progress": False, "topics": 2, "sweeps": 5, "methods": "sentence"} | options
    )


@pytest.mark.parametrize("options", [{}, {"overwrite": True}, {"resume": True}])
def test_a_second_fit_is_refused_while_the_first_runs(tmp_path, options):
    def start_another(topics, settings):
        with pytest.raises(tl.RunError, match=r"unfinished|Another fit"):
            quick_fit(output=tmp_path, seed=1, **options)
        assert (tmp_path / CHECKPOINT).exists()
        return [[] for _ in topics]

    quick_fit(output=tmp_path, methods=start_another)
    assert tl.load(tmp_path).trace == quick_fit().trace


def test_a_checkpoint_that_appears_after_the_start_is_not_loaded(tmp_path, monkeypatch):
    with pytest.raises(ZeroDivisionError):
        quick_fit(output=tmp_path / "other", seed=1, methods=lambda *_: 1 / 0)
    expected = quick_fit().trace

    def plant_and_fit(*arguments, fit=Inference.fit, **options):
        shutil.copy(tmp_path / "other" / CHECKPOINT, tmp_path / "run")
        return fit(*arguments, **options)

    monkeypatch.setattr(Inference, "fit", plant_and_fit)
    assert quick_fit(output=tmp_path / "run").trace == expected


def test_a_run_that_is_saved_during_the_reading_is_kept(tmp_path):
    def reviews():
        quick_fit(output=tmp_path, seed=1)
        yield from pd.read_csv(DEMO_REVIEWS)["text"]

    with pytest.raises(tl.RunError, match="already holds"):
        quick_fit(reviews(), output=tmp_path)
    assert tl.load(tmp_path).settings.seed == 1 and not (tmp_path / CHECKPOINT).exists()


def test_a_run_is_replaced_only_when_asked_and_other_files_never(demo, folder, tmp_path):
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(tl.RunError, match="overwrite"):
        demo.save(folder)
    demo.rename(0, "new").save(folder, overwrite=True)
    assert (tl.load(folder).topics["name"][0], (folder / "notes.txt").read_text()) == ("new", "mine")

    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(tl.RunError, match="not part of a run"):
        demo.save(tmp_path, overwrite=True)
    assert (tmp_path / "report.html").read_text() == "mine"


def test_a_stale_result_does_not_undo_a_later_save(folder):
    stale = tl.load(folder)
    tl.load(folder).rename(0, "later").save(folder)
    with pytest.raises(tl.RunError, match="overwrite"):
        stale.save(folder)


KILLED_SAVE = """
import os, signal, sys, toplabel_torch as tl
result, renames = tl.load(sys.argv[1]).hide(0), []
def kill_at_nth_rename(event, arguments):
    if event == "os.rename" and ".toplabel" in str(arguments[0]):
        renames.append(event)
        if len(renames) == int(sys.argv[2]):
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill_at_nth_rename)
result.save(sys.argv[1])
"""


@pytest.mark.parametrize(("rename", "committed"), [(1, False), (5, True)])
def test_a_kill_during_a_save_leaves_one_run_or_the_other_whole(demo, folder, rename, committed):
    before = contents(folder)
    assert subprocess.run([sys.executable, "-c", KILLED_SAVE, folder, str(rename)]).returncode == -signal.SIGKILL
    assert committed or contents(folder) == before
    left = tl.load(folder)
    assert left.topics.equals((demo.hide(0) if committed else demo).topics)
    left.save(folder)
    assert {path.name for path in folder.iterdir()} <= {*FILES, ".toplabel-lock"}


def test_a_full_disk_leaves_the_earlier_run_whole(folder):
    before = contents(folder)
    done = subprocess.run(
        [sys.executable, "-B", "-m", "toplabel_torch", "report", folder],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, contents(folder)) == (2, before)
    assert "too large" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(("config", "stop"), [("paper", signal.SIGKILL), ("default", signal.SIGINT)])
def test_a_killed_fit_resumes_to_the_unbroken_result_and_refuses_anything_else(tmp_path, config, stop):
    settings = {"sweeps": 3000, "topics": 3, "methods": "sentence", "device": "cpu", "checkpoint_seconds": 0}
    command = [sys.executable, "-m", "toplabel_torch", "run", DEMO_REVIEWS, "--config", config, "-o", tmp_path]
    command += [f"--set={name}={value}" for name, value in settings.items()]
    # A shell's background job ignores Ctrl-C, and would pass that on.
    process = subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    saves = set()
    while len(saves) < 3 and process.poll() is None:
        saves |= {path.stat().st_mtime_ns for path in tmp_path.glob(CHECKPOINT)}
        time.sleep(0.005)
    process.send_signal(stop)
    assert process.wait() != 0 and not (tmp_path / "topics.json").exists()

    def analyze(reviews=DEMO_REVIEWS, **changes):
        return tl.analyze(reviews, config, progress=False, **settings | changes)

    with pytest.raises(tl.RunError, match="unfinished"):
        analyze(output=tmp_path)
    with pytest.raises(tl.RunError, match="seed"):
        analyze(output=tmp_path, resume=True, seed=1)
    with pytest.raises(tl.RunError, match="reviews"):
        analyze(pd.read_csv(DEMO_REVIEWS)[1:], output=tmp_path, resume=True)
    resumed, unbroken = analyze(output=tmp_path, resume=True), analyze()
    assert resumed.sentences.equals(unbroken.sentences)
    assert (resumed.summaries(), resumed.trace) == (unbroken.summaries(), unbroken.trace)
    assert not (tmp_path / CHECKPOINT).exists()
