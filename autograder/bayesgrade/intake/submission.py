"""What an assignment asks for, and what was found of it."""

from dataclasses import dataclass, field

PICTURE = "[picture]"
"""Stands in a document's text for each of its pictures."""


@dataclass(frozen=True)
class Wanted:
    module: str = ""
    """The Python module to write, such as `variable_elimination`; empty if there is no code."""
    functions: tuple[str, ...] = ()
    program: bool = False
    """Whether `run.sh` may take the module's place."""
    texts: dict[str, str] = field(default_factory=dict)
    """Each text file by name, with the template that the kit gives for it, or "" if none."""
    elsewhere: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The functions of the course's other modules, to recognise another assignment's work."""
    networks: tuple[str, ...] = ()
    """Those of `texts` that may come as a BIF, XMLBIF, Hugin, Netica or GeNIe file instead."""
    given: tuple[str, ...] = ()
    """The names of the kit's own data files and pictures, which are never taken for work."""
    pictures: tuple[int, ...] = ()
    """The CRC-32 of each picture in the handout. A student's own may have the same name."""
    starter: str = ""
    """The stub's text, if it may come with code in it, which is then no sign of work."""
    places: dict[str, str] = field(default_factory=dict)
    """For each question that is answered in one of `texts`, the name of that text."""


@dataclass(frozen=True)
class Cell:
    """Python source. A script is one cell; a notebook's have magics blanked, line for line."""

    label: str
    """How feedback names it: `ve.py`, or `ve.ipynb, cell 3`. No two in a submission are equal."""
    text: str


@dataclass(frozen=True)
class Module:
    path: str
    cells: tuple[Cell, ...]
    """In the order to run them."""


@dataclass(frozen=True)
class Code:
    main: str
    """The name, among `modules`, of the one to mark."""
    modules: dict[str, Module]
    """By the dotted name that an `import` beside the main module would use."""


@dataclass(frozen=True)
class Text:
    path: str
    """As handed in, so a network's may end in `.bif` or `.bif.gz`."""
    text: str
    """Inflated and decoded, with `\\n` line ends and no byte-order mark."""


@dataclass(frozen=True)
class Submission:
    files: dict[str, bytes] = field(default_factory=dict)
    """What student code may find around it when it runs, by relative POSIX path."""
    code: Code | None = None
    program: str | None = None
    """The path of `run.sh` among `files`. At most one of `code` and `program` is set."""
    no_code: str = ""
    """Why neither is set, for the student."""
    texts: dict[str, Text] = field(default_factory=dict)
    """By the name under which each was wanted."""
    missing: dict[str, str] = field(default_factory=dict)
    """For each wanted text that is not in `texts`, why not."""
    unread: tuple[str, ...] = ()
    """Those of `missing` that may be in a file that could not be read, such as a PDF."""
    attachments: tuple[str, ...] = ()
    """Write-ups and pictures among `files`, for a person to mark."""
    notices: tuple[str, ...] = ()
    """Which files were marked, and what was passed over."""
    refused: str = ""
    """Why nothing of the upload was read; empty if it was."""
    misnamed: dict[str, str] = field(default_factory=dict)
    """Each wanted file that did not come under its own name: the path found, or "" if none.

    The code is listed as `<module>.py`. Its notebook, `run.sh`, a network's other formats and
    any subfolder count as the right name. An untouched starter file is not listed.
    """
