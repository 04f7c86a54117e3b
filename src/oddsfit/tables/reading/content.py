"""From a path or standard input to content that a parser can take."""

import codecs
import gzip
import io
import sys
import zlib
from difflib import get_close_matches
from itertools import filterfalse, islice
from pathlib import Path
from typing import BinaryIO

from oddsfit.core.errors import InputError
from oddsfit.core.files import expanded
from oddsfit.tables.reading import limits

# A plain file stays on disk for Polars to read. Anything else is held in memory.
Content = Path | bytes

GZIP_START = b"\x1f\x8b"
# A zip archive (xlsx, ods), and Microsoft's older container (xls).
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Small enough to stay in cache.
_BLOCK = 1 << 16


def load(path: str, name: str) -> Content:
    """The content at a path, or of standard input for "-", with gzip unpacked."""
    file = expanded(path)
    content: Content = file
    try:
        if path == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError('"-" reads a table from standard input, but nothing is piped in.')
            content = _drain(sys.stdin.buffer, name, limits.MAX_UNPACKED)
        elif not file.is_file():
            with reader(content) as pipe:
                content = _drain(pipe, name, limits.MAX_UNPACKED)
        if first_bytes(content, 2) == GZIP_START:
            with reader(content) as packed, gzip.open(packed) as stream:
                content = _drain(stream, name, size(content))
    except FileNotFoundError:
        raise InputError(f"There is no file {name}.{_nearest_file(file)}") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder. Name a file in it.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name} is a damaged or incomplete gzip file. Fetch it again.") from None
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}.") from None
    return content


def reader(content: Content) -> BinaryIO:
    """The content as an open file."""
    return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")


def size(content: Content) -> int:
    """The content's length in bytes."""
    return len(content) if isinstance(content, bytes) else content.stat().st_size


def first_bytes(content: Content, count: int) -> bytes:
    """The start of the content."""
    with reader(content) as stream:
        return stream.read(count)


def as_utf8(content: Content, name: str, encoding: str | None) -> tuple[Content, tuple[str, ...]]:
    """Text in UTF-8, which is all that Polars parses, and a note if its encoding was a guess."""
    if encoding is None and _is_utf8(content):
        return content, ()
    data = first_bytes(content, -1)
    chosen = encoding or _guess_encoding(data)
    if chosen is None:
        raise InputError(
            f"{name} is not CSV, xlsx or Parquet. If it is text, name its encoding with --encoding."
        )
    try:
        text = data.decode(chosen).encode()
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name}, line {line} is not {chosen} text. Name the file's encoding with --encoding."
        ) from None
    if encoding or chosen.startswith("utf"):
        return text, ()
    return text, (f"The text was read as {chosen}. If names look wrong, use --encoding.",)


def find_encoding(data: bytes, name: str) -> tuple[str | None, tuple[str, ...]]:
    """The encoding of some whole lines, if it is not UTF-8, and the note that goes with it."""
    return (None, ()) if _is_utf8(data) else (_guess_encoding(data), as_utf8(data, name, None)[1])


def _is_utf8(content: Content) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    with reader(content) as stream:
        # UTF-16 and binary files have zero bytes from the start.
        if b"\0" in stream.readline(100):
            return False
        stream.seek(0)
        try:
            while block := stream.read(_BLOCK):
                decoder.decode(block[:4] if block.isascii() else block)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError:
            return False
    return True


def _guess_encoding(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    if b"\0" in data[:100]:
        best = from_bytes(data[:_BLOCK], cp_isolation=["utf_16", "utf_16_le"]).best()
    else:
        # The guess is made for prose. A table's figures drown its few words, so they are left
        # out and the words repeated. Among all encodings it goes astray on small files.
        lines = islice(filterfalse(bytes.isascii, io.BytesIO(data)), 200)
        words = b"".join(dict.fromkeys(line.translate(None, b"0123456789.") for line in lines))
        best = from_bytes(words * 20, cp_isolation=["cp1252", "gb18030"], threshold=10).best()
    return best.encoding if best else None


def _drain(stream: BinaryIO | gzip.GzipFile, name: str, packed: int) -> bytes:
    drained = io.BytesIO()
    while block := stream.read(_BLOCK):
        drained.write(block)
        limits.check_unpacked(name, drained.tell(), packed)
    return drained.getvalue()


def _nearest_file(path: Path) -> str:
    try:
        nearest = get_close_matches(path.name, [f.name for f in path.parent.iterdir()], 1, 0.75)
    except OSError:
        return ""
    return f" Did you mean {path.with_name(nearest[0])}?" if nearest else ""
