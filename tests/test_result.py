import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import toplabel_torch as tl
from toplabel_torch.cli import DEMO_REVIEWS
from toplabel_torch.report.terminal import print_run

TABLE = pd.read_csv(DEMO_REVIEWS)


def topic_with(result, word):
    return next(topic.id for topic in result.topics.itertuples() if word in topic.words[:3])


def counted_under(result):
    return zip(result.sentences["topic"].fillna(-1), result.sentences["also"], strict=True)


def test_shares_count_distinct_reviews_with_wilsons_interval(demo):
    topic = demo.topics.iloc[0]
    rows = demo.sentences["row"][[first == 0 or 0 in (others or ()) for first, others in counted_under(demo)]].unique()
    assert (topic.reviews, topic.rating) == (len(rows), pytest.approx(TABLE["rating"][rows].mean()))
    assert (topic.low, topic.high) == pytest.approx(binomtest(len(rows), 320).proportion_ci(method="wilson"), abs=1e-4)


def test_evidence_gives_each_quote_its_own_review(demo):
    quotes = demo.evidence(topic_with(demo, "hinge"))
    assert len(quotes) > 8
    for quote in quotes.itertuples():
        assert quote.text in quote.review == TABLE["text"][quote.row]
        assert (quote.rating, quote.group) == tuple(TABLE.loc[quote.row, ["rating", "product"]])


def test_the_planted_rising_complaint_is_flagged_and_shuffled_dates_flag_nothing(demo):
    trends = demo.trends()
    rising = demo.topics.loc[trends.query("trend != 'steady'")["topic"].unique()]
    assert {"App"} <= {*rising["subject"]} <= {"App", "Updates", "Firmware", "Setup"}
    assert {*rising["sentiment"]} == {"negative"}
    assert set(trends["trend"]) == {"steady", "rising"}
    assert trends.query("topic == 0")["total"].sum() == 320
    for seed in range(10):
        demo.documents["date"] = np.random.default_rng(seed).permutation(demo.documents["date"])
        assert set(demo.trends()["trend"]) == {"steady"}


def test_compare_flags_only_a_group_that_differs(demo):
    hinge = topic_with(demo, "hinge")
    planted = np.where(
        demo.documents["row"].isin(demo.evidence(hinge)["row"]) | (demo.documents["row"] % 4 == 0), "a", "b"
    )
    flagged = demo.compare(by=planted).query("verdict == 'higher'")
    assert flagged[["topic", "group"]].to_numpy().tolist() == [[hinge, "a"]]
    assert demo.compare(by="product").query("topic == 0")["total"].tolist() == TABLE.groupby("product").size().tolist()


def test_compare_matches_a_series_by_its_index(demo):
    assert demo.compare(TABLE["product"].sample(frac=1, random_state=0)).equals(demo.compare(TABLE["product"].tolist()))
    for wrong in (TABLE["product"][1:], TABLE["product"].rename(lambda row: row + 1)):
        with pytest.raises(tl.InputError, match="index"):
            demo.compare(wrong)


@pytest.mark.parametrize(
    "table",
    [
        TABLE.sample(frac=1, random_state=0),
        TABLE[::2],
        TABLE.set_index("product", append=True, drop=False),
        TABLE.rename(lambda row: row % 7),
    ],
)
def test_compare_knows_the_index_that_the_reviews_had(demo, table, tmp_path):
    tl.analyze(table, "paper", sweeps=2, methods="sentence", progress=False, output=tmp_path)
    for result in (tl.load(tmp_path), demo.apply(table, progress=False)):
        expected = result.compare(table["product"].tolist())
        assert result.compare(table["product"]).equals(expected)
        assert not table.index.is_unique or result.compare(table["product"][::-1]).equals(expected)


def test_restore_refuses_an_unknown_topic_and_changes_nothing(demo):
    with pytest.raises(tl.SettingsError, match="no topic 999"):
        demo.hide(0).restore(0, 999)
    assert demo.labelling.moved == {0: None}


def test_the_terminal_shows_the_users_names(demo, tmp_path, capsys):
    print_run(demo.rename(0, "[Ours]"), tmp_path)
    assert "[Ours]" in capsys.readouterr().out


def test_edits_are_saved_carry_to_apply_and_can_be_undone(demo, tmp_path):
    before, rows = demo.sentences["topic"].copy(), {row for topic in (0, 1, 2) for row in demo.evidence(topic)["row"]}
    demo.rename(0, "Our <sound>").merge(1, 2).merge(0, 1).hide(3).save(tmp_path / "run")
    loaded = tl.load(tmp_path / "run")
    assert loaded.topics["reviews"][0] == len(rows)
    assert "Our &lt;sound&gt;" in (tmp_path / "run/report.html").read_text("utf-8")
    applied = loaded.apply(TABLE, progress=False)
    assert (applied.topics["name"][0], set(applied.sentences["topic"].dropna()) & {1, 2, 3}) == ("Our <sound>", set())
    assert loaded.restore(1, 2, 3).sentences["topic"].equals(before)
    with pytest.raises(tl.SettingsError, match="one sentiment"):
        demo.merge(0, demo.topics["id"].max())


@pytest.mark.parametrize("config", ["default", "paper"])
def test_apply_files_known_opinions_under_the_same_ids(config, tmp_path):
    result = tl.analyze(TABLE, config, methods="sentence", progress=False, output=tmp_path / "run")
    again = tl.load(tmp_path / "run").apply(TABLE, progress=False)
    assert (again.sentences["topic"].fillna(-1) == result.sentences["topic"].fillna(-1)).mean() > (
        0.6 if config == "paper" else 0.85
    )
    again.save(tmp_path / "new")
    assert [t["id"] for t in json.loads((tmp_path / "new/topics.json").read_text())["topics"]] == [*result.topics["id"]]


def test_apply_reports_a_new_complaint_as_fitting_no_topic(demo):
    new = demo.apply(["The hinge cracked.", "", "Horrible chemical odour, toxic fumes."], progress=False)
    assert new.documents["status"].tolist() == ["ok", "empty", "ok"]
    assert new.sentences["topic"][0] == topic_with(demo, "hinge")
    assert (new.unfiled()["row"].tolist(), new.unfiled_share) == ([2], 0.5)


def test_relabel_adds_methods_and_keeps_the_rest(demo):
    before = demo.topics
    after = demo.relabel("centroid", "pathgraph", "mei", "mehdad", progress=False).topics
    assert after[before.columns].equals(before)
    assert after.query("reviews >= 10")[["centroid", "pathgraph", "mei", "mehdad"]].notna().all(axis=None)


def test_plots_draw_the_run_and_take_dollar_signs_as_text(demo):
    demo.rename(0, r"$5 for \this $")
    bars = demo.plot.shares()
    assert sorted(bar.get_width() for bar in bars.axes[0].patches) == pytest.approx(sorted(demo.topics["share"]))
    for chart in (
        bars,
        demo.plot.trends(),
        demo.plot.convergence(),
        demo.plot.word_graph(0),
        demo.plot.entailment_graph(0),
    ):
        assert chart._repr_png_().startswith(b"\x89PNG")
        assert chart.axes[0].has_data() or chart.axes[0].texts
