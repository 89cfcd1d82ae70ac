import numpy as np
import pytest

from toplabel_torch.entailment import AlignmentFeatures, PaperFeatures, lexical_features
from toplabel_torch.entailment.overlap import common_subsequence, edit_distance, lesk_overlap, shared_runs
from toplabel_torch.entailment.terms import analyse
from toplabel_torch.errors import InputError


def named(features, premise, hypothesis):
    return dict(zip(features.names, features.score([(premise, hypothesis)])[0], strict=True))


def test_the_paper_has_18_features():
    assert len(set(PaperFeatures.names)) == 18


def test_overlap_is_a_share_of_the_hypothesis():
    forward = named(PaperFeatures(), "remote control design", "remote controls")
    backward = named(PaperFeatures(), "remote controls", "remote control design")
    assert forward["word_overlap"] == forward["phrase_match_2"] == forward["lesk"] == 1
    assert (backward["word_overlap"], backward["phrase_match_2"]) == pytest.approx((2 / 3, 1 / 2))


def test_sequence_measures_match_their_textbook_values():
    assert edit_distance("kitten", "sitting") == 3
    assert common_subsequence("abcbdab", "bdcaba") == 4
    assert lesk_overlap(shared_runs("abcxde", "abcyde")) == 3**2 + 2**2


@pytest.mark.parametrize(
    ("relation", "premise", "hypothesis"),
    [
        ("synonyms", "car", "automobile"),
        ("antonyms", "hot", "cold"),
        ("hypernyms", "mice", "rodent"),
        ("hyponyms", "rodent", "mouse"),
        ("meronyms", "bicycle", "pedal"),
        ("verb_relations", "they snore", "they sleep"),
        ("paraphrases", "decision", "decide"),
    ],
)
def test_wordnet_relations_cover_the_hypothesis(relation, premise, hypothesis):
    assert named(PaperFeatures(), premise, hypothesis)[relation] == 1


def test_lesk_takes_the_sense_from_the_context():
    assert "financial" in analyse("bank deposits money").terms[0].sense.gloss
    assert "water" in analyse("river bank").terms[1].sense.gloss


def test_verbocean_leads_from_the_stronger_verb(tmp_path):
    (path := tmp_path / "verbocean.txt").write_text("# comment\nadore [stronger-than] tolerate :: 11.2\n")
    features = PaperFeatures(verbocean=path)
    assert named(features, "we adored it", "we tolerate it")["verb_relations"] == 1
    assert named(features, "we tolerate it", "we adored it")["verb_relations"] == 0


@pytest.mark.parametrize("table", ["rip off\tscam\n", "[X] ||| rip off ||| scam ||| p=1\n", "0.5\nrip off\nscam\n"])
def test_a_paraphrase_table_is_read_in_each_layout(tmp_path, table):
    (path := tmp_path / "table.txt").write_text(table)
    assert named(PaperFeatures(paraphrases=path), "a rip off", "a scam")["paraphrases"] == 1


@pytest.mark.parametrize("setting", ["verbocean", "paraphrases"])
def test_a_file_of_another_kind_is_refused(tmp_path, setting):
    (path := tmp_path / "notes.txt").write_text("some notes\n")
    with pytest.raises(InputError, match="it has no"):
        PaperFeatures(**{setting: path})


def test_near_synonyms_align_better_than_strangers():
    near, far = (named(AlignmentFeatures(), "awful food", text)["aligned"] for text in ("terrible meal", "blue seat"))
    assert near > far + 0.2


def test_any_text_gives_finite_features():
    texts = ["", "?!", "the", "很好", "42", "word " * 5000]
    for features in lexical_features():
        assert np.isfinite(features.score([(first, second) for first in texts for second in texts])).all()
