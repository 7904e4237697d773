import json
import shutil
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bonesmith.base.findings import Refused
from bonesmith.formats.spine.binary.floats import shortest
from bonesmith.formats.spine.binary.read import read_binary
from bonesmith.formats.spine.binary.write import write_binary
from bonesmith.formats.spine.locating import find_atlas
from bonesmith.formats.spine.timelines import float32
from support.binary import binary_4_2, small, write_twins
from support.needs import each_shared, shared_data
from support.oracle import ask, assert_close

SMALL = write_binary(small())


def refusal(data):
    with pytest.raises(Refused) as caught:
        read_binary(data, "a.skel")
    (finding,) = caught.value.findings
    assert finding.file == "a.skel"
    return finding


@pytest.mark.parametrize("name", each_shared("spine/4.[23]/*/*.skel"))
def test_a_real_file_plays_the_same_as_our_json_of_it(name, tmp_path):
    path = shared_data(name)
    (tmp_path / "read.json").write_text(json.dumps(read_binary(path.read_bytes(), name)))
    shutil.copy(find_atlas(path), tmp_path / "read.atlas")
    assert_close(ask("compare", path, tmp_path / "read.json", fps=3))


@pytest.mark.parametrize("name", each_shared("spine/4.2/*/*.json"))
def test_the_4_2_layout_is_the_official_readers(name, tmp_path):
    path = shared_data(name)
    atlas = find_atlas(path).read_text(encoding="utf-8")
    _, binary = write_twins(tmp_path, json.loads(path.read_bytes()), atlas, binary_4_2)
    (tmp_path / "twin.json").write_text(json.dumps(read_binary(binary.read_bytes(), name)))
    for candidate in (binary, tmp_path / "twin.json"):
        worst = ask("compare", path, candidate, fps=2)
        assert worst["color"]["value"] <= 0.5 / 255
        assert_close(worst | {"color": {"value": 0}})


def test_it_reads_like_the_editors_json():
    path = shared_data("spine/4.3/spineboy/spineboy-pro.skel")
    ours, editors = read_binary(path.read_bytes(), ""), json.loads(path.with_suffix(".json").read_bytes())
    assert (ours["slots"], ours["events"]) == (editors["slots"], editors["events"])
    for bone, twin in zip(ours["bones"], editors["bones"], strict=True):
        # The editor's JSON is rounded to hundredths, and leaves out whether a bone is shown.
        kept = {
            key: value for key, value in bone.items() if key in twin or value != pytest.approx(0, abs=0.01)
        }
        assert {"visible": False} | twin == pytest.approx({"visible": False} | kept, abs=0.01)
    assert ours["skeleton"]["images"] == editors["skeleton"]["images"]


@given(st.floats(width=32, allow_nan=False, allow_infinity=False))
def test_a_short_decimal_names_the_same_float(stored):
    assert struct.pack("f", shortest(stored)) == struct.pack("f", stored + 0.0)


@pytest.mark.parametrize("typed", [0.1, 12.3, -1234.567, 0.33333334, 1e-9, 16777216, 3e38])
def test_a_number_reads_as_it_was_typed(typed):
    assert repr(shortest(float32(typed))) == repr(typed)


def test_plain_utf8_is_read_as_well_as_surrogate_pairs():
    data = write_binary(small(events={"four": {}})).replace(b"four", "🦴".encode())
    assert read_binary(data, "")["events"] == {"🦴": {}}


def test_a_file_without_nonessential_data():
    header = bytes(8) + b"\x074.3.13" + struct.pack(">5f", 0, 0, 0, 0, 100) + b"\0"
    root = b"\x05root" + struct.pack(">7fBfB", 90, 0, 0, 1, 1, 0, 0, 3, 5, 0)
    assert read_binary(header + b"\0\x01" + root + bytes(6), "") == {
        "skeleton": {"spine": "4.3.13"},
        "bones": [{"name": "root", "rotation": 90, "inherit": "noScale", "length": 5}],
    }


@pytest.mark.parametrize(
    ("head", "label", "advice"),
    [
        (b"\x1c" + b"h" * 27, "3.8.99", "as JSON"),
        (b"\x1c" + b"h" * 27, "3.6.53", "open the project in Spine 4.3"),
        (b"\0", "3.8.55", "as JSON"),
        (b"12345678", "4.0.64", "as JSON"),
        (b"12345678", "4.1.24", "as JSON"),
        (b"12345678", "4.4.01-beta", "for version 4.3"),
        (b"12345678", "5.0.0", "for version 4.3"),
    ],
)
def test_another_version_is_named(head, label, advice):
    finding = refusal(head + bytes([len(label) + 1]) + label.encode() + bytes(40))
    assert (finding.code, finding.found, finding.required) == ("BINARY_VERSION", label, "4.2 or 4.3")
    assert (label in finding.message, advice in finding.fix) == (True, True)


def test_a_real_3_8_file_is_named():
    assert refusal(shared_data("spine/3.8/spineboy/spineboy-pro.skel").read_bytes()).found == "3.8.55"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "ends before"),
        (b'{\n"skeleton": {}}', "JSON text"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "no Spine version label"),
    ],
)
def test_another_kind_of_file(data, words):
    finding = refusal(data)
    assert (finding.code, words in finding.message) == ("BINARY_CORRUPT", True)


@pytest.mark.parametrize(
    ("old", "new", "skip", "pointer", "words"),
    [
        (struct.pack(">f", 12.3), b"\x7f\xc0\0\0", 0, "/bones/1/x", "NaN"),
        (b"\x02\x05root", b"\xff\xff\xff\xff\x07\x05root", 0, "/bones", "2,147,483,647 items cannot fit"),
        (b"\x02\x05root", b"\xff" * 5 + b"\x05root", 0, "/bones", "past 32 bits"),
        (b"\x04arm\0", b"\x04arm\x01", 4, "/bones/1/parent", "bone index 1 is out of range"),
        (b"\x04arm", b"\x04a\xffm", 1, "/bones/1/name", "not UTF-8"),
        (b"\x04arm", b"\x05root", 0, "/bones/1", '"root" is there twice'),
        (b"\2\2\3\0", b"\2\2\4\0", 2, "/skins/0/attachments/hand/quad/triangles", "vertex 4 of 4"),
    ],
)
def test_damage_is_found_at_its_byte(old, new, skip, pointer, words):
    assert SMALL.count(old) == 1
    finding = refusal(SMALL.replace(old, new))
    assert (finding.code, finding.pointer) == ("BINARY_CORRUPT", pointer)
    assert finding.message.startswith(f"at byte {SMALL.index(old) + skip} of ")
    assert words in finding.message


def test_padding_is_allowed_but_unread_data_is_not():
    assert read_binary(SMALL + bytes(7), "") == small()
    assert "3 more bytes follow" in refusal(SMALL + b"abc").message


def test_a_small_file_cannot_stand_for_huge_data():
    keys = [{"name": "n" * 100_000}] * 2_000
    data = write_binary(small(animations={"a": {"slots": {"hand": {"attachment": keys}}}}))
    assert refusal(data).code == "LIMIT_EXCEEDED"
