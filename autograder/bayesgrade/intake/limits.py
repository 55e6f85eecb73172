"""How much may be handed in. A usual submission is five files and 50 kB."""

MB = 1_000_000

MAX_BYTES = 100 * MB
"""All files together, once unzipped."""
MAX_FILES = 2_000
"""Files, folders and links."""
MAX_LISTING = 100_000
"""The names in one folder, counting those that are skipped."""
MAX_DEPTH = 20
"""Folders within folders."""
MAX_PATH_BYTES = 800
MAX_ZIPS = 3
"""Zips within zips."""
MAX_INDEX_BYTES = 16 * MB
"""The tables of contents of all zips: about 100,000 names, so a virtual environment fits."""

# Past those above, the upload is refused. Past those below, only the file is left unread.

MAX_SOURCE_BYTES = MB // 2
"""The Python of one script or notebook."""
MAX_CODE_BYTES = 2 * MB
"""All Python together, the likeliest files first."""
MAX_NOTEBOOK_BYTES = 25 * MB
"""One notebook with its outputs."""
MAX_NOTEBOOK_PARTS = 500_000
"""The JSON objects and arrays of one notebook, each of which costs far more than its bytes."""
MAX_CELLS = 2_000
"""The cells of one notebook."""
MAX_TEXT_BYTES = 10 * MB
"""One wanted text, once inflated."""


class Refused(Exception):
    """Nothing of the upload may be read. The message tells the student why."""


class Unreadable(Exception):
    """One file cannot be read. The message completes a sentence that begins with its path."""
