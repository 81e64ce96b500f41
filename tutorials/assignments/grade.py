"""Mark submissions, or pack an assignment. Run with --help, or read docs/teaching.md."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[2]))  # the library, if not installed
    from grader.cli import main

    sys.exit(main())
