"""Reads a printed trace of variable elimination, and checks it as a proof."""
