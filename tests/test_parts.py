import json
import subprocess
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import toplabel_torch as tl
from toplabel_torch.jst.checkpoint import Checkpoint

THINGS = ["battery", "screen", "cable", "speaker"]
REVIEWS = [
    f"The {colour} {thing} is {verdict}."
    for colour in ("red", "blue")
    for thing in THINGS
    for verdict in ("great", "excellent", "superb", "wonderful", "terrible", "awful", "useless", "horrible")
]


@dataclass
class Keywords:
    """An embedding model that knows only these words. It is not hashable."""

    words: list[str]
    asked: list[str] = field(default_factory=list)

    def encode(self, texts):
        self.asked += texts
        return [[word in text for word in self.words] for text in texts]


def likes_red(texts):
    return [3.0 if "red" in text else -3.0 for text in texts]


def shortest(clusters, settings):
    return [[tl.Label.quoting(min(cluster.sentences, key=lambda s: len(s.text)))] for cluster in clusters]


def analyze(reviews=REVIEWS, **settings):
    return tl.analyze(reviews, progress=False, **{"methods": "sentence", "sweeps": 10} | settings)


def by_colour(result):
    return result.sentences.groupby(result.sentences["text"].str.split().str[1])["topic"]


def toplabel(folder, *arguments):
    """With -P, Python leaves the current directory out of its path, as the installed command does."""
    start = (
        f"import sys; sys.path.append({str(Path(tl.__file__).parents[1])!r}); import toplabel_torch.cli as c; c.main()"
    )
    return subprocess.run([sys.executable, "-P", "-c", start, *arguments], capture_output=True, text=True, cwd=folder)


def test_a_labeler_gets_a_column_wherever_labels_are_made(tmp_path):
    def top_word(topics, settings):
        return [[tl.Label(next(iter(topic.words)))] for topic in topics]

    result = analyze(methods=["sentence", shortest], output=tmp_path)
    assert result.topics["shortest"].tolist() == [
        min((sentence.text for sentence in topic.sentences), key=len) for topic in result.labelling.topics
    ]
    tl.load(tmp_path).relabel(top_word, progress=False).save(tmp_path)
    topics = tl.load(tmp_path).topics
    assert topics["top_word"].equals(topics["words"].str[0].astype(topics["top_word"].dtype))
    assert topics["shortest"].equals(result.topics["shortest"])
    assert tl.label_clusters([["A fan, a fan.", "Loud fan."], []], top_word) == [[tl.Label("fan")], []]
    assert tl.label_clusters([["It is so.", "It is."]], shortest) == [[tl.Label("It is.", (1,), "quoted")]]
    assert tl.label_model(np.eye(4), REVIEWS, THINGS, methods=partial(top_word))["top_word"].tolist() == THINGS


def named(name, answer=None):
    def labeler(clusters, settings):
        return answer

    labeler.__name__ = name
    return labeler


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"methods": [named("phrase")]}, "built-in method"),
        ({"methods": [named("share")]}, "column"),
        ({"methods": [named("mine"), named("mine")]}, "both named 'mine'"),
        ({"methods": [3]}, "not a function"),
        ({"methods": "no_such_module:labeler"}, "Cannot import"),
        ({"polarity_model": "json:nothing"}, "Cannot import"),
        ({"polarity_model": 3}, "cannot be called"),
        ({"embedding_model": Keywords}, "not an instance"),
        ({"embedding_model": "./no/such/folder"}, "Cannot load"),
        ({"neural": True, "nli_model": "./no/such/folder", "methods": "phrase"}, "Cannot load"),
    ],
)
def test_a_bad_part_is_refused_before_the_reviews_are_read(settings, cause):
    with pytest.raises(tl.SettingsError, match=cause):
        analyze("no-such-file.csv", **settings)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "each of the 1 clusters"),
        ([[], []], "each of the 1 clusters"),
        ([["text"]], "list of tl.Label"),
        ([tl.Label("text")], "list of tl.Label"),
        ([[tl.Label(" ")]], "no text"),
        ([[tl.Label("text", (7,))]], "ids of sentences"),
    ],
)
def test_a_labelers_bad_answer_is_named(answer, cause):
    with pytest.raises(tl.SettingsError, match=f"mine.*{cause}"):
        tl.label_clusters([["The fan is loud."]], named("mine", answer))


@pytest.mark.parametrize(
    ("model", "cause"),
    [(lambda t: [1.0], "shape"), (lambda t: ["good"] * len(t), "a number"), (lambda t: [np.inf] * len(t), "infinity")],
)
def test_a_models_bad_answer_is_named(model, cause):
    with pytest.raises(tl.SettingsError, match=f"polarity_model.*{cause}"):
        analyze(polarity_model=model)


def test_a_polarity_model_decides_every_clauses_sentiment():
    def sentiments(result):
        return by_colour(result).agg(lambda topics: {*topics.dropna().map(result.topics["sentiment"])}).to_dict()

    assert sentiments(analyze(topics=2))["red"] == {"positive", "negative"}
    assert sentiments(analyze(topics=2, polarity_model=likes_red)) == {"red": {"positive"}, "blue": {"negative"}}


def test_an_embedding_model_reads_every_clause_and_decides_the_topics():
    def topics_of_cables_and_speakers(encoder):
        sentences = analyze(embedding_model=encoder).sentences
        return sentences["topic"][sentences["text"].str.contains("(?:cable|speaker) is great")].nunique()

    encoder = Keywords(["battery", "screen"])  # To this one, a cable and a speaker are the same.
    assert (topics_of_cables_and_speakers(encoder), topics_of_cables_and_speakers(Keywords(THINGS))) == (1, 2)
    assert {*encoder.asked} >= {*REVIEWS}


def test_a_saved_run_asks_for_its_models_and_checks_the_width(tmp_path):
    parts = {"embedding_model": Keywords(THINGS), "polarity_model": likes_red}
    result, loaded = analyze(output=tmp_path, **parts), tl.load(tmp_path)
    needs = {"embedding_model": "<Keywords>", "polarity_model": "<likes_red>"}
    assert json.loads((tmp_path / "run.json").read_text())["needs"] == loaded.needs == needs
    with pytest.raises(tl.SettingsError, match=r"needs the embedding_model.*Keywords"):
        loaded.apply(REVIEWS, polarity_model=likes_red)
    with pytest.raises(tl.SettingsError, match=r"width 1.*had 4"):
        loaded.apply(REVIEWS, **parts | {"embedding_model": Keywords(["red"])})
    for applied in (result.apply(REVIEWS), loaded.apply(REVIEWS, **parts)):
        assert applied.sentences["topic"].equals(result.sentences["topic"])


def test_a_run_without_a_model_of_the_users_takes_none(demo):
    with pytest.raises(tl.SettingsError, match="not fitted with"):
        demo.apply(REVIEWS, polarity_model=likes_red)


def test_nothing_that_a_saved_run_names_is_imported(tmp_path, monkeypatch):
    analyze(output=tmp_path, polarity_model=likes_red)
    (tmp_path / "planted.py").write_text("raise AssertionError('imported')")
    manifest = json.loads((tmp_path / "run.json").read_text())
    manifest["settings"] |= {"polarity_model": "planted:judge", "methods": ["planted:labeler"]}
    (tmp_path / "run.json").write_text(json.dumps(manifest))
    monkeypatch.chdir(tmp_path)
    loaded = tl.load(tmp_path).relabel("lead", progress=False)
    with pytest.raises(tl.SettingsError, match=r"needs the polarity_model.*planted:judge"):
        loaded.apply(REVIEWS)


def test_a_fit_resumes_only_with_a_model_that_answers_alike(tmp_path, monkeypatch):
    def save_and_stop(*arguments, save=Checkpoint.save):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoint, "save", save_and_stop)
        analyze(output=tmp_path, embedding_model=Keywords(THINGS))
    with pytest.raises(tl.RunError, match="embedding_model"):
        analyze(output=tmp_path, resume=True, embedding_model=Keywords(THINGS[::-1]))
    resumed = analyze(output=tmp_path, resume=True, embedding_model=Keywords(THINGS))
    assert resumed.sentences.equals(analyze(embedding_model=Keywords(THINGS)).sentences)


def test_the_command_line_finds_parts_in_the_current_directory(tmp_path):
    (tmp_path / "reviews.txt").write_text("\n".join(REVIEWS))
    (tmp_path / "mine.py").write_text(
        "from toplabel_torch import Label\n"
        "def judge(texts): return [3 if 'red' in text else -3 for text in texts]\n"
        "def shout(topics, settings): return [[Label(topic.sentiment.upper())] for topic in topics]\n"
    )
    judge = "--set=polarity_model=mine:judge"
    done = toplabel(tmp_path, "run", "reviews.txt", "-o", "run", "--topics=2", "--method=mine:shout", judge)
    assert "shout" in done.stdout and "NEGATIVE" in done.stdout and "mine:judge" in done.stdout
    refused = toplabel(tmp_path, "apply", "run", "reviews.txt", "-o", "new")
    assert refused.returncode == 2 and "--set polarity_model=" in refused.stderr
    toplabel(tmp_path, "apply", "run", "reviews.txt", "-o", "new", judge)
    assert pd.read_parquet(tmp_path / "new/documents.parquet")["sentiment"].tolist() == [
        "positive" if "red" in text else "negative" for text in REVIEWS
    ]


def test_hugging_face_names_need_no_neural_and_are_found_again_for_apply(tmp_path):
    names = {
        "embedding_model": "sentence-transformers/all-MiniLM-L6-v2",
        "polarity_model": "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    }
    result, loaded = analyze(output=tmp_path, **names), tl.load(tmp_path)
    assert (loaded.needs, loaded.model.subjects.vectors.shape[1]) == (names, 384)
    assert loaded.apply(REVIEWS).sentences["topic"].equals(result.sentences["topic"])


def test_the_users_model_decides_under_neural_too():
    table = pd.DataFrame({"text": REVIEWS, "rating": 3})
    result = analyze(table, config="neural", embedding_model=Keywords(THINGS))
    assert result.model.subjects.vectors.shape[1] == len(THINGS)
