"""Puts the stubs inside the wheel's package. An editable install reads them from the checkout."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Stubs(BuildHookInterface):
    def initialize(self, version, build_data):
        for stub in Path(self.root, "student_template").glob("*.py"):
            if version != "editable":
                build_data["force_include"][str(stub)] = f"bayesgrade/student_template/{stub.name}"
