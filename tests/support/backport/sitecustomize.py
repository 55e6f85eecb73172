"""Gives Python 3.14 the names that the copy from `rewriting.py` uses."""

import builtins
import types
from importlib.machinery import SourceFileLoader

_waiting = []
_exec_module = SourceFileLoader.exec_module


def import_when_possible(statement, namespace):
    """Stands for `lazy`. An import that is part of a cycle waits until its module has loaded."""
    try:
        exec(statement, namespace)
    except ImportError:
        _waiting.append((statement, namespace))


def _exec_and_retry(loader, module):
    _exec_module(loader, module)
    if module.__name__.startswith(("bayesgrade", "bayeskit", "bayesref")):
        waiting, _waiting[:] = _waiting[:], []
        for statement, namespace in waiting:
            import_when_possible(statement, namespace)


class frozendict(dict):
    """Can be hashed. It does not refuse changes, which the tests on 3.15 would find."""

    def __hash__(self):
        return hash(frozenset(self.items()))

    def __or__(self, other):
        return frozendict({**self, **other})


def sentinel(name):
    """A class is unique, has a name, and can stand in a union of types."""
    return type(name, (), {})


SourceFileLoader.exec_module = _exec_and_retry
# No import is lazy here, so nothing has this type.
types.LazyImportType = type("LazyImportType", (), {})
vars(builtins).update(
    import_when_possible=import_when_possible, frozendict=frozendict, sentinel=sentinel
)
