import math

import pytest

from bonesmith.base import limits
from bonesmith.base.findings import Place, Refused
from support.docs import assert_current

PAGE = """# Limits

Input past a limit is refused with `LIMIT_EXCEEDED` before memory is allocated for it. The finding gives
the amount and the limit. This page is generated from `src/bonesmith/base/limits.py`.

| What | At most |
|---|---:|
"""


def test_the_page_of_limits_is_current():
    stated = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    rows = [f"| {limit.what[0].upper()}{limit.what[1:]} | {limit.most:,} |\n" for limit in stated]
    assert_current("limits.md", PAGE + "".join(rows))


@pytest.mark.parametrize("amount", [10.2, math.inf, math.nan, pytest.param(10**400, id="huge")])
def test_any_amount_over_a_limit_is_a_finding(amount):
    limit = limits.Limit("things", 10)
    limit.check(10, Place(), "")
    with pytest.raises(Refused, match=r"things: (11|the amount) is over the limit of 10"):
        limit.check(amount, Place(), "")
