"""The slides' other classifiers, beside the nearest thing that the peers can be made to do.

Only k-NN has a true peer. RBFN faces the same design on ``KMeans`` and ``LogisticRegression``,
VCB-SVM faces ``RUSBoostClassifier`` on five linear SVMs, and ISDA faces a projection on as
many directions followed by ``RandomForestClassifier``.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from imblearn.ensemble import RUSBoostClassifier
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from reference.inputs import Floats, Labels
from reference.isda import ISDA
from reference.knn import KNearestNeighbours
from reference.measures import am
from reference.rbfn import MOST_ROUNDS, RBFNetwork
from reference.vcb_svm import VCBSVM

from .harness import Family, Row, higher
from .inputs import samples
from .trees import fit_and_predict

SAME_PRODUCT = "both do one matrix product, and we also settle near ties exactly"


class Peer:
    """A classifier ``top`` on derived ``features``."""

    top: Any
    features: Any

    def predict(self, X: Floats) -> Any:
        return self.top.predict(self.features(X))

    def predict_proba(self, X: Floats) -> Any:
        return self.top.predict_proba(self.features(X))


class PeerRBFN(Peer):
    """Ten centres for each class, normalised Gaussian units, and logistic regression."""

    def fit(self, X: Floats, y: Labels) -> PeerRBFN:
        ours = RBFNetwork()
        settings = {"init": "random", "n_init": 1, "max_iter": MOST_ROUNDS, "random_state": 0}
        found = [KMeans(ours.n_centres, **settings).fit(X[y == label]) for label in (0, 1)]
        self.centres = np.concatenate([one.cluster_centers_ for one in found])
        self.width = sum(one.inertia_ for one in found) / len(X)
        top = LogisticRegression(C=1 / (2 * ours.lam * len(X)), solver="newton-cholesky")
        self.top, self.classes_ = top.fit(self.features(X), y), np.unique(y)
        return self

    def features(self, X: Floats) -> Any:
        return softmax(euclidean_distances(X, self.centres, squared=True) / -self.width, axis=1)


class PeerISDA(Peer):
    """Linear discriminants of subclasses as large as ours, and a forest on them."""

    def fit(self, X: Floats, y: Labels) -> PeerISDA:
        subclass, size = np.empty(len(y), int), y.sum() / ISDA().n_subclasses
        for label in (0, 1):
            own = X[y == label]
            place = PCA(1, random_state=0).fit_transform(own)[:, 0].argsort().argsort()
            subclass[y == label] = 2 * (place * round(len(own) / size) // len(own)) + label
        self.features = LinearDiscriminantAnalysis().fit(X, subclass).transform
        top = RandomForestClassifier(min_samples_split=10, random_state=0)
        self.top, self.classes_ = top.fit(self.features(X), y), np.unique(y)
        return self


class PeerBoost(RUSBoostClassifier):  # type: ignore[misc]
    """Its classes are balanced, so its own vote stands in for the cut at p̂."""

    def predict_proba(self, X: Floats) -> Any:
        return np.eye(2)[self.predict(X)]


def knn_rows(name: str, X: Floats, y: Labels) -> Iterator[Row]:
    """Time the fit together with the search, since a tree's index moves work between them."""

    def votes(model: Any) -> Any:
        return model.fit(X[::2], y[::2]).predict_proba(X[1::2])[:, 1]

    peers = {way: KNeighborsClassifier(algorithm=way) for way in ("brute", "kd_tree")}
    check = higher("held-out AM", lambda eta: am(y[1::2], eta > y.mean()), tolerance=0.02)
    calls = {way: partial(votes, peer) for way, peer in peers.items()}
    ours = partial(votes, KNearestNeighbours())
    yield Row("k-NN fit and predict", name, ours, calls, check, SAME_PRODUCT)


def rows() -> Iterator[Row]:
    for sample in samples((600, 8), "pc1", "satimage", (10_000, 10), (5000, 10, True), (500, 1000)):
        yield from knn_rows(*sample)
        yield from fit_and_predict("RBFN", sample, RBFNetwork(), {"KMeans": PeerRBFN()})
        # Boosting's weights sum to 1, so C = n is our C = 1.
        boost = PeerBoost(LinearSVC(C=len(sample.y)), n_estimators=5, random_state=0)
        yield from fit_and_predict("VCB-SVM", sample, VCBSVM(), {"RUSBoost": boost})
        yield from fit_and_predict("ISDA", sample, ISDA(), {"LDA": PeerISDA()})


FAMILY = Family(rows, target=1)
