"""What customers love and hate, each topic named by a readable sentence.

Names are imported on first use, so that the command line starts quickly and `toplabel_torch.jst` needs no
text library.
"""

import random
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from toplabel_torch.analysis import analyze as analyze
    from toplabel_torch.errors import InputError as InputError
    from toplabel_torch.errors import RunError as RunError
    from toplabel_torch.errors import SettingsError as SettingsError
    from toplabel_torch.errors import ToplabelError as ToplabelError
    from toplabel_torch.evaluation import evaluate as evaluate
    from toplabel_torch.evaluation import r_f1 as r_f1
    from toplabel_torch.evaluation import randomisation_test as randomisation_test
    from toplabel_torch.jst.estimator import JST as JST
    from toplabel_torch.pipeline.adapters import label_model as label_model
    from toplabel_torch.pipeline.clusters import label_clusters as label_clusters
    from toplabel_torch.records import Cluster as Cluster
    from toplabel_torch.records import Label as Label
    from toplabel_torch.records import Sentence as Sentence
    from toplabel_torch.records import Topic as Topic
    from toplabel_torch.result import Result as Result
    from toplabel_torch.result import load as load
    from toplabel_torch.settings import load_settings as load_settings

__version__ = "0.1.0"
DEMO_REVIEWS = Path(__file__).parent / "data" / "demo_reviews.csv"  # 320 model-written reviews of headphones

_NAMES = {
    "pipeline.adapters": "label_model",
    "analysis": "analyze",
    "pipeline.clusters": "label_clusters",
    "errors": "InputError RunError SettingsError ToplabelError",
    "evaluation": "evaluate r_f1 randomisation_test",
    "jst.estimator": "JST",
    "records": "Cluster Label Sentence Topic",
    "result": "Result load",
    "settings": "load_settings",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name in ("entailment", "plots"):
        return _module(name)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_module(_HOMES[name]), name)


def _module(name: str) -> Any:
    state = random.getstate()  # Rich draws from Python's global generator as it is imported.
    try:
        return import_module(f"{__name__}.{name}")
    finally:
        random.setstate(state)


def __dir__() -> list[str]:
    return sorted([*_HOMES, "DEMO_REVIEWS"])
