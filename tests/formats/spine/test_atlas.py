import pytest

from bonesmith.formats.spine.atlas import Page, Region, parse_atlas
from support.needs import each_shared, shared_data

CURRENT = "a.png\n\tsize: 64, 32\n\tpma: true\n\tscale: 0.5\n"
CURRENT += "arm\n\tbounds: 1, 2, 8, 4\n\toffsets: 1, 3, 12, 10\n\trotate: 90\n"
OLD = "\na.png\nsize: 64,32\nformat: RGBA8888\n"
OLD += "arm\n  rotate: true\n  xy: 1, 2\n  size: 8, 4\n  orig: 12, 10\n  offset: 1, 3\n  index: -1\n"


@pytest.mark.parametrize(
    ("text", "page"), [(CURRENT, Page("a.png", 1, 64, 32, True)), (OLD, Page("a.png", 2, 64, 32))]
)
def test_both_layouts(text, page):
    atlas = parse_atlas(text, "a")
    assert (atlas.pages, atlas.findings) == ([page], [])
    assert atlas.regions == [Region("arm", 0, 5, 1, 2, 8, 4, 1, 3, 12, 10, 90)]
    assert atlas.regions[0].packed_size == (4, 8)


def test_a_header_and_fields_of_the_users_own_are_skipped():
    atlas = parse_atlas("version: 2\n" + CURRENT.replace("\trotate", "\tsplit: 1, 1, 1, 1\n\trotate"), "a")
    assert (atlas.findings, [region.degrees for region in atlas.regions]) == ([], [90])


def test_a_colon_in_a_name_is_one_finding_and_harms_no_other_region():
    atlas = parse_atlas(CURRENT + "arm:l\nbounds: 20, 0, 5, 5\noffsets: 0, 0, 5, 5\n", "a")
    assert [(region.name, region.x) for region in atlas.regions] == [("arm", 1), ("arm:l", 20)]
    (finding,) = atlas.findings
    assert (finding.line, '"arm:l" has a colon' in finding.message) == (9, True)


def test_a_colon_in_a_pages_name_harms_only_the_first_line():
    assert [each.line for each in parse_atlas("C:/" + CURRENT, "a").findings] == [1]
    assert parse_atlas("\nC:/" + CURRENT, "a").findings == []


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("1, 2, 8, 4", "1, 2, 8", 6),
        ("1, 2, 8, 4", "1; 2; 8; 4", 6),
        ("8, 4", "-8, 4", 6),
        ("true", "yes", 3),
        ("90", "45", 8),
        ("scale: 0.5", "filter: Linear", 4),
        ("rotate: 90", "bounds: 0, 0, 1, 1", 8),
    ],
)
def test_a_bad_field_is_reported_on_its_line(old, new, line):
    assert [each.line for each in parse_atlas(CURRENT.replace(old, new), "a").findings] == [line]


@pytest.mark.parametrize("name", each_shared("spine/**/*.atlas"))
def test_real_atlases_have_no_findings(name):
    atlas = parse_atlas(shared_data(name).read_text(encoding="utf-8"), name)
    assert (atlas.findings, bool(atlas.regions)) == ([], True)
