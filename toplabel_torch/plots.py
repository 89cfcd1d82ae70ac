"""Matplotlib charts of a run. Each method gives back its Figure, which a notebook shows once."""

import io
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import networkx as nx
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Patch

from toplabel_torch.english.words import read
from toplabel_torch.errors import SettingsError
from toplabel_torch.insights.counting import overview
from toplabel_torch.insights.trends import trends
from toplabel_torch.labelers.barawi.paths import related_sentences
from toplabel_torch.labelers.barawi.word_graph import WordGraph
from toplabel_torch.labelers.mehdad.systems import entailment_graph
from toplabel_torch.pipeline.checks import settings_for
from toplabel_torch.pipeline.clusters import read_clusters
from toplabel_torch.pipeline.run import Run
from toplabel_torch.records import Cluster, Topic
from toplabel_torch.settings import Settings

Places = dict[Any, tuple[float, float]]  # Each node's inches across and down.

COLOURS = {"positive": "#157a4f", "negative": "#bf3a30", "neutral": "#3f6298"}
# Reviews are full of dollar signs, which Matplotlib would read as formulas.
styled = rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False})


class Chart(Figure):
    """It shows itself in a notebook with no pyplot, so no window opens in a script."""

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


@dataclass(frozen=True)
class Plots:
    run: Run

    @styled
    def shares(self) -> Figure:
        """Each topic's share of reviews, with its 95% interval."""
        table = overview(self.run).sort_values(["sentiment", "share"])
        figure, axes = _chart(8, 1 + 0.3 * len(table))
        errors = [(table["share"] - table["low"]).clip(lower=0), (table["high"] - table["share"]).clip(lower=0)]
        titles, colours = [*map(self._title, table["id"])], table["sentiment"].map(COLOURS)
        whiskers = {"ecolor": "#39424e", "elinewidth": 0.8}
        axes.barh(
            range(len(table)),
            table["share"],
            xerr=errors,
            tick_label=titles,
            color=colours,
            alpha=0.7,
            error_kw=whiskers,
        )
        key = [Patch(color=COLOURS[name], alpha=0.7, label=name) for name in table["sentiment"].unique()[::-1]]
        figure.legend(handles=key, loc="outside upper right", ncols=3, frameon=False)
        axes.set(xlabel="share of reviews, with its 95% interval", ymargin=0.01)
        axes.xaxis.set_major_formatter(_percent)
        return figure

    @styled
    def trends(self, topics: Sequence[int] | None = None, period: str | None = None) -> Figure:
        """By default, the four topics with the best evidence of a trend. A band is a 95% interval."""
        table, (figure, axes) = trends(self.run, period), _chart(8, 4.5)
        for topic in table.sort_values("p_value", kind="stable")["topic"].unique()[:4] if topics is None else topics:
            rows = table[table["topic"] == self._topic(topic).id]
            dates, trend = rows["period"].dt.start_time, rows["trend"].iloc[0]
            (line,) = axes.plot(dates, rows["share"], marker="o", label=f"{self._title(topic)} ({trend})")
            if trend != "steady" or (topics is not None and len(topics) == 1):
                axes.fill_between(dates, rows["low"], rows["high"], color=line.get_color(), alpha=0.12, linewidth=0)
            else:
                line.set(linewidth=1, markersize=3)
        periods = table["period"].drop_duplicates().sort_values()
        ticks = periods.iloc[:: len(periods) // 7 + 1]
        axes.set_xticks(ticks.dt.start_time, [str(tick).partition("/")[0] for tick in ticks])  # A week's first day.
        axes.set_ylabel("share of the period's reviews")
        axes.yaxis.set_major_formatter(_percent)
        figure.legend(loc="outside upper left", ncols=2, frameon=False, fontsize=9)
        return figure

    @styled
    def convergence(self) -> Figure:
        figure, axes = _chart(6, 3.5)
        axes.plot([sweep for sweep, _ in self.run.trace], [score for _, score in self.run.trace], marker=".")
        axes.set(xlabel="sweep", ylabel="log likelihood a token")
        return figure

    def word_graph(self, topic: int, sentences: int = 4) -> Figure:
        """The graph that the paper's fusion builds from the topic's most central sentences."""
        words = WordGraph(read(sentence.text) for sentence in related_sentences(self._topic(topic))[:sentences])
        graph = nx.DiGraph()
        graph.add_nodes_from(
            (i, {"text": node.key[0], "kept": len(node.places) > 1}) for i, node in enumerate(words.nodes)
        )
        for edge, owners in words.edges.items():
            graph.add_edge(*edge, width=len(owners) ** 0.7, colour=f"C{owners[0]}" if len(owners) == 1 else "#39424e")
        key = "Each sentence has a column and a colour. Shaded words are shared."
        return _draw(graph, _word_places(words), self._title(topic), key)

    def entailment_graph(self, topic: int) -> Figure:
        """Which of the topic's phrases entail which."""
        return _entailment(self._topic(topic), self.run.settings.replace(device="auto"), self._title(topic))

    def _topic(self, topic: int) -> Topic:
        if topic not in (shown := {each.id: each for each in self.run.labelling.shown()}):
            raise SettingsError(f"There is no topic {topic!r}. The ids are {', '.join(map(str, shown))}.")
        return shown[topic]

    def _title(self, topic: int) -> str:
        return textwrap.shorten(self.run.labelling.title(topic), 50)


def entailment(
    sentences: Iterable[str], conversation: bool = False, config: str | PathLike[str] = "default", **settings: Any
) -> Figure:
    """Which phrases of these sentences entail which. Set `conversation` for speech or mail."""
    (cluster,) = read_clusters([{"sentences": sentences, "conversation": conversation}])
    return _entailment(cluster, settings_for("label", config, settings, methods=["entailment"]), "Entailment graph")


def _entailment(cluster: Cluster, settings: Settings, title: str) -> Figure:
    graph = entailment_graph(cluster, settings)
    nx.set_node_attributes(graph, {phrase: textwrap.fill(phrase, 22, max_lines=2) for phrase in graph}, "text")
    key = "Arrows lead to entailed phrases. Shaded phrases are kept." if graph else "No phrases were found."
    return _draw(graph, _phrase_places(graph), title, key)


def _word_places(words: WordGraph) -> Places:
    """Shared words go down the middle, a row each, and each sentence's own words in a column to one side."""
    forward = nx.DiGraph()
    forward.add_nodes_from(range(len(words.nodes)))
    for first, second in words.edges:
        if not nx.has_path(forward, second, first):
            forward.add_edge(first, second)
    cells: dict[int, tuple[int, int]] = {}
    for node in nx.topological_sort(forward):
        owners = [*words.nodes[node].places]
        column = (owners[0] // 2 + 1) * (-1) ** (owners[0] + 1) if len(owners) == 1 else 0
        row = max((cells[before][1] + 1 for before in forward.predecessors(node)), default=0)
        while (column, row) in cells.values():
            row += 1
        cells[node] = column, row
    return {node: (1.25 * column, 0.42 * row) for node, (column, row) in cells.items()}


def _phrase_places(graph: nx.DiGraph) -> Places:
    """Each linked group reads from left to right. Phrases with no link fill rows below."""
    cells: dict[str, tuple[float, float]] = {}
    top = 0.0
    for group in sorted(nx.weakly_connected_components(graph), key=lambda group: (-len(group), min(group))):
        if len(group) == 1:
            break
        merged = nx.condensation(graph.subgraph(group))
        columns = [
            [phrase for members in sorted(sorted(merged.nodes[n]["members"]) for n in layer) for phrase in members]
            for layer in nx.topological_generations(merged)
        ]
        height = max(map(len, columns))
        for x, column in enumerate(columns):
            cells |= {phrase: (x, top + y + (height - len(column)) / 2) for y, phrase in enumerate(column)}
        top += height
    cells |= {phrase: (at % 4, top + at // 4) for at, phrase in enumerate(nx.isolates(graph))}
    return {phrase: (2.2 * x, 0.55 * y) for phrase, (x, y) in cells.items()}


def _percent(share: float, _: float) -> str:
    return f"{round(100 * share, 4):g}%"


def _chart(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Chart(figsize=(width, height), layout="constrained")
    return figure, figure.add_subplot()


@styled
def _draw(graph: nx.DiGraph, places: Places, title: str, key: str) -> Figure:
    """The figure grows with the graph, so that boxes keep their size and their distance."""
    xs, ys = zip(*places.values() or [(0, 0)], strict=True)
    middle, width, height = (min(xs) + max(xs)) / 2, max(max(xs) - min(xs) + 2, 5), max(ys) + 1.3
    figure = Chart(figsize=(width, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(middle - width / 2, middle + width / 2), ylim=(height - 0.95, -0.95))
    axes.set_axis_off()
    axes.text(middle, -0.65, title, ha="center", fontsize=12)
    axes.text(middle, -0.43, key, ha="center", fontsize=9, color="#5b6675")
    boxes = {}
    for node, about in graph.nodes(data=True):
        box = {"boxstyle": "round", "facecolor": "#cfe3f7" if about["kept"] else "white", "edgecolor": "#9aa5b4"}
        text = axes.text(*places[node], about["text"], ha="center", va="center", fontsize=9, bbox=box)
        boxes[node] = text.get_bbox_patch()
    figure.draw_without_rendering()  # Sizes the boxes, at whose borders the arrows stop.
    for first, second, about in graph.edges(data=True):
        (x, y), (next_x, next_y) = places[first], places[second]
        blocked = any(px == x == next_x and min(y, next_y) < py < max(y, next_y) for px, py in places.values())
        bend = 1 / abs(next_y - y) if blocked else 0
        arrow = FancyArrowPatch(
            places[first], places[second], patchA=boxes[first], patchB=boxes[second], shrinkA=0, shrinkB=1,
            arrowstyle="-|>", mutation_scale=9, connectionstyle=f"arc3,rad={bend}",
            linewidth=about.get("width", 1), color=about.get("colour", "#8793a3"),
        )  # fmt: skip
        axes.add_patch(arrow)
    return figure
