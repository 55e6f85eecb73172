import os
import subprocess
import sys
import sysconfig

from support.students import ROOT


def test_an_installed_wheel_builds_and_grades_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, ROOT]
    subprocess.run(install, check=True, capture_output=True)
    # Without `site`, the libraries are there but this checkout's editable install is not.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])

    def bayesgrade(*arguments):
        command = [sys.executable, "-S", "-m", "bayesgrade", *arguments]
        environment = os.environ | {"PYTHONPATH": path}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    bayesgrade("build", "aria", "-o", "out")
    assert "114/114" in bayesgrade("grade", "out/autograder.zip", "out/solution")
    assert " 0/114" in bayesgrade("grade", "out/autograder.zip", "out/student.zip")
