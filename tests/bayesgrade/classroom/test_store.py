import pytest

from bayesgrade.classroom import store
from bayesgrade.classroom.store import Saved, Store
from bayesgrade.errors import UserError
from bayesgrade.result import Excerpt, Grid, Note, Practice, QuestionResult, Result, Show, Verdict

NOTE = Note("Look.", "hint", (Grid(("n",), (("1",),), ((0, 0),)), Excerpt(("x",), 3, 3)))
QUESTION = QuestionResult("q", "", 4, Show(), Practice("read"), Verdict(1, (NOTE,), ("a-slip",)))
SAVED = Saved(Result("Quiz", (QUESTION,)), 0.5)


def test_only_one_run_at_a_time_has_the_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_LOCK_SECONDS", 0.01)
    with Store(tmp_path).opened("quiz"):
        Store(tmp_path).save("one", SAVED)
        with pytest.raises(UserError, match=tmp_path.name), Store(tmp_path).opened("quiz"):
            pass
    with Store(tmp_path).opened("quiz"):
        assert Store(tmp_path).load("one") == SAVED


@pytest.mark.parametrize(
    "damaged", ["", "[]", '{"format": 1, "result": {"Path": {}}, "copied": 0}']
)
def test_a_damaged_result_counts_as_not_saved(tmp_path, damaged):
    with (folder := Store(tmp_path)).opened("quiz"):
        folder.save("one", SAVED)
        (path,) = tmp_path.rglob("one.json")
        path.write_text(damaged)
        assert folder.load("one") is None
