"""Fills the templates. Jinja escapes every value, and the page's policy forbids any request or foreign script."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader

from toplabel_torch import __version__
from toplabel_torch.insights.counting import overview, usable
from toplabel_torch.insights.groups import compare
from toplabel_torch.insights.quotes import evidence, in_its_review, most_relevant_reviews
from toplabel_torch.insights.trends import trends
from toplabel_torch.pipeline.run import Run
from toplabel_torch.records import Topic

HERE = Path(__file__).parent
MAX_BYTES = 4_500_000
QUOTES, MAX_TOPICS = 25, 200
MAX_GROUPS, MIN_GROUP_REVIEWS = 8, 20
SOURCES = 6


def _environment() -> Environment:
    environment = Environment(loader=FileSystemLoader(HERE), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["percent"] = lambda share: f"{share:.0%}" if share >= 0.095 or not share else f"{share:.1%}"
    environment.filters["count"] = "{:,}".format
    environment.filters["tail"] = lambda text, size: text if len(text) <= size else "…" + text[-size:].partition(" ")[2]
    environment.tests["known"] = pd.notna
    return environment


def summary_html(run: Run) -> str:
    return _environment().get_template("summary.html").render(topics=_ranked(run), reviews=len(usable(run)))


def report_html(run: Run) -> str:
    topics, documents = _ranked(run), usable(run)
    listed = [topic for place, topic in enumerate(topics) if place < MAX_TOPICS or topic["general"]]
    periods = trends(run) if documents["date"].nunique() > 1 else None
    n_groups = min(MAX_GROUPS, (documents["group"].value_counts() >= MIN_GROUP_REVIEWS).sum())
    groups = compare(run, largest=n_groups) if n_groups > 1 else None
    fullest = most_relevant_reviews(run).to_dict("index")
    for topic in listed:
        record = run.labelling.topics[topic["id"]]
        quotes = evidence(run, record.id, QUOTES).to_dict("records")
        topic["quotes"] = [quote | {"parts": in_its_review(run, quote["id"])} for quote in quotes]
        topic["labels"], topic["fullest"] = _labels(run, record), fullest.get(record.id)
        for name, table in (("periods", periods), ("groups", groups)):
            topic[name] = [] if table is None else table[table["topic"] == record.id].to_dict("records")

    script = (HERE / "report.js").read_text("utf-8")
    values = {
        "topics": listed, "unlisted": len(topics) - len(listed), "run": run, "version": __version__,
        "reviews": len(documents), "statuses": run.documents["status"].value_counts().to_dict(),
        "positive": documents["sentiment"].eq("positive").mean(), "rating": documents["rating"].mean(),
        "first": documents["date"].min(), "last": documents["date"].max(), "n_groups": documents["group"].nunique(),
        "unfiled_share": run.unfiled_share, "unfiled": run.unfiled()["text"][:10].tolist(),
        "settings": run.settings.model_dump(exclude_none=True), "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }  # fmt: skip
    # Many topics, or long reviews, get fewer quotes each.
    for n_quotes in (QUOTES, 10, 4, 1, 0):
        page = _environment().get_template("report.html").render(values, n_quotes=n_quotes)
        if len(page.encode()) <= MAX_BYTES:
            break
    return page


def _ranked(run: Run) -> list[dict[str, Any]]:
    topics = (
        overview(run).sort_values(["general", "reviews"], ascending=[True, False], kind="stable").to_dict("records")
    )
    return [
        topic | {"title": topic["headline"], "quote": run.labelling.best(topic["id"]).get("sentence")}
        for topic in topics
    ]


def _labels(run: Run, topic: Topic) -> list[dict[str, Any]]:
    """Each method's label, with its sources as (row, text). Those of an earlier run have no row here."""
    texts = {sentence.id: sentence.text for sentence in (*topic.sentences, *topic.relevant, *topic.covering)}
    return [
        {
            "method": method,
            "label": label,
            "sources": [
                (None if run.applied else run.sentences["row"].iloc[id], texts[id])
                for id in label.sources[:SOURCES]
                if id in texts
            ],
        }
        for method, label in run.labelling.best(topic.id).items()
    ]
