import bz2
import gzip
from collections import Counter
from hashlib import shake_256

import pytest

from isokat.base.errors import InputError, LimitError
from isokat.base.files import MAX_LINE_LENGTH, open_text, read_lines, write_atomically
from isokat.base.integers import parse_integer
from isokat.base.randomness import Stream
from isokat.base.tables import Table


def test_a_stream_is_shake_over_its_labels():
    prefix = (2).to_bytes(8, "little") + b"ab" + (1).to_bytes(8, "little") + b"7"
    stream = Stream("ab", 7)
    for draw in range(2):
        assert stream.take(9) == shake_256(prefix + draw.to_bytes(8, "little")).digest(9)


def test_a_stream_covers_its_range_evenly():
    stream = Stream("even")
    counts = Counter(stream.between(-5, 5) for _ in range(11000))
    assert sorted(counts) == list(range(-5, 6))
    assert all(880 < n < 1120 for n in counts.values())


@pytest.mark.parametrize("value", [True, 1.0, None, "", "0x", "1_0", "1e3", "٣", "9e", [1]])
def test_what_is_not_an_integer_is_refused(value):
    with pytest.raises(InputError, match="A must be"):
        parse_integer(value, "A")


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, pack):
    path = tmp_path / "saved"
    path.write_bytes(pack("a = é\r\nb\n".encode(encoding)))
    with open_text(path) as text:
        assert list(read_lines(text)) == [(1, "a = é"), (2, "b")]
        text.seek(0)
        assert text.read(1) == "a"


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
def test_a_file_past_the_limit_is_refused(tmp_path, pack):
    path = tmp_path / "large"
    path.write_bytes(pack(bytes(2**20 + 1)))
    with pytest.raises(LimitError, match="limit of 1 MiB"), open_text(path, 2**20):
        pass


def test_a_line_past_the_limit_is_refused(tmp_path):
    path = tmp_path / "long"
    path.write_text("a\n" + "b" * (MAX_LINE_LENGTH + 1))
    with pytest.raises(LimitError, match="line 2"), open_text(path) as text:
        list(read_lines(text))


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), write_atomically(path) as file:
        file.write("new")
        raise KeyboardInterrupt
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("file", "old")]


def test_a_table_keeps_text_as_text_in_html():
    html = Table("<t>", ["<h>"], [["<c>"]], ["<n>"])._repr_html_()
    assert all(f"&lt;{tag}&gt;" in html and f"<{tag}>" not in html for tag in "thcn")
