import numpy as np
import pandas as pd
import pytest

import toplabel_torch as tl
from toplabel_torch.cli import DEMO_REVIEWS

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


@pytest.mark.parametrize("topics", [10, "auto"])
def test_two_complaints_among_much_praise_stay_two(topics):
    result = analyze(reviews(500, 0.1), topics=topics)
    for sentiment, planted in (("positive", PRAISE), ("negative", BLAME)):
        found = result.topics[result.topics["sentiment"] == sentiment]
        assert sorted(subject for words in found["words"] for subject in planted if subject in words) == sorted(planted)
        assert len(found) == len(planted)
    assert result.sentences["topic"][result.sentences["text"].str.startswith("I ordered")].isna().all()


def test_a_corpus_of_pure_praise_gets_no_complaints():
    assert set(analyze(reviews(200, 0)).topics["sentiment"]) == {"positive"}


def test_plain_facts_form_neutral_topics_when_asked():
    result = analyze(reviews(200, 0.5), neutral=True)
    topics = result.sentences["topic"][result.sentences["text"].str.startswith("I ordered")]
    assert set(topics.map(result.topics["sentiment"])) == {"neutral"}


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
    analyze(reviews(100, 0.5), config=config, inference="variational", topics=2, sweeps=40, output=tmp_path)
    result = tl.load(tmp_path)
    filed = result.apply(["The battery is terrible.", "The sound is superb."], progress=False).sentences["topic"]
    assert filed.map(result.topics["sentiment"]).tolist() == ["negative", "positive"]
    assert result.topics["sentence"].notna().all()


def test_the_papers_model_chooses_few_topics_for_a_simple_corpus():
    assert len(analyze(reviews(200, 0.5), config="paper", topics="auto", sweeps=50).topics) in (4, 8, 14)


def test_transformers_read_a_sample_and_a_student_files_the_rest():
    result = analyze(
        reviews(150, 0.5), config="neural", neural_sample=100, review_model=tl.load_settings().polarity_model
    )
    sentiments = result.sentences["topic"].map(result.topics["sentiment"])
    assert (sentiments[result.sentences["text"].str.contains("attery")] == "negative").mean() > 0.95
    assert (sentiments[result.sentences["text"].str.contains("sound")] == "positive").mean() > 0.95


def test_plain_complaints_in_raves_are_all_counted_and_asides_are_not():
    things = ["charger", "cable", "lamp", "adapter", "torch", "plug", "socket", "phone", "laptop", "watch"]
    remarks = ["I had to throw away my old {}.", "I lost my {} last year.", "My last {} was returned."]
    strays = [remark.format(thing) for thing in things for remark in remarks] * 3
    endings = [*strays, *["The battery is really terrible.", "Awful, useless battery."] * 15]
    result = analyze([f"{text} {ending}" for text, ending in zip(reviews(len(endings), 0), endings, strict=True)])
    complaints = result.topics.query("sentiment == 'negative'")
    assert "battery" in complaints["words"].iloc[0] and complaints["reviews"].tolist() == [30]
