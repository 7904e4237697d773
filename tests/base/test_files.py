import unicodedata

import pytest

from bonesmith.base import files
from bonesmith.base.findings import Misuse, Refused
from bonesmith.base.limits import Limit
from bonesmith.base.names import listed, suggest

TEXT = '{"待机": "é"}\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    data = TEXT.replace("\n", newline).encode(encoding)
    (tmp_path / "a").write_bytes(data)
    assert files.read_text(tmp_path / "a") == TEXT
    assert files.is_plain_utf8(data) == (encoding == "utf-8")


def test_a_legacy_code_page_is_refused_with_its_line():
    with pytest.raises(Refused) as raised:
        files.decode_text("{\n'é'}".encode("cp1252"), "a")
    assert [(each.code, each.line) for each in raised.value.findings] == [("TEXT_ENCODING", 2)]


@pytest.mark.parametrize("name", ["rigg.json", ".", "rig.json/inside", "a\0b"])
def test_a_path_that_is_no_file_is_misuse(tmp_path, name):
    (tmp_path / "rig.json").touch()
    with pytest.raises(Misuse) as raised:
        files.read_text(tmp_path / name)
    assert raised.value.findings[0].code == "PATH_MISSING"
    assert ("did you mean" in raised.value.findings[0].fix) == (name == "rigg.json")


def test_a_file_that_the_system_refuses(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(Refused, match="FILE_UNREADABLE"):
        files.read_text(tmp_path / "loop")


def test_size_is_checked_against_the_limit(tmp_path):
    (tmp_path / "a").write_bytes(b"12345")
    assert files.read_bytes(tmp_path / "a", Limit("bytes", 5)) == b"12345"
    with pytest.raises(Refused, match="LIMIT_EXCEEDED: bytes: 5 is over the limit of 4"):
        files.read_bytes(tmp_path / "a", Limit("bytes", 4))


def test_locate_accepts_backslashes_and_either_normal_form(tmp_path):
    on_disk = tmp_path / "头" / unicodedata.normalize("NFD", "é.png")
    on_disk.parent.mkdir()
    on_disk.touch()
    assert files.locate(tmp_path, "头\\\xe9.png").samefile(on_disk)
    assert [files.locate(tmp_path, name) for name in ("头/e.png", "\0", "x" * 999)] == [None] * 3


def test_suggestions():
    assert suggest("Lft-arm", ["left-arm", "leg"], "bone") == 'did you mean "left-arm"?'
    assert suggest("bnoe1500", [f"bone{i}" for i in range(2000)], "bone") == 'did you mean "bone1500"?'
    assert suggest("zzz", ["a", "b"], "bone") == 'use one of "a", "b"'
    assert "different Unicode forms" in suggest("e\u0301", ["\xe9"], "bone")
    assert listed(list("abcdefghij")).endswith('"h" and 2 more')
