"""Each kind of added text, in wordings that are not in the training set of the model of voices."""

import numpy as np
import pandas as pd
import pytest

from toplabel_torch.corpus import voices
from toplabel_torch.corpus.authorship import LeftOut
from toplabel_torch.corpus.corpus import assemble, prepare, split_up
from toplabel_torch.reading import read_reviews

REVIEWS = pd.read_csv(voices.WEIGHTS.with_name("demo_reviews.csv"))["text"].tolist()
NAMES = ["Priya", "Tom", "Olga", "Kwame", "Mei", "Lars", "Ana"]
FOREIGN = ["La batería dura muy poco.", "Das Gerät ist leider kaputt gegangen.", "Très bon produit.", "Super!"]


def corpus_of(texts, **known):
    return prepare(read_reviews(texts).table, clauses=True, **known)


def letters(texts):
    return "".join(filter(str.isalnum, "".join(texts)))


def written(corpus):
    return letters(corpus.texts.filter(corpus.usable).to_pylist())


def filled(template, every):
    return [
        template.format(text, n=n, name=NAMES[n % 7], other=REVIEWS[n - 1], foreign=FOREIGN[n // every % 4])
        if n % every == 0
        else text
        for n, text in enumerate(REVIEWS)
    ]


@pytest.mark.parametrize("every", [1, 25])
@pytest.mark.parametrize(
    "template",
    [
        "✔ Stay Confirmed | {}",
        "Gold Member | {}",
        "[Tester programme] {}",
        "VERIFIED SHOPPER - {}",
        "Verified Reviewer {}",
        "Genuine buyer\n{}",
        "{n} out of 5 stars {}",
        "[This reviewer got a complimentary product to try.] {}",
        "Disclaimer: the author was paid in loyalty points for this post. {}",
        "{}... Read entire review",
        "{} Show full review",
        "{} (submitted through our kiosk)",
        "{}\n{n} shoppers found this useful. Did you?",
        "{}\nPurchase no. {n}",
        "{}\n\nSent from Yahoo Mail on Android",
        "{} Reviews on this page are gathered by ShopVoice and may be shortened. Prices were correct when posted.",
        "{}\nLove our headphones? Refer a friend and you both get a fantastic reward!",
        "{} Thank you for shopping with Acme.",
        "{}\nThis feedback was given in response to an invitation from the merchant.",
        "How was your purchase? {} Anything we should know? No.",
        "Q: What stood out for you?\n{}",
        "{}\n\nAcme Audio replied: Hi {name}, that is a pity. {other}",
        "{} Reply from the seller: {other}",
        "{}\nResponse from {name}, Customer Relations\n{other}",
        "{}\n\nDear {name}, we are grateful for your comments. {other}",
        "{}\n--- Shop's answer ---\n{other}",
        "[Translated by DeepL] {}\n[Source text] {foreign}",
        "{foreign} Es una pena, no lo recomiendo a nadie.\n\n(Machine-translated) {}",
        "{}\n[ ] Awful sound\n[ ] Poor fit\n[x] 👍",
        "@shop_help @{name} {} https://t.example/{n}x",
    ],
)
def test_added_text_is_left_out_and_stays_in_the_table(template, every):
    texts = filled(template, every)
    corpus = corpus_of(texts)
    assert letters(corpus.texts.to_pylist()) == letters(texts)
    assert written(corpus) == letters(text + "x" * ("[x]" in full) for text, full in zip(REVIEWS, texts, strict=True))


@pytest.mark.parametrize("every", [2, 20])
@pytest.mark.parametrize(
    "template",
    [
        "Great product. {}",
        "{} Highly recommend.",
        "{}\nWould definitely order from this seller again.",
        "{} I would recommend these to anyone who is looking for headphones.",
        "Too expensive\n{}",
        "{} Thanks a lot!",
        "{} Delivery took 9 days.",
        "{} The battery died after two weeks and would not charge again.",
        "I bought these because {}",
        "Sound quality: {}",
        "{} Never again.",
        "{}\nI emailed them and got no reply.",
        "{} Five stars!",
        "We love {}",
        "We bought these from {name}. {}",
        "{} Please send me a replacement.",
    ],
)
def test_what_many_customers_write_is_kept(template, every):
    assert corpus_of(filled(template, every)).usable.all()


def test_the_order_of_rows_and_their_division_into_parts_change_nothing():
    texts = filled("Gold Member | {} Show full review\nOwner's answer: Sorry, {name}.", 9)
    whole = corpus_of(texts)
    parts = assemble([split_up(read_reviews(part).table, True) for part in (texts[:7], texts[7:])])
    assert parts.texts.equals(whole.texts)
    assert [*parts.tokens] == [*whole.tokens]
    assert np.array_equal(parts.left_out, whole.left_out)
    assert corpus_of(texts[::-1]).boilerplate == whole.boilerplate


def test_known_boilerplate_is_found_in_a_single_review():
    known = corpus_of(filled("Gold Member | {}\nPurchase no. {n}", 3)).boilerplate
    assert written(corpus_of(["Gold Member | It broke.\nPurchase no. 9"], known=known)) == "Itbroke"


def test_copies_of_one_review_make_no_boilerplate():
    assert not corpus_of(REVIEWS + ["Read more about it online. It broke."] * 30).left_out.any()


def kept_with_headings(corpus):
    return [*zip(corpus.texts.filter(corpus.usable).to_pylist(), corpus.headings[corpus.usable].tolist(), strict=True)]


@pytest.mark.parametrize(
    "text",
    [
        "Fine. Pros: comfort, fast shipping Cons: heavy\nOverall: decent",
        "Fine.\n[h1]Pros[/h1]comfort, fast shipping\n[b]Cons[/b]\nheavy\nOverall: decent",
        "Fine.\nWhat I liked:\ncomfort, fast shipping\nCONS:heavy\nOverall: decent",
    ],
)
def test_a_heading_gives_its_polarity_up_to_the_next(text):
    expected = [("Fine.", 0), ("comfort,", 1), ("fast shipping", 1), ("heavy", -1), ("Overall: decent", 0)]
    assert kept_with_headings(corpus_of([text])) == expected


def test_columns_of_pros_and_cons_are_headings():
    table = read_reviews(["Fine."]).table.assign(pros="No problems", cons="No problems\nNo strap")
    assert kept_with_headings(prepare(table)) == [("Fine.", 0), ("No problems", 1), ("No strap", -1)]


@pytest.mark.parametrize("text", ["No further remarks.", "Nothing to report", "I can't say", "No Negative", "idk"])
def test_a_non_answer_leaves_its_review_empty(text):
    assert corpus_of([text]).left_out.tolist() == [LeftOut.NON_ANSWER]


@pytest.mark.parametrize("text", ["Nothing works", "No sound", "Not good", "No complaints", "Great hotel: clean rooms"])
def test_a_short_opinion_is_neither_a_non_answer_nor_a_heading(text):
    assert kept_with_headings(corpus_of([text])) == [(text, 0)]


def test_only_the_ticked_option_of_a_line_is_kept():
    assert kept_with_headings(corpus_of(["☐ Awful ☑ Good sound ☐ Superb"])) == [("☑ Good sound", 0)]


@pytest.mark.parametrize(
    "template",
    [
        "✓ Bought here · {}",
        "Size: M | Colour: Red | {}",
        "{}\nPosted from my Kindle",
        "{}\n\nAcme Care wrote: We are sorry to hear that, {name}. {other}",
        "{} [Merchant response] {other}",
        "(Translated by Bing) {} (Source) {foreign}",
    ],
)
def test_rows_of_badges_and_markers_after_a_review_with_no_last_stop_are_left_out(template):
    texts = [
        template.format(text.rstrip(".!"), name=NAMES[n % 7], other=REVIEWS[n - 1], foreign=FOREIGN[n % 3])
        for n, text in enumerate(REVIEWS)
    ]
    assert written(corpus_of(texts)) == letters(REVIEWS)


@pytest.mark.parametrize(
    "template",
    ["No\n{}", "{}\nNope.", "{} Why is it so expensive?", "Fast delivery | {}", "{}\nSorry, but I can't recommend it."],
)
def test_a_customers_words_in_the_place_of_a_forms_are_kept(template):
    assert corpus_of(filled(template, 10)).usable.all()


def test_a_phrase_that_is_often_a_whole_review_is_a_vote():
    assert corpus_of(filled("{}\nVerification required", 30) + ["Verification required"] * 60).usable.all()


@pytest.mark.parametrize("template", ["verified purchase {}", "{} read more"])
def test_a_badge_is_found_in_text_with_no_capitals_or_marks(template):
    bare = [" ".join(word.strip(".,!?:") for word in text.lower().split()) for text in REVIEWS]
    assert written(corpus_of([template.format(text) for text in bare])) == written(corpus_of(bare))
