"""Print the JSON Schema of assignment.toml, for editors."""

import argparse

lazy from bayesgrade.authoring.json_schema import json_schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """There are none."""


def run(arguments: argparse.Namespace) -> None:
    print(json_schema(), end="")
