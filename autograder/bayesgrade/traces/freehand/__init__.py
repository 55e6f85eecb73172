"""Reads traces that are not in the layout of `bayeskit.trace`. Loaded only when there is one."""
