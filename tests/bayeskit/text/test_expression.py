import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeskit.text.expression import ExpressionError, Query, read_query, write_query
from support.messages import missing

STATES = {
    **dict.fromkeys(["AS", "AH", "M", "NA", "notice", "Heavy_Rain"], ("0", "1")),
    "Smoker": ("yes", "no"),
    "Topic": ("Science", "History", "Film"),
    "Rainfall": ("<5", "5-15", ">=15"),
    "Flow": ("Low", "High"),
    "Risk": ("Low", "High"),
    "Gene": ("RR", "Rr", "rr"),
}


@pytest.mark.parametrize(
    "text",
    [
        "P(AS | AH=1, M=1)",
        "Pr(AS | M, AH)",
        "P(AS | AH ∧ M)",
        "p(as|ah and m)",
        "P(AS given AH & M = true)",
        r"$P(AS \mid AH \land M)$",
        r"\Pr\left(\text{AS} \,\middle|\, \text{AH}=1 \wedge M=T\right)",
        "Prob[AS | +ah, +m].",
        "P(AS | (AH ^ M))",
        "P(AS | AH == 1; M is True)",
        "P(AS | AH, and M != 0)",
        "P(AS | ¬¬AH,\n  M, M=1)",
    ],
)
def test_spellings_of_one_query_agree(text):
    assert read_query(text, STATES) == Query({"AS": ()}, {"AH": (1,), "M": (1,)})


@pytest.mark.parametrize(
    "term",
    [
        "¬M",
        "~M",
        "not M",
        "NOT(M)",
        "!M",
        "-m",
        "M=0",
        "M=false",
        "M = F",
        "M≠1",
        "M'",
        "M^c",
        "\\neg M",
        "\\bar{M}",
        "¬(M=1)",
    ],
)
def test_spellings_of_false_agree(term):
    assert read_query(f"P(AS | {term})", STATES).evidence == {"M": 0}


@pytest.mark.parametrize(
    ("term", "event"),
    [
        ("Smoker", {"Smoker": (0,)}),
        ("Smoker=0", {"Smoker": (1,)}),
        ("topic=history", {"Topic": (1,)}),
        ("History", {"Topic": (1,)}),
        ("not Film", {"Topic": (0, 1)}),
        ("Topic=Science or Topic=History", {"Topic": (0, 1)}),
        ("Rainfall=>=15", {"Rainfall": (2,)}),
        ("Rainfall = 5-15", {"Rainfall": (1,)}),
        ("Gene=Rr", {"Gene": (1,)}),
        ("notice, NA", {"notice": (1,), "NA": (1,)}),
        ("heavy rain", {"Heavy_Rain": (1,)}),
    ],
)
def test_named_states_are_found(term, event):
    assert read_query(f"P(AS | {term})", STATES).given == event


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("P(Smokr)", ["Smokr", "Smoker?"]),
        ("P(Topic=Histry)", ["Histry", "History?"]),
        ("P(AS | Topic)", ["Topic"]),
        ("P(AS | High)", ["High", "Flow", "Risk"]),
        ("P(Gene=rR)", ["rR", "Gene"]),
        ("P(AS | M | AH)", ["|"]),
        ("P(AS | AS)", ["AS", "|"]),
        ("P(AS | M, ¬M)", ["M"]),
        ("P(AS | M or AH)", ["M or AH"]),
        ("P(AS | M) or P(M | AS)", ["P(AS | M) or P(M | AS)"]),
        ("P( | M)", ["P( | M)"]),
        ("AS given M", ["AS given M", "P(X | Y=value, Z=value)"]),
        ("P(AS | M", ["P(AS | M", "P(X | Y=value, Z=value)"]),
        ("P(" + "M," * 60_000 + ")", ["100,000"]),
    ],
    ids=lambda text: str(text)[:30],
)
def test_an_error_names_its_cause(text, facts):
    with pytest.raises(ExpressionError) as caught:
        read_query(text, STATES)
    assert not missing(str(caught.value), *facts)


def test_evidence_that_leaves_several_states_is_not_passed_off_as_one():
    with pytest.raises(ExpressionError, match="one state"):
        _ = read_query("P(AS | not Film)", STATES).evidence


@given(st.permutations(list(STATES)), st.data())
def test_a_written_query_reads_back(names, data):
    def some(name, least):
        size = len(STATES[name])
        indices = st.sets(st.integers(0, size - 1), min_size=least, max_size=size - 1)
        return tuple(sorted(data.draw(indices)))

    query = Query({n: some(n, 0) for n in names[:2]}, {n: some(n, 1) for n in names[2:5]})
    assert read_query(write_query(query, STATES), STATES) == query


PIECES = [*STATES, *"P()[]{}|,=¬~!+-'^ \n\\", "not ", " or ", " and ", "1", "Low", r"\mid", "≠"]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_a_query_or_a_message(text):
    for attempt in (text, f"P({text})"):
        with suppress(ExpressionError):
            assert read_query(attempt, STATES).variables


def test_reading_a_query_needs_no_numpy():
    code = "import sys, bayesgrade.questions.query; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
