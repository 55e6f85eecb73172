"""Stored network text: as people typed it, and as `write_network` wrote it."""

import json

from bayeskit.formats import load_network


def test_each_network_has_the_same_variables_and_tables(unpacked):
    folder = unpacked("networks")
    found = {
        path.name: [
            [node.name, node.kind, list(node.states), list(node.parents), list(node.table)]
            for node in load_network(path).nodes.values()
        ]
        for path in folder.glob("*.txt")
    }
    assert found == json.loads((folder / "nodes.json").read_bytes())
