"""Runs an instructor's gradescope-utils suite. None of this is in the student's kit.

Three processes take part. The tests run in the suite process, which is trusted and new each time.
The student's module is in a worker, and the tests use proxies for it, from `remote`. The marker
carries their messages and keeps the time, in `scoring`.
"""
