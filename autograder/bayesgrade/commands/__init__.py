"""One module per command, found by its name. The first line of its docstring is its help.

def add_arguments(parser: argparse.ArgumentParser) -> None
def run(arguments: argparse.Namespace) -> None    # raises UserError for exit status 2
"""
