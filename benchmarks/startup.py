"""How long does a fresh interpreter take to import us, and to import the same tools from peers?

Both times include starting Python and importing NumPy.
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from .harness import Family, Row, Verdict

PEERS = (
    "sklearn.linear_model, sklearn.ensemble, sklearn.metrics, sklearn.model_selection, "
    "imblearn.over_sampling, imblearn.under_sampling, imblearn.pipeline"
)


def imports(modules: str) -> bool:
    return subprocess.run([sys.executable, "-c", f"import {modules}"], check=False).returncode == 0


def rows() -> Iterator[Row]:
    yield Row(
        "import",
        "a fresh interpreter",
        ours=partial(imports, "reference"),
        peers={"scikit-learn and imbalanced-learn": partial(imports, PEERS)},
        check=lambda ours, theirs: Verdict(ours, theirs, "exit status 0"),
    )


FAMILY = Family(rows, target=5)
