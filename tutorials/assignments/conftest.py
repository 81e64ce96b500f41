"""Give every check the ``student`` fixture, and print the points at the end of a run."""

pytest_plugins = ["checking.plugin"]
