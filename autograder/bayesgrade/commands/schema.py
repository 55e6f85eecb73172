"""Print the JSON Schema of assignment.toml, for editors."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """There are none."""


def run(arguments: argparse.Namespace) -> None:
    from bayesgrade.authoring.json_schema import json_schema

    print(json_schema(), end="")
