from pathlib import Path

import pytest

from toplabel_torch.errors import SettingsError
from toplabel_torch.settings import CONFIGS, NAMES, load_settings


def test_each_bundled_config_differs_from_the_others():
    configs = [path.stem for path in CONFIGS.glob("*.toml")]
    assert len({load_settings(name) for name in configs}) == len(configs) > 1


def test_the_manual_explains_every_setting():
    manual = (Path(__file__).parents[1] / "docs/settings.md").read_text("utf-8")
    assert [name for name in NAMES if f"`{name}`" not in manual] == []


def test_overrides_beat_the_file_which_beats_its_base(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('base = "paper"\r\nTopics = 4\r\nseed = 1\r\nlexicon = "words.csv"\r\n', "utf-16")
    settings = load_settings(path, seed="2", methods="top-prob, centroid")
    assert (settings.model, settings.topics, settings.seed) == ("paper", 4, 2)
    assert (settings.lexicon, settings.methods) == (tmp_path / "words.csv", ("top-prob", "centroid"))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sweep": 5}, "Did you mean 'sweeps'"),
        ({"topics": 0}, "topics cannot be 0"),
        ({"topics": 10**6}, "1000"),
        ({"beta": "nan"}, "finite"),
        ({"config": "fancy"}, "default"),
    ],
)
def test_a_bad_setting_names_its_cause(changes, cause):
    with pytest.raises(SettingsError, match=cause):
        load_settings(**changes)


@pytest.mark.parametrize(
    ("given", "kept"), [("a, b", "a, b"), (["a"], "a"), (["a", "b"], ("a", "b")), ([], None), ("", None)]
)
def test_text_column_is_a_name_or_several(given, kept):
    assert load_settings(text_column=given).text_column == kept
