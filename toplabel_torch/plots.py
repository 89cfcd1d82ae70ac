"""Matplotlib charts of a run. Each method gives back its Figure, which a notebook shows once."""

import io
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from toplabel_torch.errors import SettingsError
from toplabel_torch.insights.counting import overview
from toplabel_torch.insights.trends import trends
from toplabel_torch.labelers.fusion.graph import WordGraph
from toplabel_torch.labelers.fusion.paths import related_sentences
from toplabel_torch.labelers.phrases.mehdad import entailment_graph
from toplabel_torch.records import Cluster, Topic
from toplabel_torch.run import Run
from toplabel_torch.settings import Settings
from toplabel_torch.text.tagging import tag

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
        axes.barh(range(len(table)), table["share"], xerr=errors, tick_label=titles, color=colours, alpha=0.7)
        axes.set_xlabel("share of reviews")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        return figure

    @styled
    def trends(self, topics: Sequence[int] | None = None, period: str | None = None) -> Figure:
        """By default, the four topics with the best evidence of a trend."""
        table, (figure, axes) = trends(self.run, period), _chart(8, 4.5)
        for topic in table.sort_values("p_value", kind="stable")["topic"].unique()[:4] if topics is None else topics:
            rows = table[table["topic"] == self._topic(topic).id]
            dates = rows["period"].dt.start_time
            (line,) = axes.plot(
                dates, rows["share"], marker="o", label=f"{self._title(topic)} ({rows['trend'].iloc[0]})"
            )
            axes.fill_between(dates, rows["low"], rows["high"], color=line.get_color(), alpha=0.1, linewidth=0)
        axes.set_ylabel("share of the period's reviews")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(frameon=False)
        figure.autofmt_xdate()
        return figure

    @styled
    def convergence(self) -> Figure:
        figure, axes = _chart(6, 3.5)
        axes.plot([sweep for sweep, _ in self.run.trace], [score for _, score in self.run.trace], marker=".")
        axes.set(xlabel="sweep", ylabel="log likelihood a token")
        return figure

    @styled
    def word_graph(self, topic: int, sentences: int = 8) -> Figure:
        """The graph that the paper's fusion builds from the topic's most central sentences."""
        words = WordGraph(tag(sentence.text) for sentence in related_sentences(self._topic(topic))[:sentences])
        graph = nx.DiGraph()
        graph.add_nodes_from(
            (i, {"text": node.key[0], "kept": len(node.places) > 1}) for i, node in enumerate(words.nodes)
        )
        graph.add_edges_from((*edge, {"width": len(shared)}) for edge, shared in words.edges.items())
        return _draw(graph, nx.bfs_layout(graph, 0), self._title(topic))

    def entailment_graph(self, topic: int) -> Figure:
        return plot_entailment(self._topic(topic), self.run.settings.replace(device="auto"), self._title(topic))

    def _topic(self, topic: int) -> Topic:
        if topic not in (shown := {each.id: each for each in self.run.labelling.shown()}):
            raise SettingsError(f"There is no topic {topic!r}. The ids are {', '.join(map(str, shown))}.")
        return shown[topic]

    def _title(self, topic: int) -> str:
        return textwrap.shorten(self.run.labelling.title(topic), 50)


@styled
def plot_entailment(cluster: Cluster, settings: Settings, title: str = "") -> Figure:
    """Arrows go from a phrase to those that it entails. The phrases that survive pruning are shaded."""
    graph = entailment_graph(cluster, settings)
    nx.set_node_attributes(graph, {phrase: textwrap.fill(phrase, 24) for phrase in graph}, "text")
    columns, filled, places = nx.condensation(graph), Counter[int](), {}
    for column, groups in enumerate(nx.topological_generations(columns)):
        for group in sorted(groups, key=lambda group: sorted(columns[group])):
            for phrase in sorted(columns.nodes[group]["members"]):
                places[phrase] = (column, -filled[column])
                filled[column] += 1
    return _draw(graph, places, title)


def _chart(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Chart(figsize=(width, height), layout="constrained")
    return figure, figure.add_subplot()


def _draw(graph: nx.DiGraph, places: dict, title: str) -> Figure:
    tallest = max(Counter(round(x, 6) for x, _ in places.values()).values(), default=1)
    figure, axes = _chart(11, 2 + 0.45 * tallest)
    widths = [width for *_, width in graph.edges(data="width", default=1)]
    nx.draw_networkx_edges(
        graph, places, ax=axes, width=widths, edge_color="#9aa5b4", node_size=1800, connectionstyle="arc3,rad=0.08"
    )
    for node, about in graph.nodes(data=True):
        box = {"boxstyle": "round", "facecolor": "#cfe3f7" if about["kept"] else "white", "edgecolor": "#9aa5b4"}
        axes.text(*places[node], about["text"], ha="center", va="center", fontsize=9, bbox=box)
    axes.update_datalim([*places.values()])
    axes.margins(0.1)
    axes.set_title(title)
    axes.set_axis_off()
    return figure
