import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """Outside files that are not ours to ship: course problems' answers and public networks."""
    folder = Path(os.environ.get("BAYESGRADE_OUTSIDE_FILES", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip("the outside test files are not here")
    return folder
