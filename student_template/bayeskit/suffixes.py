"""The extensions of other tools' network files, kept apart so that no reader is imported."""

READERS = {
    ".bif": "bif",
    ".xml": "xmlbif",
    ".xmlbif": "xmlbif",
    ".bifxml": "xmlbif",
    ".xml03": "xmlbif",
    ".net": "hugin",
    ".oobn": "hugin",
    ".dne": "netica",
    ".dnet": "netica",
    ".xdsl": "genie",
}
"""The module of `formats` that reads each extension. Any other is our own text format."""

UNREAD = {
    ".neta": "is in Netica's binary format. Save the network from Netica as a .dne file",
    ".dsl": "is in GeNIe's old format. Save the network from GeNIe as an .xdsl file",
    ".hkb": "is in Hugin's binary format. Save the network from Hugin as a .net file",
    ".uai": "is a UAI file, which has no names. Save the network as a .bif file",
}
"""Formats that cannot be read. Each text completes a sentence that begins with the file's name."""
