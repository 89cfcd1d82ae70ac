"""PathGraph (Barawi et al., section 3.4.1), after Filippova's "Multi-sentence compression" (COLING 2010)."""

from collections.abc import Sequence

from toplabel_torch.labelers.barawi.paths import Path, fuse
from toplabel_torch.records import Label, Topic
from toplabel_torch.settings import Settings


def pathgraph(topics: Sequence[Topic], settings: Settings) -> list[list[Label]]:
    """The valid paths through each topic's word graph, lightest for their length first."""
    return [fuse(topic, lambda _: mean_weight) for topic in topics]


def mean_weight(path: Path) -> float:
    """Marks count towards the length, since their edges count towards the weight."""
    return path.weight / len(path.keys)
