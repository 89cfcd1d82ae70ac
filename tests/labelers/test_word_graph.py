import random
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from toplabel_torch.english.words import Word, read
from toplabel_torch.labelers.barawi.keyphrase import keyphrase, keyphrase_scores, path_score, text_rank
from toplabel_torch.labelers.barawi.pathgraph import mean_weight, pathgraph
from toplabel_torch.labelers.barawi.paths import SENTENCES, Path, is_valid, related_sentences, valid_paths
from toplabel_torch.labelers.barawi.word_graph import END, START, WordGraph
from toplabel_torch.records import Sentence, Topic
from toplabel_torch.settings import load_settings

PAPER = [
    "It was easy to set up and use.",
    "Easy manual and set up.",
    "It was a super easy setup.",
    "The D-Link DP-300U was very easy to set up.",
]
both_methods = pytest.mark.parametrize("method", [pathgraph, keyphrase])


def keys(text):
    return tuple(tuple(token.split("/")) for token in text.split())


def graph_of(*texts):
    return WordGraph([Word.of(*key) for key in keys(text)] for text in texts)


def papers_graph():
    """With the paper's tag for "set", which is ambiguous in the second sentence."""
    return WordGraph([word._replace(tag="VB") if word.norm == "set" else word for word in read(text)] for text in PAPER)


def nodes_of(graph, text):
    return [index for index, node in enumerate(graph.nodes) if node.key[0] == text]


def topic_of(texts, words=("easy",)):
    sentences = tuple(Sentence(100 + at, text) for at, text in enumerate(texts))
    words = dict.fromkeys(words, 0.1)
    return Topic(0, sentences, sentiment="positive", words=words, coherence=0.0, relevant=(), covering=())


def test_the_papers_four_sentences_give_its_graph():
    graph = papers_graph()
    assert (len(graph.nodes), len(graph.edges)) == (24, 29)


def test_edge_weights_count_words_that_are_not_adjacent():
    graph = papers_graph()
    [easy], [to], [set_], [up] = (nodes_of(graph, text) for text in ("easy", "to", "set", "up"))
    assert graph.weight(easy, to) == pytest.approx((4 + 2) / (1 + 1) / (4 * 2))
    assert graph.weight(set_, up) == pytest.approx((3 + 3) / (1 + 1 + 1) / (3 * 3))
    assert graph.weight(START, easy) == pytest.approx((4 + 4) / (1 / 3 + 1 + 1 / 5 + 1 / 6) / (4 * 4))


def test_the_reverse_order_adds_nothing_to_an_edge():
    graph = graph_of("lid/NN pot/NN", "pot/NN lid/NN")
    assert graph.weight(*nodes_of(graph, "lid"), *nodes_of(graph, "pot")) == pytest.approx((2 + 2) / 1 / (2 * 2))


def test_an_ambiguous_word_goes_by_context_and_then_by_frequency():
    graph = graph_of("red/JJ lid/NN blue/JJ lid/NN", "blue/JJ lid/NN fits/VBZ", "old/JJ lid/NN broke/VBD", "lid/VB")
    assert [[*graph.nodes[node].places] for node in nodes_of(graph, "lid")] == [[0], [0, 1, 2], [3]]


def test_paths_are_those_that_a_full_search_finds():
    graph = papers_graph()
    expected = {}
    for route in nx.all_simple_paths(nx.DiGraph([*graph.edges]), START, END):
        texts = [graph.nodes[node].key[0] for node in route[1:-1]]
        if len(texts) - texts.count(".") >= 8 and "was" in texts and "up" in texts:
            expected[tuple(route)] = sum(graph.weight(*edge) for edge in pairwise(route))
    found = valid_paths(graph, ["up"])
    assert len(found) > 5
    assert {path.nodes: path.weight for path in found} == pytest.approx(expected)


def test_a_lone_sentence_weighs_two_an_edge():
    [path] = valid_paths(WordGraph([read(PAPER[0])]), ["easy"])
    assert mean_weight(path) == pytest.approx(2 * 10 / 9)


@pytest.mark.parametrize(
    ("ending", "valid"),
    [
        ("is/VBZ good/JJ", True),
        ("is/VBZ (/( good/JJ )/)", True),
        ("is/VBZ ./.", False),
        ("being/VBG good/JJ", False),
        ("is/VBZ bad/JJ", False),
        ("is/VBZ (/( good/JJ", False),
        ("is/VBZ )/) good/JJ (/(", False),
        ('is/VBZ "/" good/JJ', False),
    ],
)
def test_a_path_needs_eight_words_a_verb_a_topic_word_and_balance(ending, valid):
    assert is_valid(Path((), keys(f"the/DT lid/NN of/IN the/DT big/JJ pot/NN {ending}"), 1.0), ["good"]) == valid


def test_keyphrase_scores_solve_the_textrank_equations():
    sentences = [keys("red/JJ lid/NN on/IN pot/NN"), keys("red/JJ lid/NN"), keys("pot/NN hot/JJ")]
    links = np.array([[0, 2, 1, 0], [2, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
    red, lid, pot, _ = np.linalg.solve(np.eye(4) - 0.85 * links / links.sum(0), np.full(4, 0.15))
    expected = {keys("red/JJ lid/NN"): (red + lid) / 3, keys("pot/NN"): pot / 2}
    assert keyphrase_scores(sentences) == pytest.approx(expected, abs=1e-4)
    assert text_rank([keys("it/PRP is/VBZ")]) == {}


def test_a_path_is_credited_with_whole_keyphrases_only():
    scores = {keys("red/JJ lid/NN"): 1.5, keys("lid/NN"): 0.5, keys("pot/NN"): 9.0}
    assert path_score(Path((), keys("red/JJ lid/NN fits/VBZ teapot/NN"), 6.0), scores) == pytest.approx(6 / (4 * 3))
    assert path_score(Path((), keys("it/PRP fits/VBZ"), 6.0), scores) == pytest.approx(6 / 2)


def test_a_large_cluster_loses_its_copies_and_its_strays():
    texts = ["Our waiter sang opera.", *(f"The lid leaks after {days} days." for days in range(200))]
    chosen = [sentence.text for sentence in related_sentences(topic_of(texts + [text.upper() for text in texts]))]
    assert len({*chosen}) == SENTENCES
    assert {*chosen} <= {*texts[1:]}


@both_methods
def test_every_word_of_a_label_comes_from_its_sources(method):
    pick = random.Random(0).choice
    slots = [
        "The|This",
        "lid|big pot|steel pan",
        "is|was|isn't",
        "easy|very hard",
        "to clean|to use",
        "at home.|by hand!",
    ]
    topic = topic_of([" ".join(pick(slot.split("|")) for slot in slots) for _ in range(30)])
    [labels] = method([topic], load_settings())
    assert [labels] == method([topic], load_settings())
    assert len({label.text for label in labels}) == 5
    for label in labels:
        sourced = {word.text for source in label.sources for word in read(topic.sentences[source - 100].text)}
        assert label.kind == "fused"
        assert {word.text for word in read(label.text)} <= sourced


@both_methods
def test_copies_give_their_sentence_as_written(method):
    text = "The D-Link (model 3) is not very easy to set up."
    [[label]] = method([topic_of([text] * 200)], load_settings())
    assert (label.text, label.sources) == (text, (100,))


@both_methods
@pytest.mark.parametrize(
    "texts",
    [
        [],
        ["!!!"],
        ["It is easy."],
        [
            " ".join(random.Random(seed).sample(["easy", "big", "lid", "pot", "of", "the"] * 2, 10))
            for seed in range(60)
        ],
        [" and ".join(["the lid is easy"] * 300)],
    ],
    ids=["none", "marks", "short", "verbless", "run-on"],
)
def test_with_no_valid_path_a_sentence_is_quoted(method, texts):
    [labels] = method([topic_of(texts)], load_settings())
    assert [(label.text, label.kind) for label in labels[:1]] == [(text, "quoted") for text in texts[:1]]
