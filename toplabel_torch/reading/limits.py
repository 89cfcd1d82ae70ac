"""Sizes past which input is refused. docs/inputs.md states them."""

from toplabel_torch.errors import InputError

MAX_REVIEW_CHARACTERS = 1_000_000
MAX_LINE_BYTES = 16 << 20
MAX_COLUMNS = 2_000
MAX_EXPANSION = 200
# Small repetitive files pack very well and do no harm.
FREE_EXPANSION_BYTES = 32 << 20


def allowed_bytes(packed_bytes: int) -> int:
    return max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed_bytes)


def check_expansion(packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > allowed_bytes(packed_bytes):
        raise InputError(f"it expands past the limit of {MAX_EXPANSION} times its size")


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"it has {columns:,} columns; the limit is {MAX_COLUMNS:,}")
