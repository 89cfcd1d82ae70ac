import numpy as np
import pandas as pd
import pytest

import toplabel_torch as tl
from toplabel_torch.cli import DEMO_REVIEWS
from toplabel_torch.english.lexicon import default_lexicon
from toplabel_torch.models.judges.bundled import judge_texts

RNG = np.random.default_rng(0)
PRAISE = {
    "sound": ["The sound is {}", "{} sound and rich bass", "The audio sounds {}"],
    "price": ["The price is {}", "{} value for the price", "For the money they are {} value"],
    "delivery": ["Delivery was {}", "{} shipping and quick delivery", "The courier delivery was {}"],
}
BLAME = {
    "battery": ["The battery is {}", "{} battery that never holds a charge", "Battery life is {}"],
    "app": ["The app is {}", "{} app that crashes", "The app software is {}"],
}


def reviews(count, share_negative):
    def sentence(templates, adjectives):
        return RNG.choice(templates[RNG.choice([*templates])]).format(RNG.choice(adjectives)).capitalize()

    good, bad = ["great", "excellent", "superb", "wonderful"], ["terrible", "awful", "useless", "poor"]
    sides = [(BLAME, bad) if RNG.random() < share_negative else (PRAISE, good) for _ in range(count)]
    return [f"I ordered on day {i}. {sentence(*side)}. {sentence(*side)}." for i, side in enumerate(sides)]


def analyze(source, **settings):
    return tl.analyze(source, progress=False, **{"methods": "sentence"} | settings)


def demo_with(*texts, **settings):
    return analyze([*texts, *pd.read_csv(DEMO_REVIEWS)["text"]], **settings)


@pytest.mark.parametrize("topics", [10, "auto"])
def test_each_planted_subject_is_one_topic_under_its_name(topics):
    result = analyze(reviews(500, 0.1), topics=topics)
    found = result.topics[~result.topics["general"]].groupby("sentiment")["headline"].agg(sorted).to_dict()
    assert found == {"positive": ["Delivery", "Price", "Sound"], "negative": ["Battery", "Software"]}
    assert result.sentences["topic"][result.sentences["text"].str.startswith("I ordered")].isna().all()


def test_praise_and_complaint_share_a_name_and_verdicts_stand_apart():
    texts = ["The battery is superb.", "The battery is awful.", "Great product!", "Never buy this."]
    result = demo_with(*texts)
    topics = result.topics.loc[result.sentences["topic"][:4]]
    assert topics["subject"].tolist() == ["Battery", "Battery", "Overall", "Overall"]
    assert topics["sentiment"].tolist() == ["positive", "negative"] * 2
    assert topics["general"].tolist() == [False, False, True, True] and result.topics["general"].sum() == 2


def test_a_clause_about_two_subjects_counts_under_both_and_follows_edits(tmp_path):
    demo_with("The sound and the battery are both excellent.", output=tmp_path)
    result = tl.load(tmp_path)
    first, [second] = result.sentences.loc[0, ["topic", "also"]]
    assert {*result.topics["subject"][[first, second]]} == {"Sound", "Battery"}
    assert all(0 in result.evidence(topic)["row"].to_numpy() for topic in (first, second))
    assert result.topics["reviews"][second] == result.evidence(second)["row"].nunique()
    assert result.hide(first).sentences.loc[0, ["topic", "also"]].tolist() == [second, None]
    assert result.restore(first).merge(first, second).sentences.loc[0, ["topic", "also"]].tolist() == [first, None]
    assert result.restore(second).sentences.loc[0, ["topic", "also"]].tolist() == [first, [second]]


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("If only they were comfortable.", 1),
        ("Kindly refund my money.", 1),
        ("I wish the battery lasted longer.", 1),
        ("No complaints.", 0),
        ("I can't recommend it enough.", 0),
        ("I bought them for my son in March.", 2),
        ("The villain kills her father and flees the city.", 2),
    ],
)
def test_the_judge_tells_praise_complaint_and_narrative_apart(text, side):
    assert judge_texts([text], default_lexicon()).sides.argmax() == side


def test_resorting_the_file_changes_nothing():
    table = pd.read_csv(DEMO_REVIEWS)
    shuffled = table.sample(frac=1, random_state=0)
    plain, resorted = (tl.analyze(each.reset_index(drop=True), progress=False) for each in (table, shuffled))
    pd.testing.assert_frame_equal(plain.topics, resorted.topics)
    rows = resorted.sentences.assign(row=shuffled.index[resorted.sentences["row"]]).sort_values(["row", "id"])
    assert rows["topic"].tolist() == plain.sentences["topic"].tolist()


def test_the_name_of_a_company_does_not_decide_a_topic():
    names = ["Voltacell", "Sonicwave", "Pricebuster"]
    said = ["I think {} has a great battery.", "The sound from {} is awful.", "Sadly {} was slow to deliver."]
    rows = [(f"{text.format(name)} Day {day}.", name) for day in range(9) for name in names for text in said]
    result = analyze(pd.DataFrame(rows, columns=["text", "company"]))
    by_wording = result.sentences.groupby(result.sentences["text"].str.replace("|".join(names), "", regex=True))
    assert by_wording["topic"].nunique(dropna=False).max() == 1 and result.sentences["topic"].nunique() == 3
    assert not any(name.lower() in words for name in names for words in result.topics["words"])


def test_repeats_are_all_counted_and_quoted_once():
    result = demo_with(*["Too expensive"] * 2000)
    topic = result.sentences["topic"][0]
    assert result.topics["subject"][topic] == "Price" and result.topics["reviews"][topic] >= 2000
    assert result.evidence(topic, 5)["text"].is_unique
    assert {*demo_with().topics.nlargest(8, "reviews")["subject"]} <= {*result.topics["subject"]}


def test_a_heading_is_evidence_of_polarity():
    table = pd.DataFrame({"pros": ["battery", "price"] * 15, "cons": ["price", "battery"] * 15})
    result = analyze(table)
    assert result.sentences["topic"].map(result.topics["sentiment"]).tolist() == ["positive", "negative"] * 30


def test_a_bare_noun_under_a_heading_is_counted():
    table = pd.DataFrame({"pros": ["Price", "Sound"] * 30, "cons": ["Weight", "Weight", "App"] * 20})
    counts = analyze(table).topics.set_index(["sentiment", "headline"])["reviews"]
    assert counts["positive"].to_dict() == {"Price": 30, "Sound": 30}
    assert counts["negative"].to_dict() == {"Weight": 40, "App": 20}


@pytest.mark.parametrize("seed", range(4))
def test_eight_angry_reviews_in_twenty_five_show_complaints(seed):
    by_rating = dict(iter(pd.read_csv(DEMO_REVIEWS).groupby("rating")))
    table = pd.concat([by_rating[stars].sample(n, random_state=seed) for stars, n in ((1, 8), (5, 17))])
    assert "negative" in analyze(table).topics["sentiment"].tolist()


def test_a_run_applies_to_ratings_on_another_scale():
    table = pd.read_csv(DEMO_REVIEWS)
    fitted = analyze(table.eval("rating = 2 * rating"))
    assert fitted.apply(table, progress=False).documents["sentiment"].equals(fitted.documents["sentiment"])


def test_ignored_ratings_are_still_shown():
    table = pd.read_csv(DEMO_REVIEWS)
    ignored, unrated = analyze(table, ratings=False), analyze(table.drop(columns="rating"))
    assert ignored.sentences.equals(unrated.sentences) and ignored.topics["rating"].notna().all()


def test_a_corpus_of_pure_praise_gets_no_complaints():
    assert set(analyze(reviews(200, 0)).topics["sentiment"]) == {"positive"}


def test_plain_facts_form_neutral_topics_when_asked():
    facts = [f"I charge the battery at {hour} o'clock." for hour in range(1, 12)]
    result = demo_with(*facts, neutral=True)
    assert result.topics.loc[
        result.sentences["topic"][:11], ["sentiment", "subject"]
    ].drop_duplicates().values.tolist() == [["neutral", "Battery"]]


def test_a_complaint_in_a_five_star_review_is_still_a_complaint():
    table = pd.read_csv(DEMO_REVIEWS)
    mixed = "Superb sound. I love the comfortable fit, but the hinge cracked and broke. The microphone is not good."
    result = analyze(pd.concat([pd.DataFrame({"text": [mixed], "rating": [5]}), table[["text", "rating"]]]))
    filed = result.sentences.query("row == 0")["topic"].map(result.topics["sentiment"])
    assert filed.tolist() == ["positive", "positive", "negative", "negative"]
    assert result.documents["sentiment"][0] == "positive"


def test_ratings_mean_the_same_on_any_scale():
    table = pd.read_csv(DEMO_REVIEWS)
    stars, tens, none = (
        analyze(t).documents["sentiment"] for t in (table, table.eval("rating = 2 * rating"), table["text"])
    )
    decided, liked = table["rating"] != 3, table["rating"] > 3
    assert stars.equals(tens)
    assert ((stars == "positive") == liked)[decided].mean() > ((none == "positive") == liked)[decided].mean() > 0.8


def test_labels_quote_members_and_one_seed_repeats():
    result = analyze(DEMO_REVIEWS)
    for topic, (label, *_) in zip(result.labelling.topics, result.labelling.labels["sentence"], strict=True):
        assert result.sentences.loc[label.sources[0], ["text", "topic"]].tolist() == [label.text, topic.id]
    assert result.sentences.equals(analyze(DEMO_REVIEWS).sentences)


def test_a_fit_to_a_sample_still_files_every_opinion():
    texts = reviews(400, 0.5)
    whole, sampled = (analyze(texts, config="large", max_clauses=most).sentences["topic"] for most in (10**6, 100))
    assert sampled.notna().equals(whole.notna()) and whole.notna().sum() > 700


@pytest.mark.parametrize("config", ["default", "paper"])
def test_a_variational_fit_is_labelled_saved_and_applied(config, tmp_path):
    analyze(reviews(100, 0.5), config=config, inference="variational", topics=6, sweeps=40, output=tmp_path)
    result = tl.load(tmp_path)
    filed = result.apply(["The battery is terrible.", "The sound is superb."], progress=False).sentences["topic"]
    assert filed.map(result.topics["sentiment"]).tolist() == ["negative", "positive"]
    assert result.topics["sentence"].notna().all()


def test_the_papers_model_chooses_few_topics_for_a_simple_corpus():
    assert len(analyze(reviews(200, 0.5), config="paper", topics="auto", sweeps=50).topics) in (4, 8, 14)


def test_the_transformer_reads_a_sample_and_the_bundled_judge_the_rest():
    texts, guesser = reviews(150, 0.5), "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    result = analyze(texts, config="neural", neural_sample=100, review_model=guesser)
    assert not result.sentences["score"].equals(analyze(texts).sentences["score"])
    sentiments = result.sentences["topic"].map(result.topics["sentiment"])
    assert (sentiments[result.sentences["text"].str.contains("attery")] == "negative").mean() > 0.9
    assert (sentiments[result.sentences["text"].str.contains("sound")] == "positive").mean() > 0.95


def test_plain_complaints_in_raves_are_all_counted_and_asides_are_not():
    things = ["charger", "cable", "lamp", "adapter", "torch", "plug", "socket", "phone", "laptop", "watch"]
    remarks = ["I had to throw away my old {}.", "I lost my {} last year.", "My last {} was returned."]
    strays = [remark.format(thing) for thing in things for remark in remarks] * 3
    endings = [*strays, *["The battery is terrible.", "Awful battery life."] * 15]
    result = analyze([f"{text} {ending}" for text, ending in zip(reviews(len(endings), 0), endings, strict=True)])
    complaints = result.topics.query("sentiment == 'negative'")
    assert "battery" in complaints["words"].iloc[0] and complaints["reviews"].tolist() == [30]
