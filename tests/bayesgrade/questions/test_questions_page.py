import re
from pathlib import Path

from bayesgrade.cli import main
from support.quizzes import block, by_two

PAGE = Path(__file__).parents[3] / "docs/reference/questions.md"
COMMUTE = (
    block("Rain", rows="0.3")
    + block("Strike", rows="0.1")
    + block("Late", *by_two("Rain", "Strike", 0.8, 0.3, 0.7, 0.1))
    + block("Forecast", "Rain", "if Rain: 0.8; otherwise: 0.1")
    + block("Travel", states="Bus, Bike", kind="decision")
    + block("Joy", "Travel, Rain", "if Travel = Bus: 5; if Rain: 0; otherwise: 9", kind="utility")
)


def test_the_pages_examples_build_and_their_solution_earns_full_marks(tmp_path, capsys):
    examples = re.findall(r"```toml\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S)
    folder = tmp_path / "commute"
    folder.mkdir()
    (folder / "assignment.toml").write_text('format = 1\ntitle = "Commute"\n' + "".join(examples))
    (folder / "commute.txt").write_text(COMMUTE)
    (folder / "handout.md").write_text("# Commute\n")
    assert main(["build", str(folder), "-o", str(tmp_path / "out")]) == 0
    assert "30 automatic marks" in capsys.readouterr().out
