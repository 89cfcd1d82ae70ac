"""Files or Python objects in, one table out."""

from toplabel_torch.reading.columns import Columns
from toplabel_torch.reading.lexicons import read_lexicon
from toplabel_torch.reading.reviews import Reviews, read_reviews
from toplabel_torch.reading.sources import ReviewSource, has_columns
from toplabel_torch.reading.streams import read_text
from toplabel_torch.reading.tables import read_table

__all__ = [
    "Columns",
    "ReviewSource",
    "Reviews",
    "has_columns",
    "read_lexicon",
    "read_reviews",
    "read_table",
    "read_text",
]
