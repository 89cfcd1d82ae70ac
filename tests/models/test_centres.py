from types import SimpleNamespace

import numpy as np

import toplabel_torch as tl
from toplabel_torch.models.opinions.centres import find_centres


def complaints(*groups):
    """Each group has an axis of its own, a size, a share of clear clauses, and their strength in context."""
    axes = np.repeat(np.arange(len(groups)), [size for size, _, _ in groups])
    clear = np.concatenate([np.arange(size) < share * size for size, share, _ in groups])
    in_context = -np.array([strength for _, _, strength in groups], float)[axes]
    vectors = np.eye(len(groups), dtype=np.float32)[axes]
    evidence = SimpleNamespace(praise=-3.0 * clear, opinion=3.0 * clear, vectors=vectors.__getitem__)
    clauses = SimpleNamespace(
        sides=np.ones_like(axes), evidence=evidence, polarity=SimpleNamespace(in_context=in_context)
    )
    centres, supported = find_centres(clauses, np.arange(len(axes)), tl.load_settings())
    return {
        int(centre.argmax()): (bool(real), round(float(centre.max()), 2))
        for centre, real in zip(centres[1], supported[len(centres[1]) :], strict=True)
    }


def test_a_few_clear_clauses_make_a_topic_only_if_their_reviews_back_them():
    assert complaints((200, 0.25, 4), (40, 0.25, 1)) == {0: (True, 1.0)}


def test_where_most_complaints_are_noise_it_keeps_a_shorter_centre_of_its_own():
    assert complaints((25, 0.9, 1), (75, 0.25, 1)) == {0: (True, 1.0), 1: (False, 0.75)}
