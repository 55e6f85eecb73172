import io
from contextlib import redirect_stdout

import pytest

from bayeskit.netfile import read_network
from bayesref.mistakes.factors import BY_POSITION
from bayesref.variable_elimination import inference
from support.edits import replaced
from support.freehand_traces import Freehand
from support.students import MODEL, ROOT, mistakes, scores, visible_text
from support.worked_traces import D, Solver

NAME = "variable_elimination.py"
NETWORK = (ROOT / "assignments/aria/aria.txt").read_text()
QUERIES = {
    "a": (["AH"], ["AB", "AS", "M", "NA", "NH"], {}),
    "b": (["AS"], ["AB", "NA", "NH"], {"AH": 1, "M": 1}),
    "c": (["AS"], ["NA", "NH"], {"AH": 1, "M": 1, "AB": 1}),
    "d": (["AS"], ["NH"], {"AH": 1, "M": 1, "AB": 1, "NA": 1}),
}
STEPS = {"a.steps": 20, "b.steps": 20, "c.steps": 10, "d.steps": 10, "a.runs": 5, "b.runs": 5}
BY_HAND = {"a.steps": 13, "b.steps": 13, "c.steps": 6, "d.steps": 6, "a.runs": 0, "b.runs": 0}


def solved(part, network=NETWORK):
    with redirect_stdout(io.StringIO()) as printed:
        answer = inference(read_network(network, "aria.txt").factors(), *QUERIES[part])
    return answer, printed.getvalue()


def step_marks(result):
    return {id: marks for id, marks in scores(result).items() if id in STEPS}


@pytest.mark.parametrize(
    ("part", "answer"), [("a", 0.073070), ("b", 0.085941), ("c", 0.360667), ("d", 0.338440)]
)
def test_the_four_answers(part, answer):
    assert solved(part)[0].values[1] == pytest.approx(answer, abs=5e-7)


def test_the_holmes_trace_has_every_number_of_the_course_printout(shared):
    holmes = read_network((shared / "problems/holmes.txt").read_text(), "holmes.txt")
    with redirect_stdout(io.StringIO()) as printed:
        inference(holmes.factors(), ["B"], ["R", "E", "A"], {"W": 1, "G": 1})
    theirs, ours = (
        {float(word) for word in text.split() if "." in word}
        for text in ((shared / "problems/printout.txt").read_text(), printed.getvalue())
    )
    assert len(theirs) > 20
    assert theirs <= ours


def test_the_marking_scheme(grade, built):
    assert scores(grade("aria", built("aria") / "solution")) == {
        "network": 36,
        **dict.fromkeys(["restrict", "multiply", "sumout", "normalize", "inference"], 0),
        **{f"{part}.query": 2 for part in QUERIES},
        **STEPS,
    }


@pytest.mark.parametrize("query", ["P(AS=1 | AH=1, M=1)", "Pr(AS | M, AH)", "P(AS | AH ∧ M)"])
def test_queries_are_compared_by_meaning(grade, query):
    assert scores(grade("aria", {"answers.txt": f"b.query: {query}"}))["b.query"] == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_traces_by_hand_are_scaled(grade, encoding):
    files = {f"trace_{part}.txt": solved(part)[1].encode(encoding) for part in QUERIES}
    assert step_marks(grade("aria", files)) == BY_HAND


def test_a_hand_trace_from_the_students_own_network_keeps_its_method_marks(grade):
    own = replaced(NETWORK, "1 0.05", "1 0.5")
    marks = scores(grade("aria", {"aria.txt": own, "trace_b.txt": solved("b", own)[1]}))
    assert marks["network"] == 32
    assert marks["b.steps"] == pytest.approx(13 * 0.8)


def test_a_memorised_trace_counts_as_by_hand(grade):
    traces = {len(QUERIES[part][1]): solved(part)[1] for part in QUERIES}
    source = (
        f"def inference(factors, query, hidden, evidence):\n    print({traces!r}.get(len(hidden)))"
    )
    result = grade("aria", {NAME: source})
    assert step_marks(result) == BY_HAND
    [steps] = [each for each in result.questions if each.id == "a.steps"]
    assert any(note.reveals == "marks" and "13" in note.text for note in steps.verdict.notes)


def test_a_program_in_any_language_is_marked_on_the_same_cases(grade):
    main = MODEL + (
        "import json, sys\n"
        "given = json.load(sys.stdin)\n"
        "given['factor_list'] = [Factor(**f) for f in given['factor_list']]\n"
        "inference(**given)\n"
    )
    result = grade("aria", {"run.sh": "python3 main.prog\r\n", "main.prog": main})
    assert step_marks(result) == STEPS
    assert not any(each.practice.status == "failed" for each in result.questions)


def test_what_students_see_is_the_same_for_right_and_wrong_answers(grade, built):
    right = {path.name: path.read_text() for path in (built("aria") / "solution").iterdir()}
    wrong = right | {"aria.txt": replaced(right["aria.txt"], "0.05", "0.07")}
    results = [grade("aria", files) for files in (right, wrong)]
    assert results[0].score > results[1].score
    # The self-test shows the student's own number back.
    assert visible_text(results[0]) == visible_text(results[1]).replace("0.07", "0.05")


def test_the_demo_sample_gets_its_mistakes_named(grade):
    result = grade("aria", ROOT / "assignments/aria/samples/axes-by-position")
    assert {"multiply-by-position", "earlier-evidence-forgotten"} <= mistakes(result)
    assert scores(result)["network"] == 36
    assert BY_POSITION.hint in visible_text(result)


def short_trace():
    return Freehand().show(D, Solver().solve(D))


def part_d(grade, written, **files):
    result = grade("aria", {"trace_d.txt": written, **files})
    return next(each for each in result.questions if each.id == "d.steps")


def test_steps_that_name_their_inputs_need_no_person(grade):
    part = part_d(grade, short_trace())
    assert (part.verdict.score, part.practice.status, part.unsettled) == (6, "read", 0)


def test_what_is_said_at_once_about_a_trace_does_not_depend_on_its_numbers(grade):
    right, wrong = short_trace(), replaced(short_trace(), "0.972", "0.872")
    assert part_d(grade, right).practice == part_d(grade, wrong).practice


def test_a_wrong_step_before_the_right_answer_is_shown_to_staff(grade):
    verdict = part_d(grade, replaced(short_trace(), "0.972", "0.872")).verdict
    assert verdict.score < 6 and "trace_d.txt" in verdict.concerns[0]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("1 0.972", "1 nearly 0.972", "1 nearly 0.972"), ("AS", "Sick", "Sick M NH Prob")],
)
def test_steps_that_cannot_be_read_go_to_a_person(grade, old, new, line):
    part = part_d(grade, short_trace().replace(old, new))
    assert part.practice.status == "unread" and part.unsettled > 0
    assert any(line in excerpt.lines for excerpt in part.practice.unsettled)


def test_an_answer_in_words_keeps_the_share_of_the_final_factor(grade):
    part = part_d(grade, "I did it on paper.\nP(AS=1 | e) = 0.338")
    assert part.verdict.score == pytest.approx(1.2) and part.unsettled == pytest.approx(4.8)


def test_a_blank_trace_or_one_beside_a_working_program_needs_no_person(grade):
    assert part_d(grade, " \n").practice.unsettled == ()
    part = part_d(grade, "see my program", **{NAME: MODEL})
    assert (part.verdict.score, part.practice.unsettled) == (10, ())
