"""The command line: arguments in, exit status out. Each command imports what it needs, to keep --help quick."""

import gc
import json
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from toplabel_torch import DEMO_REVIEWS
from toplabel_torch.errors import RunError, SettingsError, ToplabelError
from toplabel_torch.paths import user_path

app = typer.Typer(
    help="What customers love and hate, each topic named by a readable sentence.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Output = Annotated[Path, Option("--output", "-o", parser=user_path, metavar="FOLDER", help="Where to write the run.")]
Config = Annotated[str, Option(metavar="NAME|FILE", help="default, paper, neural, large, or a TOML file.")]
Assignments = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any other setting.")]
Methods = Annotated[
    list[str] | None, Option("--method", metavar="M", help="A built-in name, or package.module:function; repeatable.")
]
RunFolder = Annotated[Path, Argument(parser=user_path, metavar="RUN", help="The folder of a finished run.")]
Inputs = Annotated[list[Path], Argument(metavar="INPUT...", help="Files or folders of reviews.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a run that is already in the folder.")]
Device = Annotated[str | None, Option(metavar="auto|cpu|cuda")]
Column = Annotated[str | None, Option(metavar="C", help="Found by name unless given.")]
TextColumns = Annotated[list[str] | None, Option(metavar="C", help="Found by name unless given; repeatable.")]


@app.command()
def demo(output: Output, overwrite: Overwrite = False) -> None:
    """Run on the bundled sample: 320 model-written reviews of headphones."""
    run([DEMO_REVIEWS], output, overwrite=overwrite)


@app.command()
def run(
    inputs: Inputs,
    output: Output,
    config: Config = "default",
    assignments: Assignments = None,
    topics: Annotated[
        str | None, Option(metavar="N|auto", help="The most for each sentiment; up to 20 unless set.")
    ] = None,
    neutral: Annotated[bool, Option("--neutral", help="Add a third, neutral sentiment.")] = False,
    sweeps: Annotated[int | None, Option(metavar="N")] = None,
    seed: Annotated[int | None, Option(metavar="N")] = None,
    device: Device = None,
    inference: Annotated[str | None, Option(metavar="gibbs|variational")] = None,
    lexicon: Annotated[Path | None, Option(metavar="FILE", help="MPQA .tff, or words and polarities.")] = None,
    text_column: TextColumns = None,
    rating_column: Column = None,
    date_column: Column = None,
    group_column: Column = None,
    title_column: Annotated[str | None, Option(metavar="C", help="Titles are modelled only if given.")] = None,
    no_ratings: Annotated[
        bool, Option("--no-ratings", help="Judge sentiment from the text alone; ratings are still shown.")
    ] = False,
    methods: Methods = None,
    overwrite: Overwrite = False,
    resume: Annotated[bool, Option("--resume", help="Go on with an interrupted run.")] = False,
) -> None:
    """Turn reviews into labelled topics."""
    from toplabel_torch.pipeline.checks import settings_for

    changes = overrides(
        assignments, topics=topics, neutral=neutral or None, sweeps=sweeps, seed=seed, device=device,
        inference=inference, lexicon=lexicon, text_column=text_column or None, rating_column=rating_column,
        date_column=date_column, group_column=group_column, title_column=title_column,
        ratings=False if no_ratings else None, methods=methods or None,
    )  # fmt: skip
    settings = settings_for("run", config, changes)

    from toplabel_torch import analysis
    from toplabel_torch.report import terminal

    if result := analysis.run_files(inputs, settings, output, overwrite, resume):
        terminal.print_run(result, output)


@app.command()
def apply(
    run: RunFolder,
    inputs: Inputs,
    output: Output,
    assignments: Assignments = None,
    device: Device = None,
    text_column: TextColumns = None,
    rating_column: Column = None,
    date_column: Column = None,
    group_column: Column = None,
    title_column: Column = None,
    overwrite: Overwrite = False,
) -> None:
    """File new reviews under a finished run's topics."""
    from toplabel_torch.storage.folder import check_writable

    check_writable(output, overwrite)
    from toplabel_torch import load
    from toplabel_torch.report import terminal

    changes = overrides(
        assignments, device=device, text_column=text_column or None, rating_column=rating_column,
        date_column=date_column, group_column=group_column, title_column=title_column,
    )  # fmt: skip
    result = load(run).apply(inputs, **changes)
    result.save(output, overwrite)
    terminal.print_run(result, output)


@app.command()
def report(run: RunFolder) -> None:
    """Redraw a run's report.html."""
    from toplabel_torch import load

    load(run).save(run)
    print(run / "report.html")


@app.command()
def relabel(run: RunFolder, methods: Methods, assignments: Assignments = None) -> None:
    """Add labels to a finished run, without refitting."""
    from toplabel_torch import load
    from toplabel_torch.parts import name_of
    from toplabel_torch.report import terminal

    result = load(run).relabel(*methods or (), **overrides(assignments))
    result.save(run)
    terminal.print_run(result, run, [*map(name_of, methods or ())])


@app.command()
def label(
    clusters: Annotated[Path, Argument(help='JSON Lines of {"id", "sentences", "conversation"}.')],
    method: Annotated[str, Option(metavar="M", help="A built-in name, or package.module:function.")] = "phrase",
    config: Config = "default",
    assignments: Assignments = None,
) -> None:
    """Label your own clusters of sentences. Prints a line of JSON for each."""
    from toplabel_torch.pipeline.checks import settings_for
    from toplabel_torch.pipeline.clusters import label, read_clusters

    settings = settings_for("label", config, overrides(assignments), methods=[method])
    found = read_clusters(clusters)
    for cluster, labels in zip(found, label(found, method, settings), strict=True):
        listed = [{"text": each.text, "sources": each.sources, "kind": each.kind} for each in labels]
        print(json.dumps({"id": cluster.id, "labels": listed}, default=str))


@app.command()
def entail(
    pairs: Annotated[Path, Argument(help='JSON Lines of {"premise", "hypothesis"}.')],
    config: Config = "default",
    assignments: Assignments = None,
) -> None:
    """Say whether each premise entails its hypothesis. Prints a line of JSON for each."""
    from toplabel_torch.entailment import classifier_for, read_pairs
    from toplabel_torch.pipeline.checks import settings_for

    settings = settings_for("entail", config, overrides(assignments), methods=["entailment"])
    found = read_pairs(pairs, labelled=False)[0]
    classifier = classifier_for(settings)
    for score in classifier.scores(found).tolist():
        print(json.dumps({"score": score, "entails": score >= classifier.threshold}))


class Trainable(StrEnum):
    entailment = "entailment"
    keyphrases = "keyphrases"


@app.command()
def train(
    what: Trainable,
    data: Annotated[Path, Argument(help="Labelled pairs, or texts with their keyphrases.")],
    output: Annotated[Path, Option("--output", "-o", parser=user_path, metavar="FILE")],
    config: Config = "default",
    assignments: Assignments = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Train the entailment classifier or the keyphrase filter."""
    from toplabel_torch import entailment
    from toplabel_torch.labelers.mehdad import keyphrase_filter
    from toplabel_torch.pipeline.checks import settings_for

    if output.exists() and not overwrite:
        raise RunError(f"{output} already exists. Choose another name, or pass --overwrite.")
    settings = settings_for(f"train {what}", config, overrides(assignments), methods=["entailment"])
    output.parent.mkdir(parents=True, exist_ok=True)
    trainer = entailment if what == Trainable.entailment else keyphrase_filter
    trainer.train_file(data, output, settings)
    print(f"Use it with --set {what.removesuffix('s')}_weights={output}")


@app.command()
def evaluate(
    labels: Annotated[Path, Argument(help="The output of `toplabel label`.")],
    clusters: Annotated[Path, Argument(help='Its clusters, each with a list of "references".')],
    against: Annotated[Path | None, Option(metavar="LABELS", help="Test the difference from other labels.")] = None,
) -> None:
    """Score labels by R-f1 and semantic R-f1: the first (@1), the first five (@5), and all of them."""
    from toplabel_torch.evaluation import evaluate, randomisation_test

    scores = evaluate(labels, clusters)
    summary = scores.mean().round(2).to_dict()
    if against:
        other = evaluate(against, clusters)
        summary["against"] = other.mean().round(2).to_dict()
        summary["p_values"] = {name: round(randomisation_test(scores[name], other[name]), 4) for name in scores}
    print(json.dumps(summary))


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
    # Imports and tagging make a million long-lived objects, which the collector would keep going over.
    gc.set_threshold(200_000)
    # NumPy's idle threads would spin for 2^28 cycles after each product, on cores that PyTorch needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    try:
        app(prog_name="toplabel")
    except (ToplabelError, OSError) as error:
        print(f"toplabel: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        if "triton" not in sys.modules:  # It would report what is frozen as leaked.
            gc.freeze()  # The collections at exit would take a second.
