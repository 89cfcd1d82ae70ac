from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toplabel_torch.corpus.languages import UNKNOWN, other_languages
from toplabel_torch.corpus.triage import Status, triage
from toplabel_torch.english.tokens import tokenize
from toplabel_torch.errors import InputError
from toplabel_torch.pipeline.intake import take_in
from toplabel_torch.progress import Progress
from toplabel_torch.settings import load_settings


def triaged(texts):
    column = pa.array(texts, pa.string())
    sentences = pa.LargeListArray.from_arrays(range(len(texts) + 1), column)
    found = triage(tokenize(column), sentences, pd.DataFrame({"rating": [5] * len(texts)}))
    return found["status"].tolist(), found["original"].tolist()


def test_reviews_with_no_content_word_are_empty_and_never_copies():
    assert triaged(["", "", "4.5", "it is the", "and so on!", "👍"]) == ([Status.EMPTY] * 6, list(range(6)))


def test_copies_have_the_same_words_in_the_same_order():
    starts = ["It's good, not bad.", "Its bad not good", "its GOOD - not bad!!!", "Its good"]
    status, original = triaged(
        [f"{start} We took it camping in Wales and it boiled water in the rain." for start in starts]
    )
    assert status == [Status.OK, Status.OK, Status.DUPLICATE, Status.OK]
    assert original == [0, 1, 0, 3]


@pytest.mark.parametrize(
    "text",
    [
        "Muy bueno",
        "La batería dura poco y el cargador no funciona.",
        "Das Gerät ist nach zwei Wochen kaputt gegangen.",
        "Le personnel est très aimable et la chambre propre.",
        "Albergo molto pulito, personale gentile e ottima colazione.",
        "Gostei muito, chegou antes do prazo.",
        "De kamer was schoon en het ontbijt was lekker.",
        "Rummet var litet och frukosten var inte bra.",
        "Værelset var ikke rent, og sengen var hård.",
        "Bardzo ładny hotel, miła obsługa.",
        "Очень хороший товар",
        "这个iPhone壳质量很好",
        "とても良いです",
        "منتج ممتاز",
    ],
)
def test_other_languages_are_set_aside(text):
    assert triaged([text, text]) == ([Status.OTHER_LANGUAGE] * 2, [0, 1])


@pytest.mark.parametrize(
    "text",
    [
        "Great product",
        "Bon appetit, love it",
        "We stayed at La Quinta in Las Vegas",
        "Try the crème brûlée at the café",
        "Die hard fan",
        "Very good, muy bueno, we will be back for more",
        "Great hotel near 王府井",
        "Nice view of Łódź",
        "Great 👍👍👍 ツ",
    ],
)
def test_english_with_borrowed_words_is_kept(text):
    assert triaged([text])[0] == [Status.OK]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.none() | st.sampled_from(["good", "Good!"]) | st.text(), max_size=8))
def test_every_copy_points_back_to_a_usable_review(texts):
    status, original = triaged(texts)
    assert len(status) == len(original) == len(texts)
    for row, first in enumerate(original):
        assert (first < row and status[first] == Status.OK) if status[row] == Status.DUPLICATE else first == row


def model_written(name):
    return [line.split("|") for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()]


def test_short_and_romanised_reviews_are_set_aside():
    texts = [text for _, *reviews in model_written("other_languages.txt") for text in reviews]
    assert (other_languages(pa.array(texts)) != "").mean() > 0.94


def test_short_english_full_of_typos_and_brands_is_kept():
    [texts] = model_written("short_english.txt")
    assert (other_languages(pa.array(texts)) == "").mean() > 0.9


def test_a_language_is_named_where_the_detector_knows_it():
    names = {
        "La cafetière fuit par le dessous et le service client ne répond jamais.": "French",
        "這個電池不耐用，我們覺得質量很差": "Chinese",
        "ma 3ajabni abadan": UNKNOWN,
        "The lid broke.": "",
        None: "",
    }
    assert other_languages(pa.array(list(names))).tolist() == list(names.values())


@pytest.mark.parametrize("odd", ["\x00", "\x1b", "\x7f", "\x85", "\ufdd0", "\uffff", "\U0010ffff"])
def test_control_characters_do_not_stop_the_detector(odd):
    text = f"Das Gerät ist nach zwei Wochen {odd} kaputt gegangen."
    assert other_languages(pa.array([text])).tolist() == ["German"]


FRENCH = "La cafetière fuit par le dessous et le service client ne répond jamais."
GERMAN = "Das Gerät ist nach zwei Wochen kaputt gegangen."


@pytest.mark.parametrize(("foreign", "said"), [([FRENCH] * 4, "in French"), ([FRENCH, GERMAN] * 2, "not in English")])
def test_a_file_mostly_in_other_languages_is_refused(foreign, said):
    with pytest.raises(InputError, match=f"4 of 6 reviews are {said}"):
        take_in([*foreign, "It leaks.", "Good coffee."], load_settings(), Progress(False))


def test_the_notes_say_what_was_left_out():
    progress = Progress(False)
    take_in([FRENCH, "It leaks.", "Good coffee.", "No comment"], load_settings(), progress)
    assert "Left out non-answers: 1 piece(s) of 1 review(s), such as 'No comment'." in progress.notes


def test_foreign_reviews_that_recur_are_no_boilerplate():
    with pytest.raises(InputError, match="9 of 9 reviews"):
        take_in([f"El sonido es muy bueno, {n} estrellas." for n in range(9)], load_settings(), Progress(False))
