import json
import os
from copy import replace
from html.parser import HTMLParser

from bayesgrade.reports import gradescope, page, terminal
from bayesgrade.reports.outline import outline
from bayesgrade.result import (
    Excerpt,
    Grid,
    Note,
    Practice,
    QuestionResult,
    Result,
    Show,
    Verdict,
)

NOTES = tuple(Note(f"<{part}>", part) for part in ("marks", "hint", "input", "expected"))
WRONG = QuestionResult("q", "", 4, Show(), Practice("read"), Verdict(1, NOTES, ("a-slip",)))
WRITTEN = QuestionResult("why", "", 6, Show(), Practice("read"), Verdict(0, status="pending"))


def entries(question, visibility):
    tests = gradescope.results(Result("Quiz", (question,)))["tests"]
    return json.dumps([test for test in tests if test["visibility"] == visibility])


def test_by_default_nothing_graded_is_visible_before_publication():
    visible = entries(WRONG, "visible")
    assert not any(word in visible for word in ("<", "a-slip", '"score": 1'))
    published = entries(WRONG, "after_published")
    assert all(word in published for word in (*(n.text for n in NOTES), "a-slip", '"score": 1'))


def test_each_part_is_shown_when_the_instructor_says():
    question = replace(WRONG, show=Show("after_due_date", "visible", "after_published", "hidden"))
    assert "<hint>" in entries(question, "visible")
    assert "a-slip" in entries(question, "visible")
    assert '"score": 1' in entries(question, "after_due_date")
    assert "<input>" in entries(question, "after_published")
    assert "<expected>" in entries(question, "hidden")
    seen = terminal.render(outline(Result("Quiz", (question,)), "student"))
    assert "<input>" in seen
    assert "<expected>" not in seen


def test_the_score_comes_first_and_then_the_one_thing_to_fix():
    shown = outline(Result("Quiz", (WRITTEN, WRONG)), "staff")
    score, fix, *rest = terminal.render(shown).splitlines()
    assert "1/4" in score and "6" in score
    assert fix == shown.fix_next and fix.endswith(" q.")
    assert "".join(rest).count("<hint>") == 1
    assert shown.advice == f"{fix} <hint>"


def test_the_thing_to_fix_is_not_half_a_sentence():
    notes = (Note("In the trace of f():", "input"), Note("Step 2 is wrong.", "expected"))
    result = Result("Quiz", (replace(WRONG, verdict=Verdict(1, notes)),))
    assert outline(result, "staff").advice.endswith("q. Step 2 is wrong.")


def long_report():
    """One wrong function, four questions that use it, an unrelated mistake and a right answer."""

    def question(id, *hints):
        table = Grid(("n",), tuple((f"{id}-row{n}",) for n in range(9)))
        notes = (*(Note(each, "hint") for each in hints), Note(f"{id}-said", exhibits=(table,)))
        return replace(WRONG, id=id, verdict=Verdict(1, notes))

    users = [question(id, "<cause>") for id in "abc"] + [question("d", "<cause>", "<another>")]
    right = replace(WRONG, id="right", verdict=Verdict(4))
    questions = (right, question("f"), *users, question("z"), WRITTEN)
    return outline(Result("Quiz", questions, ("<notice>",), ("<staff>",)), "staff")


def test_a_summary_fits_one_screen_with_every_mark_and_each_cause_once():
    report = long_report()
    text = terminal.render(report, see_more="<more>")
    assert len(text.splitlines()) <= terminal.HEIGHT
    assert all(f"{each.id}  {each.standing}" in text for each in report.sections)
    for part in ("f-row8", "<cause>", "<another>", "z-said", "<notice>", "<staff>", "<more>"):
        assert text.count(part) == 1


def test_the_full_report_and_the_page_leave_nothing_out():
    report = long_report()
    text = terminal.render(report)
    for shown in (text, page.page(report)):
        assert all(f"{id}-said" in shown and f"{id}-row8" in shown for id in "fabcdz")
    assert text.splitlines()[-2:] == [report.headline, report.fix_next]


def test_a_short_report_is_never_summarised():
    report = outline(Result("Quiz", (WRITTEN, WRONG)), "staff")
    assert terminal.render(report, see_more="<more>") == terminal.render(report)


def test_a_cell_that_looks_like_a_number_stays_as_it_was_written():
    cells = ("007", "1e3", "0.50", "True", "1,000", "nan")
    grid = Grid(("1.10",), tuple((cell,) for cell in cells))
    assert " ".join(terminal.note_lines([Note("", exhibits=(grid,))])).split() == ["1.10", *cells]


def test_a_written_part_is_pending_and_not_a_zero_out_of_its_marks():
    (_, graded) = gradescope.results(Result("Quiz", (WRITTEN,)))["tests"]
    assert (graded["extra_data"]["pending"], graded["max_score"]) == (6, 0)


def test_student_text_stays_text_in_every_report():
    text = "<img src=x onerror=alert(1)>{{ 7 * 191 }}\x1b[2J\ud800"
    note = Note(
        text, "hint", (Grid((text,), ((text,),), ((0, 0),), text), Excerpt((text,), 1, 1, text))
    )
    result = Result(text, (replace(WRONG, title=text, verdict=Verdict(0, (note,))),), (text,))
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.feed(page.page(outline(result, "staff")).encode().decode())
    assert "table" in tags
    assert "img" not in tags
    for html in (show(outline(result, "staff")) for show in (page.page, page.fragment)):
        assert not any(part in html for part in ("<img", "\x1b", "1337"))
    assert b"\x1b" not in terminal.render(outline(result, "staff")).encode()
    results = gradescope.results(result)
    assert {results[key] for key in results if key.endswith("_format")} == {"text"}


def test_a_long_table_is_shown_around_its_first_wrong_row():
    grid = Grid(("n",), tuple((str(n),) for n in range(500)), ((300, 0),))
    lines = [line.strip() for line in terminal.note_lines([Note("Look.", exhibits=(grid,))])]
    assert "300*" in lines
    assert lines.count("...") == 2
    assert len(lines) < 40


def test_a_reader_that_stops_early_causes_no_traceback(monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        monkeypatch.setattr("sys.stdout", pipe)
        terminal.print_report(outline(Result("Quiz", (WRONG,)), "staff"))
        assert pipe.write("more") == 4
