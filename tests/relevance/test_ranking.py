import math

import numpy as np
import pytest
import torch

from toplabel_torch.jst.documents import Documents
from toplabel_torch.relevance import equations, ranking
from toplabel_torch.relevance.ranking import SentenceRanker

RNG = np.random.default_rng(0)
WORDS, TOPICS = 30, 4
PHI = RNG.dirichlet([0.5] * WORDS, TOPICS).T
LISTS = [RNG.integers(WORDS, size=n).tolist() for n in (0, *RNG.integers(0, 9, 60))]
SAMPLE = [RNG.integers(TOPICS, size=len(words)).tolist() for words in LISTS]
ASPECT, OPINION = np.arange(WORDS) % 3 == 0, np.arange(WORDS) % 3 == 1


def documents_of(lists):
    return Documents.from_lengths(torch.tensor([w for d in lists for w in d]), torch.tensor([*map(len, lists)]))


@pytest.fixture(params=[2**22, 28], ids=["whole", "chunked"])
def ranker(request, monkeypatch):
    monkeypatch.setitem(ranking.CHUNK_CELLS, "cpu", request.param)
    phi = torch.tensor(PHI, dtype=torch.float32).contiguous()
    return SentenceRanker(documents_of(LISTS), phi, documents_of(SAMPLE).words.short())


def relevance(s, k, per_word):
    if not LISTS[s]:
        return 0
    weights = [(z, PHI[w, z]) for w, z in zip(LISTS[s], SAMPLE[s], strict=True)]
    given = sum(weight for z, weight in weights if z == k) / sum(weight for _, weight in weights)
    probability = sum(math.prod(PHI[w, z] for w in LISTS[s]) for z in range(TOPICS))
    return given * probability ** (1 / len(LISTS[s]) if per_word else 1)


def coverage(words, k):
    top = set(np.argsort(-PHI[:, k])[:15])
    aspect, opinion = (sum(PHI[w, k] for w in words if w in top and kind[w]) for kind in (ASPECT, OPINION))
    return 2 * aspect * opinion / (aspect + opinion) if aspect + opinion else 0


@pytest.mark.parametrize("per_word", [False, True])
def test_most_relevant_follows_eq_2(ranker, per_word):
    best = ranker.most_relevant(100, per_word)
    for k in range(TOPICS):
        expected = {s: math.log(r) for s in range(len(LISTS)) if (r := relevance(s, k, per_word))}
        assert dict(best.of(k)) == pytest.approx(expected, abs=1e-4)
        assert best.of(k)[0][0] == max(expected, key=expected.get)


@pytest.mark.parametrize("literal", [True, False])
def test_best_labels_follow_eq_5(ranker, literal):
    allowed = np.arange(len(LISTS)) % 5 != 1
    best = ranker.best_labels(3, *map(torch.from_numpy, (ASPECT, OPINION, allowed)), literal)
    for k in range(TOPICS):
        rel = np.array([relevance(s, k, not literal) for s in range(len(LISTS))]) * allowed
        cov = np.array([coverage(words if literal else set(words), k) for words in LISTS]) * allowed
        scores = 0.4 * rel / rel.sum() + 0.6 * cov if literal else 0.4 * rel / rel.max() + 0.6 * cov / cov.max()
        assert [score for _, score in best.of(k)] == pytest.approx(sorted(scores, reverse=True)[:3], rel=1e-4)
        assert scores[best.of(k)[0][0]] == pytest.approx(scores.max())


def test_long_sentence_keeps_its_exact_probability_and_an_empty_one_has_none():
    log_phi = torch.full((1000, 20), 1 / 1000).log()
    found = equations.log_sentence_probability(documents_of([[7] * 40, []]), log_phi)
    assert found.tolist() == pytest.approx([math.log(20) - 40 * math.log(1000), -math.inf])


def test_a_mixed_sentence_is_still_relevant_under_a_hard_lexicon():
    ranker = SentenceRanker(documents_of([[0, 1], []]), torch.eye(2), torch.tensor([0, 1], dtype=torch.int16))
    assert [s for s, _ in ranker.most_relevant(5).of(0)] == [0]


def test_without_a_sample_tokens_are_shared_by_their_posterior():
    phi, sentence = torch.tensor([[0.6, 0.2], [0.4, 0.8]]), documents_of([[0]])
    assert equations.topic_given_sentence(sentence, phi)[0].tolist() == pytest.approx([0.9, 0.1])
    shares = torch.tensor([[0.25, 0.75]])
    assert equations.topic_given_sentence(sentence, phi, shares=shares)[0].tolist() == pytest.approx([0.75, 0.25])
