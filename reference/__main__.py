"""The entry point of ``python -m reference``. Read next: :mod:`reference.cli`."""

import sys

from .cli import main

if __name__ == "__main__":
    sys.exit(main())
