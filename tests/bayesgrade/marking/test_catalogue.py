"""Each known mistake in code, handed in to the assignment that marks its function."""

import pytest

from bayesgrade import shipped
from bayesgrade.authoring.auditing import code_findings
from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.cli import main


def test_every_mistake_in_variable_elimination_loses_marks_and_is_named_alone():
    findings = list(code_findings(compile_assignment(shipped.ASSIGNMENTS / "factors", 20270104)))
    assert len({finding.mistake for finding in findings}) >= 20
    assert [each for each in findings if not each.lost or each.named != (each.mistake,)] == []
    assert all(set(each.lost) == {each.place} for each in findings if each.place != "inference")


@pytest.mark.parametrize(("marked", "blind"), [(False, True), (True, False)])
def test_the_audit_lists_the_rows_that_no_question_notices(tmp_path, capsys, marked, blind):
    (tmp_path / "net.txt").write_text(
        "A\nparents: none\nA Prob\n1 0.3\n\nB\nparents: A\nB A Prob\n1 0 0.2\n1 1 0.6\n"
    )
    (tmp_path / "assignment.toml").write_text(
        'format = 1\ntitle = "Quiz"\n[questions]\n'
        + 'net = { kind = "network", file = "net.txt", marks = 4 }\n' * marked
        + 'q = { kind = "number", network = "net.txt", ask = "P(B=1 | A=1)", marks = 2 }\n'
    )
    assert main(["audit", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "conditional-reversed" in printed
    assert ("net.txt: P(A); P(B | A=0)\n" in printed) == blind
