"""The names that the docs, handouts and stubs of release 0.1.0 told people to use."""

from importlib import import_module
from operator import attrgetter

import pytest

from bayesgrade.cli import main

NAMES = {
    "bayeskit": "Factor MDP Network Node",
    "bayeskit.formats": "load_network parse_network save_network",
    "bayeskit.mdp": "State",
    "bayeskit.netfile": "NetworkError read_leniently read_network write_network",
    "bayeskit.numbers": "read_number",
    "bayeskit.trace": "multiply normalize restrict sumout",
    "bayesref.cases": "AnyOrder Described Group Near OneOf Raises Sparse Task",
    "bayesref.engine": """
        posterior probability conditional marginals settled_marginals evidence_probability
        exact_posterior Engine.posterior Engine.marginals Engine.log_evidence
        independence d_separated minimal_parents reorder parameter_count
        best_strategy expected_utility value_of_information
        value_iteration sparse_value_iteration SparseMDP
        QueryError ImpossibleEvidence TooLarge NotYetKnown
    """,
    # A copy of the `learning` assignment imports these in its key.py.
    "bayesref.learning": "anomaly_score bic cell learn_table",
    "bayesgrade.authoring.kinds": "Entry Part",
    "bayesgrade.drawing": "draw network_svg Picture.render Picture.svg",
    "bayesgrade.intake.reading": "read_files read_submission",
    "bayesgrade.intake.submission": "Wanted",
    "bayesgrade.questions.answers": "answer",
    "bayesgrade.questions.network": "student_network",
    "bayesgrade.records": "dump",
    "bayesgrade.result": "Note Practice Verdict",
    "bayesgrade.suite": "Question",
    "bayesgrade.traces.checker": "check_trace",
    "bayesgrade.traces.reader": "has_block inventory last_table last_table_with_margins unreadable",
    "bayesgrade.unittests.confined": "read_text run",
}
COMMANDS = {
    "audit": "--json",
    "build": "-o --seed --variants",
    "convert": "",
    "draw": "-o --given --no-bars",
    "grade": "--email --html --json --variant",
    "grade-class": "-o -j --again --column --gradebook --out-of --roster --unconfined",
    "list": "",
    "new": "--from",
    "query": "--before --given --information --json --marginals --order --trace",
    "schema": "",
}


@pytest.mark.parametrize("module", NAMES)
def test_a_documented_name_still_imports(module):
    for name in NAMES[module].split():
        assert attrgetter(name)(import_module(module)) is not None


@pytest.mark.parametrize("command", COMMANDS)
def test_a_documented_command_still_has_its_options(command, capsys):
    with pytest.raises(SystemExit) as stopped:
        main([command, "--help"])
    assert stopped.value.code == 0
    words = capsys.readouterr().out.replace(",", " ").split()
    assert set(COMMANDS[command].split()) <= set(words)
