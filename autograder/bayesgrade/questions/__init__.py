"""One module or package for each question kind, and the code that kinds share.

`kind.py` says what a kind provides. Code that needs inference is in `inferred`, which is left out
of the kit, so a kind imports it lazily and uses it only in `judge`.
"""
