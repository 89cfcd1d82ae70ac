"""Data files that other packages ship."""

from importlib.util import find_spec
from pathlib import Path


def bundled(package: str, name: str) -> Path:
    """A package's file. `importlib.resources` would import the package, and TextBlob imports all of NLTK."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).parent / name


def read_bundled(package: str, name: str) -> str:
    return bundled(package, name).read_text(encoding="utf-8")
