"""The slides' Algorithms 1 and 2, loop for loop, on lists of (x, y) with y in {0, 1}.

Nothing here comes from the library. Decimal's 28 digits tell exact ties from near ones.
"""

from decimal import Decimal
from functools import cache

TIE = Decimal("1e-20")


def count(T, label):
    return sum(y == label for _, y in T)


@cache
def root_of_share(part, whole):
    return (Decimal(part) / whole).sqrt()


def hellinger_squared(T, L, R):
    return sum(
        (root_of_share(count(S, 1), count(T, 1)) - root_of_share(count(S, 0), count(T, 0))) ** 2
        for S in (L, R)
    )


@cache
def impurity(name, positives, rows):
    q = Decimal(positives) / rows
    if name == "entropy":
        return -sum(share * share.ln() for share in (q, 1 - q) if share)
    return {"gini": 2 * q * (1 - q), "misclassification": min(q, 1 - q)}.get(
        name, (q * (1 - q)).sqrt()
    )


def drop(name, T, L, R):
    """Eq. (0.1), times the number of rows."""
    whole, left, right = (len(S) * impurity(name, count(S, 1), len(S)) for S in (T, L, R))
    return whole - left - right


def parted(T, f, v):
    return [row for row in T if row[0][f] < v], [row for row in T if row[0][f] >= v]


def CBH(T, f, criterion="hellinger", min_leaf=0):
    """Algorithm 1, before the root is taken. With ``min_leaf=0`` it is as printed."""
    Hellinger, best_criterion = -1, None
    for v in sorted({x[f] for x, _ in T}):
        L, R = parted(T, f, v)
        if min(len(L), len(R)) < min_leaf:
            continue
        cur_val = (
            hellinger_squared(T, L, R) if criterion == "hellinger" else drop(criterion, T, L, R)
        )
        if cur_val > Hellinger + TIE:
            Hellinger, best_criterion = cur_val, v
    return Hellinger, best_criterion


def argmax_f(T, criterion, min_leaf):
    best, choice = -1, None
    for f in range(len(T[0][0])):
        value, v = CBH(T, f, criterion, min_leaf)
        if value > best + TIE:
            best, choice = value, (f, v)
    return choice


def HDDT(T, C, criterion="hellinger", min_leaf=1):
    """Algorithm 2, with a stop for pure nodes. A leaf is (positives, negatives)."""
    counts = count(T, 1), count(T, 0)
    if len(T) < C or 0 in counts or not (choice := argmax_f(T, criterion, min_leaf)):
        return counts
    return (*choice, *(HDDT(S, C, criterion, min_leaf) for S in parted(T, *choice)))


def best_first(T, C, criterion, min_leaf, max_leaves):
    """Cut one leaf at a time. A node's name is its path; on a tie the shortest, then the left."""
    leaves, cuts = {"": T}, {}
    while len(leaves) < max_leaves:
        best, winner = -1, None
        for path in sorted(leaves, key=lambda path: (len(path), path)):
            S = leaves[path]
            if len(S) >= C and 0 < count(S, 1) < len(S):
                choice = argmax_f(S, criterion, min_leaf)
                if choice and (gain := drop(criterion, S, *parted(S, *choice))) > best + TIE:
                    best, winner = gain, (path, choice)
        if winner is None:
            break
        path, cuts[winner[0]] = winner
        leaves[path + "L"], leaves[path + "R"] = parted(leaves.pop(path), *cuts[path])

    def nested(path):
        if path in leaves:
            return count(leaves[path], 1), count(leaves[path], 0)
        return (*cuts[path], nested(path + "L"), nested(path + "R"))

    return nested("")


def as_nested(tree, node=0):
    """Write one of the library's trees in the same form."""
    if tree.feature[node] < 0:
        return tree.positives[node], tree.negatives[node]
    children = (as_nested(tree, tree.left[node] + side) for side in (0, 1))
    return tree.feature[node], tree.threshold[node], *children


def traverse(nested, x):
    """Return t_n(x)."""
    while len(nested) == 4:
        f, v, left, right = nested
        nested = left if x[f] < v else right
    return nested[0] / sum(nested)
