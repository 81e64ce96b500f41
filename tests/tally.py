"""A pytest plugin that counts the cases each statement meets, and prints them as a table.

Mark a test with ``@pytest.mark.theorems`` and end each case with one of these:

    tally("Lemma 4", ratio)        # an inequality: left side / right side, which steers Hypothesis
    tally("Proposition 1")         # an identity, or anything else without a ratio
    check("Lemma 4", bound)        # assert a Bound and tally its ratio

The table ends every run that selects ``-m theorems``.
"""

from collections import Counter

from hypothesis import currently_in_test_context, target

CASES = Counter()
SEARCHED = {}  # the tightest ratio that Hypothesis reached
BUILT = {}  # the tightest ratio of a case written out in a test


def tally(statement, ratio=None):
    CASES[statement] += 1
    if ratio is None:
        return
    searching = currently_in_test_context()
    tightest = SEARCHED if searching else BUILT
    tightest[statement] = max(float(ratio), tightest.get(statement, 0.0))
    if searching:
        target(float(ratio), label=statement)


def check(statement, bound):
    assert bound.holds, bound
    tally(statement, bound.ratio)


def table():
    """Return the lines of the table."""

    def cell(tightest, statement):
        return f"{tightest[statement]:.4f}" if statement in tightest else "-"

    rows = [("statement", "cases tried", "tightest found", "tightest built")]
    rows += [(s, f"{CASES[s]:,}", cell(SEARCHED, s), cell(BUILT, s)) for s in sorted(CASES)]
    width = max(len(row[0]) for row in rows)
    return [f"{row[0]:<{width}}" + "".join(f"{text:>16}" for text in row[1:]) for row in rows]


def pytest_terminal_summary(terminalreporter, config):
    if CASES and "theorems" in config.getoption("markexpr"):
        terminalreporter.section("statements checked (ratio = left side / right side)")
        for line in table():
            terminalreporter.write_line(line)
