"""The `bayesgrade` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from bayesgrade import __version__, commands
from bayesgrade.errors import MarkerFault, UserError
lazy from bayesgrade.reports.terminal import print_text


def main(argv: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if argv is None else argv)
    arguments = _parser(given[0] if given else "").parse_args(given)
    try:
        arguments.run(arguments)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, MarkerFault) as error:
        print_text(f"bayesgrade: {error}", sys.stderr)
        return 2
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print_text(f"bayesgrade: {place}{error.strerror or error}", sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _parser(chosen: str) -> argparse.ArgumentParser:
    """Only the chosen command is imported, because start-up takes most of the time of `grade`."""
    parser = argparse.ArgumentParser(
        prog="bayesgrade", description="Autograded coursework on reasoning under uncertainty."
    )
    parser.add_argument("--version", action="version", version=f"bayesgrade {__version__}")
    choices = parser.add_subparsers(required=True, metavar="COMMAND")
    files = sorted(os.listdir(commands.__path__[0]))
    names = [file[:-3].replace("_", "-") for file in files if not file.startswith(("_", "."))]
    for name in [chosen] if chosen in names else names:
        module = import_module(f"bayesgrade.commands.{name.replace('-', '_')}")
        summary = (module.__doc__ or "").partition("\n")[0]
        command = choices.add_parser(name, help=summary, description=module.__doc__)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser
