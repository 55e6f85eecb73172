"""Who handed the work in."""

import json
from pathlib import Path

from bayesgrade.errors import MarkerFault


def read_emails(path: Path) -> list[str]:
    """Several for a group, and none when staff try the autograder out."""
    try:
        users = json.loads(path.read_bytes()).get("users") or []
        return [str(user["email"]) for user in users if user.get("email")]
    except FileNotFoundError:
        return []
    except (ValueError, TypeError, AttributeError) as error:
        raise MarkerFault(f"variants need {path}, which is unreadable: {error!r}") from error
