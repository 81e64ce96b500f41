"""What do a point's nearest neighbours say?

Source: the slides' table names k-NN, and credits Fix and Hodges (1951). The definition is
standard; their k, distance and scaling are not given.

Notation: η̂(x) is the share of positives among the k training rows nearest to x, by
Euclidean distance. Equal distances go to the earlier row.

Read next: :mod:`reference.rbfn`.
"""

from __future__ import annotations

from dataclasses import dataclass

from .inputs import Floats, check_count
from .neighbours import nearest
from .tree import Voter


@dataclass(eq=False, repr=False)
class KNearestNeighbours(Voter):
    """Answer +1 where η̂ is above p̂. ``threshold=0.5`` gives the usual majority vote.

    A rare class seldom wins a majority, even on its own ground:

    >>> X, y = [[x] for x in range(10)], [0] * 8 + [1] * 2
    >>> [KNearestNeighbours(5, t).fit(X, y).predict([[9]]).item() for t in ("prior", 0.5)]
    [1, 0]
    """

    n_neighbors: int = 5
    threshold: float | str = "prior"

    def _learn(self, X: Floats, y: Floats) -> None:
        check_count("n_neighbors", self.n_neighbors)
        if self.n_neighbors > len(X):
            raise ValueError(
                f"n_neighbors={self.n_neighbors}, but there are only {len(X)} rows; ask for fewer"
            )
        self._set_threshold(y)
        self.rows_, self.positive_ = X.copy(), y > 0

    def _eta_hat(self, X: Floats) -> Floats:
        votes: Floats = self.positive_.take(nearest(self.rows_, X, self.n_neighbors)).mean(axis=1)
        return votes
