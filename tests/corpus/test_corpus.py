import pandas as pd

from toplabel_torch.corpus.corpus import prepare
from toplabel_torch.corpus.vocabulary import Vocabulary
from toplabel_torch.reading import Columns, read_reviews


def corpus_of(*texts):
    return prepare(read_reviews(texts).table)


def encoded(corpus, lexicon=None, max_words=100):
    vocabulary = Vocabulary.of(corpus.tokens, corpus.usable, lexicon or {}, 1, max_words)
    documents = vocabulary.encode(corpus.tokens, corpus.usable)
    return [[vocabulary.words[w] for w in part] for part in documents.words.split(documents.lengths.tolist())]


def test_blank_rows_and_copies_shift_nothing_and_are_not_modelled():
    padding = "it is what it is, and that was all there was to it for both of us"
    first, copy = f"Sharp blade. Dull handle, {padding}.", f"sharp blade, dull handle {padding}"
    corpus = corpus_of("", first, None, copy, "The handle broke.")
    assert corpus.rows.tolist() == [1, 1, 3, 4]
    assert corpus.first_sentences.tolist() == [0, 0, 2, 2, 3, 4]
    assert encoded(corpus) == [["sharp", "blade"], ["dull", "handle"], [], ["handle", "broke"]]


def test_forms_share_their_commonest_spelling_unless_the_lexicon_tells_them_apart():
    corpus = corpus_of("Times, times and time.", "Timely.")
    assert encoded(corpus, {"timely": 1.0}) == [["times"] * 3, ["timely"]]


def test_a_capped_vocabulary_keeps_the_commonest_words():
    assert encoded(corpus_of("Lid, cup, cup."), max_words=1) == [["cup", "cup"]]


def test_a_title_is_a_first_sentence_unless_it_repeats_the_text():
    table = pd.DataFrame({"text": ["It leaks badly.", "It is very quiet."], "head": ["Avoid", "It is very…"]})
    corpus = prepare(read_reviews(table, Columns(title="head")).table)
    assert corpus.texts.to_pylist() == ["Avoid", "It leaks badly.", "It is very quiet."]


def test_entities_in_a_product_name_are_read_as_their_characters():
    table = pd.DataFrame({"text": ["It works."] * 3, "product": ["Pots &amp; Pans", None, "Pots & Pans"]})
    groups = prepare(read_reviews(table).table).reviews["group"]
    assert groups.fillna("none").tolist() == ["Pots & Pans", "none", "Pots & Pans"]
