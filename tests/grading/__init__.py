"""The grader's slow tests, which start many processes: ``python -m pytest tests/grading``."""
