"""Timings beside scikit-learn and imbalanced-learn. Run ``python -m benchmarks --help``.

Every module here that defines ``FAMILY`` is a family of rows, found by that name alone.
:mod:`benchmarks.harness` says how to write one.
"""
