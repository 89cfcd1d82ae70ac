"""The table of topics that a command prints."""

from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from toplabel_torch.insights.counting import overview
from toplabel_torch.labelers import is_built_in
from toplabel_torch.pipeline.run import Run

HEADINGS = {"positive": ("Love", "green"), "negative": ("Hate", "red"), "neutral": ("Neutral", "blue")}
PIPED_WIDTH = 150


def print_run(run: Run, folder: Path, methods: Sequence[str] | None = None) -> None:
    """All the labels would not fit a terminal, so by default it shows the sentence and the user's own."""
    topics, made = overview(run).sort_values("reviews", ascending=False, kind="stable"), [*run.labelling.labels]
    own = [method for method in made if not is_built_in(method)]
    methods = methods or (["sentence", *own] if {"phrase", "sentence"} <= {*made} else made)
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = PIPED_WIDTH
    for sentiment, (heading, colour) in HEADINGS.items():
        table = Table(title=heading, title_style=f"bold {colour}", title_justify="left", box=box.SIMPLE_HEAD)
        table.add_column("id", justify="right")
        table.add_column("reviews", justify="right")
        for name in ("topic", *methods, "words"):
            table.add_column(name, style={"topic": "bold", "words": "dim"}.get(name))
        for _, rows in topics[topics["sentiment"] == sentiment].groupby("general"):  # Overall verdicts stand apart.
            for topic in rows.to_dict("records"):
                labels = (text if isinstance(text := topic.get(name), str) else "" for name in ("headline", *methods))
                table.add_row(str(topic["id"]), f"{topic['reviews']:,}", *labels, ", ".join(topic["words"][:5]))
            table.add_section()
        if table.rows:
            console.print(table)
    for setting, model in run.needs.items():
        console.print(f"To apply this run, you need its {setting}: {model.strip('<>')}", soft_wrap=True)
    console.print(f"The report is {folder / 'report.html'}", soft_wrap=True)
