"""Each tool's share of `engine.py`: a job on standard input, and a JSON line for each measure.

The peers have environments of their own, so only `ours` imports our packages. pgmpy runs on
Python 3.14, so it and `measuring` use nothing newer.
"""
