import pyarrow as pa

from toplabel_torch.english.lexicon import default_lexicon
from toplabel_torch.english.stopwords import NEGATORS, STOP_WORDS, is_content
from toplabel_torch.english.tokens import tokenize


def test_both_sources_and_emoji_have_the_right_sign():
    lexicon = default_lexicon()
    assert all(lexicon[word] > 0 for word in ["great", "love", "handy", "👍", "😀"])
    assert all(lexicon[word] < 0 for word in ["awful", "broke", "expensive", "👎", "😞"])
    assert all(0 < abs(polarity) <= 1 for polarity in lexicon.values())


def test_negators_and_plain_nouns_have_no_polarity():
    assert not default_lexicon().keys() & (NEGATORS | {"lobby", "chicken", "amazon"})


def test_every_entry_is_spelled_as_the_tokenizer_spells_it():
    entries = sorted(default_lexicon())
    assert tokenize(pa.array(entries)).words == entries


def test_only_function_words_are_stop_words():
    assert {"not", "never", "without"} <= NEGATORS <= STOP_WORDS
    assert all(map(is_content, ["well", "back", "top", "fire", "system", "thin", "empty", "full", "mp3"]))
    assert not any(map(is_content, ["the", "'s", "x", "42", "!", "👍"]))
