import html
import json
import re
import shutil
import subprocess
from urllib.parse import unquote

import pytest

from bayesgrade import shipped
from bayesgrade.classroom.copies import ENOUGH, copied_share
from bayesgrade.intake.submission import Cell, Code, Module
from support.solutions.solution import RIGHT
from support.students import MODEL, starting_with

OWN = next(each for each in RIGHT if each.style == "loops").files["variable_elimination.py"]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIZ = """format = 1
title = "Quiz"
[questions.q]
kind = "number"
marks = 2
network = "guilty.txt"
ask = ["P(MelAlone)", "P(KimAlone)"]
given = "Match, ExactlyOne"
"""
CLICKS = """<script>
const table = document.getElementById("students"), seen = [];
for (const name of ["Score", "Score", "Student"]) {
  [...table.querySelectorAll("th button")].find((each) => each.textContent === name).click();
  seen.push([...table.tBodies[0].rows].map((row) => row.cells[0].textContent));
}
document.title = JSON.stringify(seen);
</script>"""


@pytest.fixture
def page(bundle, write, grade_class, tmp_path):
    odd = "return Factor(factor.variables, factor.values * 0 + {})"
    files = {
        "s10.py": MODEL,
        "s2.py": MODEL.replace("take(value, axis)", "take(0, axis)").replace("/ total", "* 7"),
        "s3.py": starting_with("normalize", odd.format(3)),
        "s4.py": starting_with("normalize", odd.format("1 + 2")),
        "<img src=x>.py": OWN,
    }
    names = "".join(f"{name[:-3]}\n" for name in files)
    roster = write({"list.csv": f"Name\n{names}absent\n"}, "own") / "list.csv"
    grade_class(bundle(), write(files), "--roster", roster)
    return tmp_path / "marks/class.html"


def table(text, name):
    body = re.search(rf'id="{name}".*?<tbody>(.*?)</tbody>', text, re.DOTALL)[1]
    rows = [re.findall(r"<td.*?>(.*?)</td>", row) for row in re.findall("<tr>.*?</tr>", body)]
    return [[re.sub("<.*?>", "", cell) for cell in row] for row in rows]


def test_the_page_says_what_the_class_got_wrong(page):
    text = page.read_text()
    ((count, mistake, question, who),) = table(text, "mistakes")
    assert (count, question, who) == ("1", "restrict", "s2")
    assert mistake.startswith("restrict-wrong-value") and mistake.endswith("?")
    assert [(row[0], *row[2:]) for row in table(text, "clusters")] == [("2", "normalize", "s3, s4")]
    assert table(text, "copies")[0] == ["s10", "100"]
    assert table(text, "questions")[1] == ["normalize", " 40%", "10", "5", "4", "2", "3"]
    bins = [int(count) for count in re.findall(r"<b>(\d+)</b><i", text)]
    assert (sum(bins[:6]), *bins[6:]) == (1, 2, 0, 0, 2)
    assert re.search('id="missing">.*absent</li>', text)
    assert "<img" not in text and "http" not in text
    links = {unquote(link) for link in re.findall(r'href="(.*?)"', text)}
    assert len(links) == 5 and all((page.parent / link).is_file() for link in links)


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_the_table_sorts_in_chromium(page, tmp_path):
    page.write_text(page.read_text().replace("</body>", f"{CLICKS}</body>"))
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    command = [CHROMIUM, *flags, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    shown = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, timeout=120)
    title = re.search("<title>(.*?)</title>", shown.stdout)[1]
    assert json.loads(html.unescape(title)) == [
        ["s2", "s3", "s4", "<img src=x>", "s10", "absent"],
        ["<img src=x>", "s10", "s3", "s4", "s2", "absent"],
        ["<img src=x>", "absent", "s2", "s3", "s4", "s10"],
    ]


def test_written_answers_cluster_only_if_their_numbers_are_the_same(write, grade_class, tmp_path):
    network = (shipped.ASSIGNMENTS / "risk/guilty.txt").read_text()
    assignment = write({"assignment.toml": QUIZ, "guilty.txt": network}, "quiz")
    answers = {"ann": "0.311, 0.711", "bo": "0.311, 0.711 ", "cy": "0.411, 0.611"}
    answers |= {"di": "", "ed": ""}
    grade_class(assignment, write({f"{k}/answers.txt": f"q: {v}" for k, v in answers.items()}))
    ((count, example, _, who),) = table((tmp_path / "marks/class.html").read_text(), "clusters")
    assert (count, who) == ("2", "ann, bo") and "0.3" in example


def share(source):
    return copied_share(Code("ve", {"ve": Module("ve.py", (Cell("ve.py", source),))}), MODEL)


def test_a_copy_is_found_under_other_names_and_comments():
    disguised = re.sub(r'(?s)""".*?"""', "# mine", MODEL)
    for old, new in (("axis", "k"), ("aligned", "spread"), ("bucket", "hit"), (": Factor", "")):
        disguised = disguised.replace(old, new)
    assert share(disguised) == 1


def test_independent_solutions_and_broken_files_are_no_copies():
    own = [each.files for each in RIGHT if each.topic == "variable_elimination"]
    assert max(share(source) for files in own for source in files.values()) < ENOUGH / 2
    assert share("def restrict(:") == 0
