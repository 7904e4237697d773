import json

from hypothesis import given
from hypothesis import strategies as st

from bonesmith.formats.spec.write import encode_spec

NAMES = st.sampled_from(["keys", "uvs", "skins", "t", 'a"]}', "头"])
SCALARS = st.none() | st.booleans() | st.floats(-1e9, 1e9) | NAMES


def containers(inner):
    table = st.dictionaries(NAMES.filter(lambda name: name != "keys"), inner, max_size=3)
    track = st.fixed_dictionaries({"bone": NAMES, "keys": st.lists(table, max_size=3)})
    return table | st.lists(table | track, max_size=3) | st.lists(SCALARS, max_size=40)


@given(st.dictionaries(NAMES, st.recursive(SCALARS, containers, max_leaves=12), min_size=1))
def test_the_text_holds_the_same_data(spec):
    assert json.loads(encode_spec(spec)) == spec


def test_a_track_is_a_heading_and_one_key_a_line():
    keys = [{"t": 0.0, "v": [1.0]}, {"t": 0.5, "v": [-0.0]}]
    assert encode_spec({"tracks": [{"bone": "arm", "keys": keys}]}).decode().splitlines()[2:-2] == [
        '    {"bone": "arm", "keys": [',
        '      {"t": 0, "v": [1]},',
        '      {"t": 0.5, "v": [0]}',
        "    ]}",
    ]


def test_a_long_array_breaks_between_triangles():
    lines = encode_spec({"triangles": list(range(300))}).decode().splitlines()[2:-2]
    assert len(lines) > 1
    assert all(len(line) <= 120 and len(line.rstrip(",").split(",")) % 3 == 0 for line in lines)
