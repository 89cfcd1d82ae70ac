"""What a judge says of some texts, and the layout of the networks' outputs."""

from typing import NamedTuple

from torch import Tensor
from torch.nn.functional import normalize

SUBJECT_WIDTH = 128
SIDES, GENERAL, VECTOR = slice(0, 3), 3, slice(4, 4 + SUBJECT_WIDTH)
SCALE, BIAS = 12.0, -6.0  # From a cosine to the log odds that a text is about a subject.


class Judgement(NamedTuple):
    sides: Tensor  # (texts, 3): the log probabilities of praise, of a complaint and of neither
    general: Tensor  # (texts,): the log odds that an opinion is an overall verdict, such as "Great product"
    vectors: Tensor  # (texts, width), at unit length: near the vector of the name of the text's subject

    @classmethod
    def of(cls, outputs: Tensor) -> "Judgement":
        return cls(outputs[:, SIDES].log_softmax(1), outputs[:, GENERAL], normalize(outputs[:, VECTOR]))
