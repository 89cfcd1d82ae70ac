import pytest

from toplabel_torch.resources.wordnet import TABLES, all_senses, lemma, senses


@pytest.mark.parametrize(
    ("word", "pos", "base"),
    [
        ("Batteries", "n", "battery"),
        ("mice", "n", "mouse"),
        ("rooms", "n", "room"),
        ("boss", "n", "boss"),
        ("broke", "v", "break"),
        ("charging", "v", "charge"),
        ("louder", "a", "loud"),
        ("Zzyzxes", "n", "zzyzxes"),
    ],
)
def test_a_lemma_is_the_dictionary_form(word, pos, base):
    assert lemma(word, pos) == base


def test_rat_and_mouse_meet_at_rodent():
    rat, mouse = senses("rats", "n")[0], senses("mouse", "n")[0]
    shared = next(sense for sense in rat.ancestors if sense in mouse.ancestors)
    assert (shared.lemmas[0], rat.ancestors[shared]) == ("rodent", 1)


def test_an_unknown_word_has_no_senses():
    assert senses("zzyzx") == senses("") == ()


@pytest.mark.parametrize(("pos", "count"), [("n", 82_115), ("v", 13_767), ("a", 18_156), ("r", 3_621)])
def test_there_are_as_many_senses_as_wordnet_reports(pos, count):
    assert len(set(all_senses(pos))) == count


def test_a_sense_is_as_wordnet_gives_it():
    car = senses("car", "n")[0]
    assert (car.offset, car.lemmas, car.depth) == (2958343, ("car", "auto", "automobile", "machine", "motorcar"), 10)
    assert car.gloss.startswith("a motor vehicle with four wheels")
    assert car.gloss.endswith('"he needs a car to get to work"')


def test_a_lemma_has_spaces_and_no_mark_of_position():
    assert senses("ice cream", "n")[0].lemmas[0] == "ice cream"
    assert senses("galore", "a")[0].lemmas == ("galore",)


@pytest.mark.parametrize(
    ("word", "pos", "relation", "other"),
    [
        ("car", "n", "hypernyms", "motor vehicle"),
        ("Paris", "n", "hypernyms", "national capital"),
        ("Paris", "n", "instance_hypernyms", "national capital"),
        ("car", "n", "hyponyms", "ambulance"),
        ("national capital", "n", "hyponyms", "Paris"),
        ("car", "n", "meronyms", "air bag"),
        ("forest", "n", "meronyms", "tree"),
        ("bread", "n", "meronyms", "flour"),
        ("good", "a", "antonyms", "bad"),
        ("snore", "v", "entailments", "sleep"),
        ("kill", "v", "causes", "die"),
        ("breathe", "v", "verb_groups", "respire"),
        ("loud", "a", "similar_tos", "deafening"),
        ("loud", "a", "derivations", "loudness"),
        ("dental", "a", "derivations", "tooth"),
    ],
)
def test_each_relation_leads_to_its_textbook_example(word, pos, relation, other):
    assert any(other in related.lemmas for related in getattr(senses(word, pos)[0], relation))


def test_the_licence_lies_beside_the_tables():
    assert "Copyright 2006 by Princeton University" in (TABLES / "LICENSE").read_text()
