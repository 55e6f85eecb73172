"""The extensions of other tools' network files, kept apart so that no reader is imported."""

READERS = {
    ".bif": "bif",
    ".xml": "xmlbif",
    ".xmlbif": "xmlbif",
    ".bifxml": "xmlbif",
    ".xml03": "xmlbif",
    ".net": "hugin",
    ".dne": "netica",
    ".dnet": "netica",
    ".xdsl": "genie",
}
"""The module of `formats` that reads each extension. Any other is our own text format."""
