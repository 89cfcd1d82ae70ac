"""Labels for the user's own clusters of sentences."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from typing import Any

import numpy as np
import pyarrow as pa

from toplabel_torch.corpus.cleaning import clean
from toplabel_torch.corpus.conversation import spoken_text
from toplabel_torch.errors import InputError
from toplabel_torch.jst.isolation import isolated
from toplabel_torch.labelers import NEED_TOPICS, is_built_in, labeler
from toplabel_torch.paths import user_path
from toplabel_torch.pipeline.checks import settings_for
from toplabel_torch.reading.records import read_records, to_flag, to_strings
from toplabel_torch.records import Cluster, Label, Labeler, Sentence
from toplabel_torch.settings import Settings

ClusterSource = str | PathLike[str] | Iterable[Iterable[str] | Mapping[str, Any]]


def label_clusters(
    clusters: ClusterSource, method: str | Labeler = "phrase", config: str | PathLike[str] = "default", **settings: Any
) -> list[list[Label]]:
    """Each cluster's labels, best first. A label's `sources` are places in its own cluster.

    A cluster is a list of sentences, or a dict of "sentences" and "conversation". A path is read as such dicts.
    """
    checked = settings_for("label", config, settings, methods=[method])
    return label(read_clusters(clusters), method, checked)


@isolated()
def label(clusters: Sequence[Cluster], method: str | Labeler, settings: Settings) -> list[list[Label]]:
    function, filled = labeler(method), [cluster for cluster in clusters if cluster.sentences]
    if filled and (not is_built_in(method) or method in NEED_TOPICS):
        from toplabel_torch.models.external import topics_of_clusters

        # The user's labeler gets Topics, as in a run. Stop words alone make none, and it may not need them.
        with suppress(*[] if is_built_in(method) else [InputError]):
            filled = [*topics_of_clusters(filled, settings)]
    labels = iter(function(filled, settings) if filled else [])
    return [next(labels) if cluster.sentences else [] for cluster in clusters]


def read_clusters(source: ClusterSource) -> list[Cluster]:
    """Cleaned. A blank sentence is left out, and the others keep their places as ids.

    A cluster with no id takes its own place.
    """
    if isinstance(source, str | PathLike):
        name, records = str(source), read_records(user_path(source), ["sentences"], ["id", "conversation"])
    else:
        name, records = "the clusters", [item if isinstance(item, Mapping) else {"sentences": item} for item in source]
    lists = []
    for number, record in enumerate(records, 1):
        is_blank_row = all(isinstance(value, str | None) and not value for value in record.values())
        if (sentences := [] if is_blank_row else to_strings(record.get("sentences"))) is None:
            raise InputError(f"{name}: cluster {number} needs a list of sentences.")
        # Before cleaning, which joins the lines that mark quoted mail and signatures.
        lists.append([*map(spoken_text, sentences)] if to_flag(record.get("conversation")) else sentences)
    raw = pa.array([text for texts in lists for text in texts], pa.large_string())
    cleaned, starts = clean(raw).to_pylist(), np.cumsum([0, *map(len, lists)])

    clusters = []
    for place, record in enumerate(records):
        conversation = to_flag(record.get("conversation"))
        own = cleaned[starts[place] : starts[place + 1]]
        kept = (Sentence(i, " ".join(text.split())) for i, text in enumerate(own) if text)
        id = place if record.get("id") in (None, "") else record["id"]
        clusters.append(Cluster(id, tuple(kept), conversation))
    return clusters
