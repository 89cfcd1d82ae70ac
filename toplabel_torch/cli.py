"""The command line: arguments in, exit status out. Each command imports what it needs, to keep --help quick."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from toplabel_torch.errors import SettingsError, ToplabelError

DEMO_REVIEWS = Path(__file__).parent / "data" / "demo_reviews.csv"

app = typer.Typer(
    help="What customers love and hate, each topic named by a readable sentence.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Output = Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Where to write the run.")]
Config = Annotated[str, Option(metavar="NAME|FILE", help="default, paper, neural, large, or a TOML file.")]
Assignments = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any other setting.")]
Methods = Annotated[list[str] | None, Option("--method", metavar="M", help="A label method; repeatable.")]
RunFolder = Annotated[Path, Argument(metavar="RUN", help="The folder of a finished run.")]
Column = Annotated[str | None, Option(metavar="C", help="Found by name unless given.")]


@app.command()
def demo(output: Output) -> None:
    """Run on the bundled sample: 320 model-written reviews of headphones."""
    run([DEMO_REVIEWS], output)


@app.command()
def run(
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help="Files or folders of reviews.")],
    output: Output,
    config: Config = "default",
    assignments: Assignments = None,
    topics: Annotated[str | None, Option(metavar="N|auto", help="For each sentiment; 10 unless set.")] = None,
    neutral: Annotated[bool, Option("--neutral", help="Add a third, neutral sentiment.")] = False,
    sweeps: Annotated[int | None, Option(metavar="N")] = None,
    seed: Annotated[int | None, Option(metavar="N")] = None,
    device: Annotated[str | None, Option(metavar="auto|cpu|cuda")] = None,
    inference: Annotated[str | None, Option(metavar="gibbs|variational")] = None,
    lexicon: Annotated[Path | None, Option(metavar="FILE", help="MPQA .tff, or words and polarities.")] = None,
    text_column: Column = None,
    rating_column: Column = None,
    date_column: Column = None,
    group_column: Column = None,
    title_column: Annotated[str | None, Option(metavar="C", help="Titles are modelled only if given.")] = None,
    no_ratings: Annotated[bool, Option("--no-ratings", help="Judge sentiment from the text alone.")] = False,
    methods: Methods = None,
) -> None:
    """Turn reviews into labelled topics."""
    from toplabel_torch.settings import load_settings

    changes = overrides(
        assignments, topics=topics, neutral=neutral or None, sweeps=sweeps, seed=seed, device=device,
        inference=inference, lexicon=lexicon, text_column=text_column, rating_column=rating_column,
        date_column=date_column, group_column=group_column, title_column=title_column,
        ratings=False if no_ratings else None, methods=methods or None,
    )  # fmt: skip
    settings = load_settings(config, **changes)

    from toplabel_torch import analysis, terminal
    from toplabel_torch.progress import Progress

    result = analysis.run(inputs, settings, Progress())
    result.save(output)
    terminal.print_topics(result.topics, settings.methods)


@app.command()
def relabel(run: RunFolder, methods: Methods, assignments: Assignments = None) -> None:
    """Add labels to a finished run, without refitting."""
    from toplabel_torch import load, terminal

    result = load(run).relabel(*methods or (), **overrides(assignments))
    result.save(run)
    terminal.print_topics(result.topics, methods or ())


@app.command()
def label(
    clusters: Annotated[Path, Argument(help='JSON Lines of {"id", "sentences", "conversation"}.')],
    method: Annotated[str, Option(metavar="M")] = "phrase",
    config: Config = "default",
    assignments: Assignments = None,
) -> None:
    """Label your own clusters of sentences. Prints a line of JSON for each."""
    from toplabel_torch.clusters import label, read_clusters
    from toplabel_torch.labelers import check_methods
    from toplabel_torch.settings import load_settings

    check_methods([method])
    settings, found = load_settings(config, **overrides(assignments)), read_clusters(clusters)
    for cluster, labels in zip(found, label(found, method, settings), strict=True):
        print(
            json.dumps(
                {"id": cluster.id, "labels": [{"text": x.text, "sources": x.sources, "kind": x.kind} for x in labels]}
            )
        )


def overrides(assignments: list[str] | None, **options: Any) -> dict[str, Any]:
    """The settings that the user typed, from --set and from the options."""
    changes = {}
    for assignment in assignments or []:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise SettingsError(f"--set takes KEY=VALUE, not {assignment!r}.")
        changes[name.strip().lower().replace("-", "_")] = value.strip()
    return changes | {name: value for name, value in options.items() if value is not None}


def main() -> None:
    try:
        app(prog_name="toplabel")
    except (ToplabelError, OSError) as error:
        print(f"toplabel: {error}", file=sys.stderr)
        sys.exit(2)
