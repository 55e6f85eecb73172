"""The starter notebook."""

from collections.abc import Collection

from nbformat import v4

from bayesgrade.authoring.code.stubs import Script, pieces

_SET_UP = """# Run this cell first. Keep this notebook in the kit's folder.
import sys

if sys.version_info >= (3, 15):
    from check import check
else:

    def check(question=""):
        print(
            "This needs Python 3.15, but this notebook runs Python " + sys.version.split()[0] + ". "
            "Install Python 3.15 from python.org, and choose it as the notebook's kernel."
        )

    check()"""


def starter_notebook(title: str, module: str, stub: Script, checked: Collection[str]) -> str:
    introduction = (
        f"# {title}\n\nWork either here or in `{module}.py`, and hand in the one that you used. "
        "After changing a function, run its cell again before you check it."
    )
    set_up = v4.new_code_cell(_SET_UP, metadata={"tags": ["selftest"]})
    cells = [v4.new_markdown_cell(introduction), set_up]
    for name, text in pieces(stub):
        cells.append(v4.new_code_cell(text))
        if name in checked:
            cells.append(v4.new_code_cell(f'check("{name}")'))
    cells += [v4.new_markdown_cell("## Check everything"), v4.new_code_cell("check()")]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(v4.writes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))) + "\n"
