import shutil
from pathlib import Path

import pytest

import toplabel_torch as tl
from toplabel_torch.pipeline.checks import CONDITIONS, READ_BY, settings_for
from toplabel_torch.settings import CONFIGS, NAMES

FORMAT_1 = Path(__file__).parent / "storage/format-1/opinions"


@pytest.mark.parametrize(
    ("name", "value", "others", "remedy"),
    [
        ("nli_model", "my/model", {}, {"neural": True}),
        ("review_model", "my/model", {"model": "paper"}, {"model": "opinions"}),
        ("neural_sample", 500, {}, {"neural": True}),
        ("fluency_model", "my/model", {"neural": True, "methods": "phrase"}, {"methods": "fused"}),
        ("embedding_model", "my/model", {"model": "paper"}, {"model": "opinions"}),
        ("max_clauses", 500, {"model": "paper"}, {"model": "opinions"}),
        ("neural", True, {"model": "paper", "methods": "sentence"}, {"methods": "phrase"}),
        ("lexicon_factors", (0.9, 0.05), {}, {"model": "paper"}),
        ("alpha_every", 5, {}, {"model": "paper"}),
        ("collection", Path("titles.csv"), {}, {"methods": "aletras"}),
        ("keyphrase_weights", Path("weights.json"), {}, {"methods": "mehdad"}),
        ("verbocean", Path("verbs.txt"), {"methods": "sentence"}, {"methods": "mine:labeler"}),
    ],
)
def test_a_setting_is_refused_until_it_can_take_effect(name, value, others, remedy):
    with pytest.raises(tl.SettingsError, match=f"{name} would have no effect"):
        tl.analyze("no-such-file.csv", **{name: value} | others)
    assert getattr(settings_for("run", "default", {name: value} | others | remedy), name) == value


def test_a_command_refuses_a_setting_that_it_does_not_read(demo):
    with pytest.raises(tl.SettingsError, match="sweeps cannot be set for label"):
        tl.label_clusters([["Loud fan."]], sweeps=5)
    with pytest.raises(tl.SettingsError, match="embedding_model cannot be set for relabel"):
        demo.relabel("lead", embedding_model="my/model")


def test_a_run_checks_the_users_file_and_other_commands_may_share_it(tmp_path):
    (path := tmp_path / "mine.toml").write_text("alpha_every = 5")
    with pytest.raises(tl.SettingsError, match="alpha_every"):
        settings_for("run", path, {})
    assert settings_for("label", path, {}).alpha_every == 5


def test_a_copy_of_the_defaults_asks_for_nothing_until_it_is_edited(tmp_path):
    path = Path(shutil.copy(CONFIGS / "default.toml", tmp_path))
    assert settings_for("run", path, {}) == tl.load_settings()
    assert not settings_for("run", path, {"model": "paper"}).own_models
    assert not settings_for("run", "default", tl.load(FORMAT_1).settings.model_dump()).own_models
    path.write_text(path.read_text().replace("neural_sample = 15_000", "neural_sample = 500"))
    with pytest.raises(tl.SettingsError, match="neural_sample"):
        settings_for("run", path, {})


def test_a_model_that_a_released_run_ignored_stays_ignored(tmp_path):
    manifest = Path(shutil.copytree(FORMAT_1, tmp_path / "run")) / "run.json"
    manifest.write_text(manifest.read_text().replace("all-MiniLM-L6-v2", "nothing"))
    edited, original = (tl.load(run).apply(tl.DEMO_REVIEWS).sentences for run in (manifest.parent, FORMAT_1))
    assert edited.equals(original)


def test_the_tables_name_only_real_settings():
    assert {name for names in (*READ_BY.values(), *(c.names for c in CONDITIONS)) for name in names} <= {*NAMES}
