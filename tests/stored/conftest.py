import json
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from bayesgrade.cli import main

HERE = Path(__file__).parent

# Marks that the changelog says have changed, by the work and the options.
CHANGED = {
    # Dana handed in another variant's tables, so c no longer follows through.
    ("variants/2", "--email", "dana@example.edu"): {
        "score": 5.0,
        "questions": {"a": 4.0, "b": 1.0, "c": 0.0},
    },
}


@pytest.fixture
def unpacked(tmp_path):
    """`unpacked("work")` is a copy of what work.zip holds."""

    def unpacked(name):
        with zipfile.ZipFile(HERE / f"{name}.zip") as archive:
            archive.extractall(tmp_path / name)
        return tmp_path / name

    return unpacked


@pytest.fixture
def bundle(tmp_path):
    """`bundle("quiz")` is a copy of that stored autograder.zip."""
    return lambda name: (HERE / "bundles" / name).copy(tmp_path / name) / "autograder.zip"


@pytest.fixture
def assert_same_marks(tmp_path, unpacked):
    """Grades the stored submissions for `name` with an assignment folder or a bundle."""

    def assert_same_marks(name, assignment):
        work, output = unpacked("work"), tmp_path / "results.json"
        for before in json.loads((HERE / "marks.json").read_bytes())[name]:
            command = ["grade", assignment, work / before["work"], "--json", output]
            assert main([*map(str, command), *before["options"]]) == 0
            results, scores = json.loads(output.read_bytes()), Counter()
            for entry in results["tests"]:
                if "score" in entry:
                    scores[entry["tags"][0]] += entry["score"]
            questions = {id: round(score, 4) for id, score in scores.items()}
            expected = before | CHANGED.get((before["work"], *before["options"]), {})
            assert before | {"score": results["score"], "questions": questions} == expected
            assert not results["extra_data"]["fault"]

    return assert_same_marks
