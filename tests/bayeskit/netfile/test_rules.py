import pytest

from bayeskit.netfile import NetworkError, read_network
from support.messages import missing

PARENTS = """
A, B, C
probability: 0.5

Level, Other
states: Low, Medium, High
probabilities: 0.2 0.3 0.5

Dice
states: 1, 2, 3
probabilities: 1/3, 1/3, 1/3
"""


def node(block, name="X"):
    return read_network(f"{PARENTS}\n{block}", "x.txt").nodes[name]


@pytest.mark.parametrize(
    ("parents", "rule", "chances"),
    [
        ("A, B", "A or B", [0, 1, 1, 1]),
        ("A, B", "not a and B", [0, 1, 0, 0]),
        ("A, B", "¬(A ∧ B)", [1, 1, 1, 0]),
        ("A, B", "A xor B", [0, 1, 1, 0]),
        ("A, B", "A = B", [1, 0, 0, 1]),
        ("A, B", "A = T and B = 0", [0, 0, 1, 0]),
        ("A", "A", [0, 1]),
        ("A, B, C", "A or B and not C", [0, 0, 1, 0, 1, 1, 1, 1]),
        ("A, B, C", "count() = 1", [0, 1, 1, 0, 1, 0, 0, 0]),
        ("A, B, C", "count(A, B, not C) >= 2", [0, 0, 1, 0, 1, 0, 1, 1]),
        ("A, B", "any()", [0, 1, 1, 1]),
        ("A, B", "all()", [0, 0, 0, 1]),
        ("A, B", "noisy-OR(A: 30%, B: 1/2, leak: 0.1)", [0.1, 0.55, 0.37, 0.685]),
        ("A, B, C", "0.3 * A + 0.5 * B + 0.2 * C", [0, 0.2, 0.5, 0.7, 0.3, 0.5, 0.8, 1]),
        ("A, B", "average(A: 3, B: 1)", [0, 0.25, 0.75, 1]),
        ("A, B", "min(1, (A + B) * 0.6)", [0, 0.6, 0.6, 1]),
        ("Level", "Level >= Medium", [0, 1, 1]),
        ("Level", "Level not in (Low, high)", [0, 1, 0]),
        ("Level, Other", "Level > Other", [0, 0, 0, 1, 0, 0, 1, 1, 0]),
        ("Level, Other", "count(High) / 2", [0, 0, 0.5, 0, 0, 0.5, 0.5, 0.5, 1]),
        ("Dice", "Dice / 4", [0.25, 0.5, 0.75]),
        ("Dice", "Dice > 1.5", [0, 1, 1]),
        ("A, B", "\n  if A: 0.9\n  if B: true\n  otherwise: 0", [0, 1, 0.9, 0.9]),
        ("A", "\n  if A: 0.9\n  if not A: 0.2", [0.2, 0.9]),
    ],
)
def test_a_rule_gives_its_table_exactly(parents, rule, chances):
    assert list(node(f"X\nparents: {parents}\nrule: {rule}").table[1::2]) == chances


def test_a_case_may_give_a_state_a_row_or_a_parent_s_state():
    rule = "if A and Level = Low: (0.5, 1/4, 25%)\nif A: Level\nelse: high"
    table = node(f"X\nstates: High, Medium, Low\nparents: A, Level\nrule:\n{rule}").table
    assert table == (1, 0, 0) * 3 + (0.5, 0.25, 0.25, 0, 1, 0, 1, 0, 0)


def test_a_utility_may_be_a_rule():
    utility = node("X\nkind: utility\nparents: A, Level\nrule: $100 * A - 20 * (Level = High)")
    assert (utility.states, utility.table) == ((), (0, 0, -20, 100, 100, 80))


@pytest.mark.parametrize(
    ("rule", "facts"),
    [
        ("A or Levl = Low", ["'Levl'", "Level?"]),
        (
            "Level = Hihg",
            ["'Hihg'", "Low, Medium, High", "High?"],
        ),
        ("A and Level", ["Level = Low"]),
        ("A and 0.5", ["condition"]),
        ("if A: 0.5", ["A=0, Level=Low", "otherwise:"]),
        ("0.5\nif A: 0.1", [15]),
        ("0.5 * A\n+ 0.1", [15]),
        ("0.7 + 0.7 * A", ["A=1, Level=Low", 1.4]),
        ("noisy_or(A: 30)", [30]),
        ("1 / A", ["zero", "A=0"]),
        ("1e300 * 1e300 * 1e300", ["overflows"]),
        ("(0.2, 0.3, 0.5)", [2, 3]),
        ("(A", ["')'"]),
        ("__import__('os').getcwd()", ["'__import__'"]),
        ("(" * 200 + "A" + ")" * 200, [30]),
        ("A or " * 1500 + "A", [2000]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_rule_is_refused_with_its_cause(rule, facts):
    with pytest.raises(NetworkError) as caught:
        node(f"X\nparents: A, Level\nrule: {rule}")
    assert not missing(caught.value.cause, *facts)
    assert caught.value.line in (15, 16)


def test_a_rule_with_too_many_rows_is_refused_before_it_is_worked_out():
    names = ", ".join(f"P{at}" for at in range(60))
    with pytest.raises(NetworkError, match="too large"):
        read_network(f"{names}\nprobability: 0.5\nX\nparents: {names}\nrule: any()")


def test_a_reused_table_pairs_parents_by_position():
    text = (
        "Y\nparents: C, B\ntable: same as X\nX\nstates: On, Off\nparents: A, B\nrule: A / 2 + B / 4"
    )
    reused = node(text, "Y")
    assert (reused.states, reused.parents) == (("On", "Off"), ("C", "B"))
    assert reused.table[::2] == (0, 0.25, 0.5, 0.75)


FOAL = """
fragment Foal(Sire, Dam) -> Horse
  Horse
  states: aA, AA
  parents: Sire, Dam
  rule:
    if count(aA) = 2: 2/3
    if count(aA) = 1: 1/2
    otherwise: 0
end

fragment Twins(Sire, Dam) -> First, Second
  First = Foal(Sire, Dam)
  Second = foal(dam, sire)
  Stable
  parents: First, Second
  rule: First = Second
end

Ann, Brian
states: aA, AA
probability: 0.01
"""


def test_a_fragment_is_copied_with_its_inputs_and_outputs_renamed():
    nodes = read_network(FOAL + "Eric = Foal(Dot, Cy)\nCy, Dot = Twins(Ann, Brian)").nodes
    assert {name: each.parents for name, each in nodes.items() if each.parents} == {
        "Eric": ("Dot", "Cy"),
        "Cy": ("Ann", "Brian"),
        "Dot": ("Brian", "Ann"),
        "Cy_Stable": ("Cy", "Dot"),
    }
    assert nodes["Eric"].table == (2 / 3, 1 / 3, 0.5, 0.5, 0.5, 0.5, 0, 1)


def test_repeating_feeds_each_step_s_outputs_to_the_next():
    nodes = read_network(FOAL + "repeat Foal(Ann, Brian) for 1 to 300").nodes
    assert len(nodes) == 302
    assert nodes["Horse_1"].parents == ("Ann", "Brian")
    assert nodes["Horse_300"].parents == ("Horse_299", "Brian")


@pytest.mark.parametrize(
    ("line", "facts"),
    [
        ("Cy = Fole(Ann, Brian)", ["'Fole'", "Foal?"]),
        ("Cy = Foal(Anne, Brian)", ["'Anne'", "Ann?"]),
        ("Cy = Foal(Ann)", ["Sire, Dam"]),
        ("Cy = Twins(Ann, Brian)", ["First, Second"]),
        ("repeat Foal(Ann, Brian) for 1 to 999999999", ["100,000"]),
        ("fragment Loop(X) -> Y", ["'end'"]),
        ("fragment Loop(X) -> Y\nY = Loop(X)\nend", ["'Loop'"]),
    ],
)
def test_a_bad_use_of_a_fragment_is_refused_at_its_line(line, facts):
    with pytest.raises(NetworkError) as caught:
        read_network(FOAL + line)
    assert not missing(caught.value.cause, *facts)
    assert caught.value.line in (23, 24)
