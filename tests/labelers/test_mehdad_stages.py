import networkx as nx
import pytest

from toplabel_torch.english.words import Word, read
from toplabel_torch.labelers.mehdad.candidates import candidates
from toplabel_torch.labelers.mehdad.generalising import common_parent, generalise, inflect
from toplabel_torch.labelers.mehdad.merging import merge, merge_all
from toplabel_torch.labelers.mehdad.passages import Phrase, cut, passage
from toplabel_torch.labelers.mehdad.pruning import prune, survivors
from toplabel_torch.labelers.mehdad.related import related_pairs


def phrase(tagged, source=0):
    """From "loud/JJ fan". A word with no tag is a noun."""
    parts = (token.partition("/") for token in tagged.split())
    return Phrase(tuple(Word.of(text, tag or "NN") for text, _, tag in parts), (source,))


def texts(phrases):
    return {each.text for each in phrases}


def test_candidates_have_content_at_both_ends_and_cross_no_mark():
    found = candidates([passage(read("The lid of the pot, sadly"))])
    assert set(found) == {("lid",), ("pot",), ("lid", "of", "the", "pot"), ("sad",)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [("It doesn't work", "not work"), ("It is not very loud", "not very loud"), ("No, loud", "loud")],
)
def test_a_phrase_reaches_back_to_its_negator(text, expected):
    source = passage(read(text))
    assert cut(source, len(source.words) - 1, len(source.words)).text == expected


def test_figure_2_keeps_animals_laugh_and_animals_play():
    specific = ["rats giggle", "Horse laugh", "Mice chuckle"]
    graph = nx.DiGraph([("animals laugh", text) for text in specific])
    graph.add_edges_from([("rats giggle", "Mice chuckle"), ("Mice chuckle", "rats giggle")])
    graph.add_node("Animals play")
    assert survivors(graph) == {"animals laugh", "Animals play"}


def test_a_chain_keeps_its_root():
    assert survivors(nx.DiGraph(["ab", "bc"])) == {"a"}


def test_of_equivalent_phrases_the_one_that_entails_more_stays():
    assert survivors(nx.DiGraph(["ab", "ba", "ac"])) == {"a"}


def test_a_cycle_keeps_its_best_extracted_phrase():
    graph = nx.DiGraph(["ab", "bc", "ca"])
    graph.nodes["b"]["score"] = 1.0
    assert survivors(graph) == {"b"}


def test_only_related_phrases_that_agree_on_negation_are_compared():
    pool = [phrase(text) for text in ("rat", "rodent", "invoice", "no/DT rat")]
    assert related_pairs(pool) == [("rat", "rodent")]


def test_the_specific_phrase_survives():
    pool = [phrase("fan"), phrase("loud/JJ fan")]
    [kept] = prune([pool], lambda pairs: [hypothesis in premise for premise, hypothesis in pairs])
    assert texts(kept) == {"loud fan"}


def test_near_words_become_their_inflected_parent():
    [general] = generalise([phrase("rats/NNS giggled/VBD", 1), phrase("mice/NNS chuckled/VBD", 2)])
    assert (general.text, general.sources) == ("rodents laughed", (1, 2))


def test_rat_and_horse_need_a_wider_setting():
    rat, horse = phrase("rat horse").words
    assert common_parent(rat, horse) is None
    assert common_parent(rat, horse, max_edges=6) == "placental"


@pytest.mark.parametrize("pair", ["love hate", "Monday Friday", "paris london", "loud/JJ noisy/JJ", "size shape"])
def test_antonyms_names_adjectives_and_vacuous_parents_are_not_generalised(pair):
    assert common_parent(*phrase(pair).words) is None


def test_negated_phrases_neither_generalise_nor_merge():
    pool = [phrase("no/DT rats/NNS"), phrase("mice/NNS"), phrase("rats/NNS bite/VBP")]
    assert "no rats" in texts(merge_all(generalise(pool)))


def test_an_irregular_word_gets_no_regular_form():
    assert [inflect(*pair) for pair in [("stop", "VBD"), ("city", "NNS"), ("run", "VBD")]] == [
        "stopped",
        "cities",
        None,
    ]


@pytest.mark.parametrize(
    ("left", "right", "merged"),
    [
        ("challenging/JJ situation", "challenging/JJ problem", "challenging situation and problem"),
        ("wet/JJ Mars/NNP", "warm/JJ Mars/NNP", "wet and warm Mars"),
        ("interesting/JJ story", "story continues/VBZ", "interesting story continues"),
        ("LHC/NNP shutting/VBG down/RP", "details/NNS about/IN LHC/NNP", "details about LHC shutting down"),
        (
            "technology grow/VBP fast/RB",
            "media/NNS grow/VBP exponentially/RB",
            "technology and media grow exponentially and fast",
        ),
    ],
)
def test_table_2(left, right, merged):
    both = merge(phrase(left, 1), phrase(right, 2))
    assert (both.text, both.sources) == (merged, (1, 2))


def test_a_shared_word_must_share_its_part_of_speech():
    assert merge(phrase("book/VB flights/NNS"), phrase("book cover")) is None


def test_only_like_parts_are_conjoined():
    assert merge(phrase("piece of/IN junk"), phrase("pure/JJ junk")) is None


def test_phrases_that_share_more_merge_first():
    pool = [
        phrase("remote/JJ holiday cottage rental"),
        phrase("remote/JJ control design"),
        phrase("remote/JJ control price"),
    ]
    assert texts(merge_all(pool)) == {"remote control design and price", "remote holiday cottage rental"}
