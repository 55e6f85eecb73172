import subprocess
import sys

import pytest

from bayesgrade import shipped
from bayesgrade.cli import main
from bayesgrade.lookup import cache_folder, load_suite, locate
from bayesgrade.reports.terminal import HEIGHT
from support.students import MODEL

SAMPLE = shipped.ASSIGNMENTS / "aria/samples/axes-by-position"


def test_a_long_report_fits_one_screen_unless_it_is_asked_for_in_full(capsys):
    assert main(["grade", "aria", str(SAMPLE)]) == 0
    summary = capsys.readouterr().out.splitlines()
    assert main(["grade", "aria", str(SAMPLE), "--full"]) == 0
    full = capsys.readouterr().out.splitlines()
    assert len(summary) <= HEIGHT < len(full)
    assert summary[:2] == full[:2] and "multiply" in summary[1] and "--full" in summary[-1]


def test_a_right_submission_loads_no_library_for_tables_or_pages(tmp_path):
    load_suite(locate("factors"))
    (tmp_path / "variable_elimination.py").write_text(MODEL)
    script = """
import sys
from bayesgrade.cli import main
main(["grade", "factors", sys.argv[1]])
assert not {"tabulate", "jinja2", "filelock"} & sys.modules.keys()
"""
    assert "100/100" in subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have their own cache folder")
def test_the_cache_is_private_and_goes_where_xdg_says(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache_folder() == tmp_path / "bayesgrade"
    assert cache_folder().stat().st_mode & 0o777 == 0o700
