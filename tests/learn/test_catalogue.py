import re

from bonesmith.learn.catalogue import catalogue, declared_codes
from support.docs import assert_current
from support.needs import REPOSITORY

PAGE = """# Findings

Every command reports a problem as a finding. `bonesmith guide CODE` prints a code's entry; this page is
generated from the same declarations.

| Field | Meaning |
|---|---|
| `code` | One of the codes below |
| `severity` | `fail` makes the exit code 1, or 2 for a wrong invocation or a missing path. `warn` and `note` do not |
| `message` | What is wrong, naming the bone, key or field |
| `file`, `pointer`, `line` | Where it was written: a JSON Pointer, and a line counted from 1 |
| `found`, `required` | The value that is there, and what it must be |
| `fix` | What to change |

A field that does not apply is `null`.

## Assertions

[The gate](gate.md) runs these.

| Code | Kind | Meaning |
|---|---|---|
{assertions}
## Other codes

| Code | Meaning |
|---|---|
{others}"""  # noqa: E501


def test_the_page_of_findings_is_current():
    topics = [(each, each.reason.replace("|", "\\|")) for each in catalogue()]
    assertions = "".join(f"| `{each.code}` | {each.kind} | {text} |\n" for each, text in topics if each.kind)
    others = "".join(f"| `{each.code}` | {text} |\n" for each, text in topics if not each.kind)
    assert_current("findings.md", PAGE.format(assertions=assertions, others=others))


def test_each_code_is_declared_once_and_each_assertion_is_a_rule():
    assert sorted(code.name for code in declared_codes()) == sorted(topic.code for topic in catalogue())
    assert all(bool(topic.profiles) == bool(re.match(r"A\d\d_", topic.code)) for topic in catalogue())


def test_no_code_is_declared_outside_a_codes_module():
    sources = (path for path in (REPOSITORY / "src").rglob("*.py") if path.name != "codes.py")
    assert [path.name for path in sources if " = Code(" in path.read_text(encoding="utf-8")] == []


def test_every_code_is_named_in_some_test():
    tests = (path.read_text(encoding="utf-8") for path in (REPOSITORY / "tests").rglob("test_*.py"))
    words = set(re.findall(r"\w+", "\n".join(tests)))
    assert [code.name for code in declared_codes() if code.name not in words] == []
