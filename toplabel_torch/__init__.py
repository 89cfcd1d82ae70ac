"""What customers love and hate, each topic named by a readable sentence.

Names are imported on first use, so that the command line starts quickly and `toplabel_torch.jst` needs no
text library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from toplabel_torch.errors import InputError, SettingsError, ToplabelError

if TYPE_CHECKING:
    from toplabel_torch.analysis import analyze
    from toplabel_torch.clusters import label_clusters
    from toplabel_torch.jst.estimator import JST
    from toplabel_torch.result import Result
    from toplabel_torch.settings import load_settings

__version__ = "0.1.0"
__all__ = [
    "JST",
    "InputError",
    "Result",
    "SettingsError",
    "ToplabelError",
    "analyze",
    "label_clusters",
    "load_settings",
]

_HOMES = {
    "analyze": "analysis",
    "label_clusters": "clusters",
    "JST": "jst.estimator",
    "Result": "result",
    "load_settings": "settings",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
