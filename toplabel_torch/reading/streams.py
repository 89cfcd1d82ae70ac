"""A file as a stream of UTF-8 blocks, whatever its compression, encoding and line ends."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import chardet
import pyarrow as pa

from toplabel_torch.errors import InputError
from toplabel_torch.reading.limits import MAX_LINE_BYTES, check_expansion

BLOCK_BYTES = 1 << 20
GZIP_MAGIC = b"\x1f\x8b"
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
# With every code page on offer, a lone "ï" or "½" in English text reads as Baltic or Latin-9.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac-roman", "cp1251", "cp932", "gb18030", "cp949"),
)


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the source's name before the cause of any fault in reading it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{source}: the gzip data is damaged or cut short") from None
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from None


def read_text(path: str | Path) -> str:
    """The whole file, gunzipped and decoded, with "\\n" line ends and no byte-order mark."""
    with naming(path):
        return whole_text(Path(path))


def whole_text(path: Path) -> str:
    return b"".join(text_blocks(path)).decode()


def seekable(path: Path) -> Path | io.BytesIO:
    return io.BytesIO(b"".join(byte_blocks(path))) if path.suffix.lower() == ".gz" else path


def byte_blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        if not file.peek(2).startswith(GZIP_MAGIC):
            yield from iter(lambda: file.read(BLOCK_BYTES), b"")
            return
        with gzip.GzipFile(fileobj=file) as unpacked:
            while block := unpacked.read(BLOCK_BYTES):
                check_expansion(file.tell(), unpacked.tell())
                yield block


def text_blocks(path: Path) -> Iterator[bytes]:
    """UTF-8 with "\\n" line ends, in blocks that end on whole characters."""
    split_pair = False
    for block in _as_utf8(byte_blocks(path)):
        block = block.removeprefix(b"\n") if split_pair else block
        split_pair = block.endswith(b"\r")
        yield block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block
    yield b""  # so that an empty file has a first block too


def line_blocks(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes in blocks that each end with a line end."""
    rest = b""
    for block in blocks:
        end = block.rfind(b"\n") + 1
        if end:
            yield rest + block[:end]
            rest = b""
        rest += block[end:]
        if len(rest) > MAX_LINE_BYTES:
            raise InputError(f"a line is longer than the limit of {MAX_LINE_BYTES >> 20} MB")
    if rest:
        yield rest + b"\n"


def _as_utf8(blocks: Iterator[bytes]) -> Iterator[bytes]:
    # Plain ASCII says nothing of the encoding, and the first accent may come a gigabyte in.
    for block in blocks:
        if not block.isascii() or b"\0" in block:
            break
        yield block
    else:
        return
    encoding = chardet.detect(block, max_bytes=BLOCK_BYTES, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise InputError("it holds binary data, not text")
    try:
        if encoding.startswith("utf-8"):
            yield from _checked(chain([block.removeprefix(codecs.BOM_UTF8)], blocks))
        else:
            yield from map(str.encode, codecs.iterdecode(chain([block], blocks), encoding))
    except (UnicodeError, pa.ArrowInvalid):
        raise InputError(f"it is not valid {encoding} throughout; save it again as UTF-8") from None


def _checked(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """UTF-8 needs only a check, and Arrow makes it many times faster than decoding would."""
    block = next(blocks)
    for following in chain(blocks, [b""]):
        end_of_character = following[:3].removesuffix(following[:3].lstrip(_CONTINUATION_BYTES))
        block += end_of_character
        pa.scalar(block).cast(pa.string())
        yield block
        block = following[len(end_of_character) :]
