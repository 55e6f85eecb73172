"""Work that cannot be read for certain waits for a person. It is never a final zero."""

import json

from bayesgrade.reports import gradescope
from support.students import visible_text

QUERY = "b: P(Steroids | Positive)\n"
WORK = {
    "ann/answers.txt": f"{QUERY}c: 0.075 or maybe 0.08",
    "bo/answers.txt": QUERY,
    "cy/answers.txt": f"{QUERY}c: 0.5",
    "di/scan.pdf": "%PDF-1.7",
}


def test_it_is_pending_with_its_text_until_the_sheet_has_a_mark(write, grade_class, tmp_path):
    download = write(WORK)
    rows = grade_class("steroid", download)
    assert {name: (row["status"], row["score"], row["c"]) for name, row in rows.items()} == {
        "ann": ("pending", "1", ""),
        "bo": ("marked", "1", "0"),
        "cy": ("marked", "1", "0"),
        "di": ("pending", "0", ""),
    }
    assert "0.075 or maybe 0.08" in rows["ann"]["attention"]
    assert "0.075 or maybe 0.08" in (tmp_path / "marks/students/ann/feedback.html").read_text()
    assert "scan.pdf" in rows["di"]["attention"]
    assert list((tmp_path / "marks/students/di").glob("attached-*scan.pdf"))

    write({"sheet.csv": "student,c\nann,1.5\n"}, "marks")
    ann = grade_class("steroid", download)["ann"]
    assert (ann["status"], ann["score"]) == ("marked", "2.5") and "0.075" not in ann["attention"]


def test_on_gradescope_the_student_is_told_at_once_and_staff_see_the_text(grade):
    result = grade("steroid", {"answers.txt": WORK["ann/answers.txt"]})
    check, mark = (each for each in gradescope.results(result)["tests"] if each["tags"] == ["c"])
    assert (check["visibility"], check["status"]) == ("visible", "failed")
    assert "0.075 or maybe 0.08" in json.dumps(check["extra_data"])
    assert (mark["score"], mark["max_score"], mark["extra_data"]["pending"]) == (0, 3, 3)
    other = grade("steroid", {"answers.txt": f"{QUERY}c: 0.375 or maybe 0.08"})
    assert visible_text(other) == visible_text(result).replace("0.075", "0.375")
