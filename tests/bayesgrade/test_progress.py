import sys

from bayesgrade.cli import main


def test_a_terminal_shows_progress_and_a_pipe_does_not(capsys, monkeypatch):
    assert main(["audit", "steroid"]) == 0
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda _: True)
    assert main(["audit", "steroid"]) == 0
    shown = capsys.readouterr().err
    assert "Working out" in shown and "Trying answers" in shown
