"""Runs an instructor's gradescope-utils suite. None of this is in the student's kit.

Three processes take part. The tests run in an `examiner`, which is trusted and new each time. The
student's module is in a worker, and the examiner has `proxies` for it. The marker carries their
messages and keeps the time, in `invigilating`.
"""
