import re

import numpy as np
import pytest

from toplabel_torch.english import tokens as tokeniser
from toplabel_torch.english.tagger import TAGS, is_known, tag_tokens, usual_tag
from toplabel_torch.english.tokens import Tokens, norms

EXAMPLES = {
    "Works great.": r"VBZ (JJ|RB) \.",
    "Love this pan!": r"VBP? DT NN \.",
    "The lid leaks": "DT NN VBZ",
    "Great hotel rooms": "JJ NN NNS",
    "The lid cracked": "DT NN VBD",
    "The lid was cracked": "DT NN VBD VBN",
    "Easy to clean": "JJ TO VB",
    "DO NOT BUY": "VBP? RB VB",
    "app keeps crashing": "NN VBZ VBG",
    "battery drains fast": "NN VBZ RB",
    "the room keys": "DT NN NNS",
    "Doors rattle": "NNS VBP",
    "remote control design": "JJ NN NN",
    "It's my wife's and she can't use it": r"PRP VBZ PRP\$ NN POS CC PRP MD RB VB PRP",
    "We never went to London": "PRP RB VBD TO NN",
    "The florbles were snarfing glumpily": "DT NNS VBD VBG RB",
}


def tags_of(*texts: str) -> list[str]:
    return [TAGS[tag] for tag in tag_tokens(Tokens.of([norms(text) for text in texts]))]


@pytest.mark.parametrize(("text", "pattern"), EXAMPLES.items())
def test_fragments_and_sentences_are_tagged(text, pattern):
    assert re.fullmatch(pattern, " ".join(tags_of(text)))


def test_marks_have_fixed_tags():
    assert tags_of('. ! ? , ; : - ... ( ) " $ 😀 *') == [*'...,::::()"$', "SYM", "SYM"]


@pytest.mark.parametrize("chunk", [7, 1 << 20])
def test_a_text_has_the_same_tags_alone_and_in_bulk(chunk, monkeypatch):
    monkeypatch.setattr(tokeniser, "CHUNK_TOKENS", chunk)
    texts = ["", *EXAMPLES, "", "to", "works", "the", "works"] * 100
    assert tags_of(*texts) == [tag for text in texts for tag in tags_of(text)]


def test_unused_words_change_nothing():
    words = [*map(str, range(1000)), "the", "lid", "leaks"]
    tags = tag_tokens(Tokens(words, np.arange(1000, 1003, dtype=np.int32), np.array([0, 3])))
    assert [TAGS[tag] for tag in tags] == tags_of("the lid leaks")


@pytest.mark.parametrize("texts", [[], [[]], [[], []]])
def test_no_tokens_give_no_tags(texts):
    tags = tag_tokens(Tokens.of(texts))
    assert (tags.shape, tags.dtype) == ((0,), np.uint8)


def test_usual_tag_needs_no_context():
    expected = {"room": "NN", "great": "JJ", "broke": "VBD", "to": "TO", "!": ".", "🦔": "SYM", "glumpily": "RB"}
    assert {word: usual_tag(word) for word in expected} == expected


def test_names_and_typos_are_not_known():
    assert all(map(is_known, ["the", "i", "not", "battery", "leaks", "app"]))
    assert not any(map(is_known, ["london", "hilton", "teh", "definately", "recieved", "xqzt", "!", ""]))
