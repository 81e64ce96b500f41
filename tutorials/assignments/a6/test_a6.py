"""The checks for assignment 6. Run them with `python -m pytest`."""

import cmath
import copy

import a6_tools as tools
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from checking import BREAK_IT, Task, explore_check

first = Task("first_layer", "the handout, under 'first_layer', and Chapter 12")
second = Task("second_layer", "the handout, under 'second_layer', and Chapter 12")
output = Task("output_layer", "the handout, under 'output_layer', and Chapter 12")
forward = Task("forward", "the handout, under 'forward', and Chapter 13")
backward = Task("backward", "the handout, under 'backward', and Chapter 13")

quarters = st.sampled_from([0.5, 0.25, 0.75, 1.0, 0.0])


@st.composite
def trees(draw, most=5, k=None):
    """Draw a tree on two features, with 2 to ``most`` leaves."""
    k = k or draw(st.integers(2, most))
    if k == 1:
        return {"value": draw(quarters)}
    on_left = draw(st.integers(1, k - 1))
    left, right = draw(trees(k=on_left)), draw(trees(k=k - on_left))
    return tools.node(draw(st.integers(0, 1)), draw(quarters), left, right)


@first(points=8)
@given(trees(), st.sampled_from([2, 3]))
def test_each_unit_measures_how_far_x_is_past_its_threshold(student, tree, d):
    splits = tools.splits(tree)
    W1, b1 = student.parts(student.first_layer(tree=tree, d=d), "W1", "b1")
    W1, b1 = student.numbers(W1, (len(splits), d), "W1"), student.numbers(b1, (len(splits),), "b1")
    for x in [np.zeros(d), *np.eye(d)]:
        past = np.array([x[split["feature"]] - split["threshold"] for split in splits])
        slips = {
            "b1 is the threshold; it should be minus the threshold": past - 2 * (past - W1 @ x)
        }
        student.expect(W1 @ x + b1, past, slips, f"at x = {x.tolist()}, W1 @ x + b1 =")


def turns(tree, path=()):
    """Return, for each leaf, the (split, side) pairs on its path. The right side is +1."""
    if "value" in tree:
        return [path]
    return turns(tree["left"], (*path, (tree, -1))) + turns(tree["right"], (*path, (tree, 1)))


def wrong_turns(tree, u):
    """Count, for each leaf, the decisions on its path that the first layer's output u denies."""
    said = {id(split): value for split, value in zip(tools.splits(tree), u, strict=True)}
    return np.array([sum(1 - side * said[id(s)] for s, side in path) / 2 for path in turns(tree)])


def check_second_layer(student, tree, cause=""):
    """A ``cause`` is blamed for any wrong value."""
    k = len(tools.leaves(tree))
    W2, b2 = student.parts(student.second_layer(tree=tree), "W2", "b2")
    W2, b2 = student.numbers(W2, (k, k - 1), "W2"), student.numbers(b2, (k,), "b2")
    for u in [np.ones(k - 1), *(1 - 2 * np.eye(k - 1))]:
        z = 0.5 - 2 * wrong_turns(tree, u)
        slips = {
            "the 1/2 is missing from b2, so a leaf's own unit sits at 0": z - 0.5,
            "left and right are swapped: right is +1": 0.5 - 2 * wrong_turns(tree, -u),
            "each depth is one too large: it counts splits, not nodes": z - 1,
        }
        slips = {cause: W2 @ u + b2} if cause else slips
        student.expect(W2 @ u + b2, z, slips, f"at u = {u.tolist()}, W2 @ u + b2 =")


@second(points=4)
def test_the_second_layer_of_one_split(student):
    check_second_layer(student, tools.node(0, 0.5, 0.25, 0.75))


@second(points=8)
@given(trees())
def test_the_second_layer_of_any_tree(student, tree):
    distinct = copy.deepcopy(tree)
    for j, leaf in enumerate(tools.leaves(distinct)):
        leaf["value"] = j / 4
    check_second_layer(student, distinct)
    check_second_layer(student, tree, "`in` or `index` confuses leaves of equal value; use `is`")


@output(points=6)
@given(trees())
def test_the_output_is_the_value_of_the_one_lit_leaf(student, tree):
    values = np.array([leaf["value"] for leaf in tools.leaves(tree)])
    w3, b3 = student.parts(student.output_layer(tree=tree), "w3", "b3")
    w3, b3 = student.numbers(w3, values.shape, "w3"), student.numbers(b3, (), "b3")
    for v, value in zip(
        [*(2 * np.eye(len(values)) - 1), -np.ones(len(values))], [*values, 0], strict=True
    ):
        slips = {"you treat an unlit leaf as 0, but it is -1": values @ v}
        student.expect(w3 @ v + b3, value, slips, f"at v = {v.tolist()}, w3 @ v + b3 =")


@st.composite
def cases(draw):
    """Draw a small net with dense weights, as after training, and rows and betas for it."""
    n, d, k = draw(st.integers(1, 3)), draw(st.integers(1, 2)), draw(st.integers(2, 3))
    rng = np.random.default_rng(draw(st.integers(0, 9)))
    shapes = [(k - 1, d), (k - 1,), (k, k - 1), (k,), (k,), (), (n, d)]
    *weights, X = (rng.choice([-0.7, -0.4, -0.1, 0.2, 0.3, 0.9], shape) for shape in shapes)
    beta1, beta2 = draw(st.sampled_from([1.0, 2.0])), draw(st.sampled_from([1.0, 0.5, 3.0]))
    net = dict(zip(tools.KEYS, weights, strict=True))
    return net, X, rng.integers(2, size=n).astype(float), beta1, beta2


def by_unit(net, X, beta1, beta2, inside=True):
    """Run the net one unit at a time, in complex numbers. Return (U, V, t)."""

    def layer(W, b, beta, rows):
        units = list(zip(W, b, strict=True))
        return [
            [cmath.tanh(beta * (w @ x) + (beta if inside else 1) * c) for w, c in units]
            for x in rows
        ]

    U = layer(net["W1"], net["b1"], beta1, X)
    V = layer(net["W2"], net["b2"], beta2, U)
    return np.array(U), np.array(V), np.array([net["w3"] @ v + net["b3"] for v in V])


@forward(points=8)
@given(cases())
def test_the_forward_pass(student, case):
    net, X, _, beta1, beta2 = case
    got = student.parts(student.forward(net=net, X=X, beta1=beta1, beta2=beta2), "U", "V", "t")
    wrong = {
        "beta does not multiply the bias": by_unit(net, X, beta1, beta2, inside=False),
        "the two betas are swapped": by_unit(net, X, beta2, beta1),
    }
    for i, expected in enumerate(by_unit(net, X, beta1, beta2)):
        slips = {cause: layers[i].real for cause, layers in wrong.items()}
        student.expect(got[i], expected.real, slips, f"{'UVt'[i]} =")


def slope(key, net, X, y, beta1, beta2):
    """Differentiate the loss by nudging each weight along the imaginary axis, which is exact."""
    result, step = np.zeros(np.shape(net[key])), 1e-20
    for place in np.ndindex(result.shape):
        nudged = np.array(net[key], dtype=complex)
        nudged[place] += step * 1j
        t = by_unit(net | {key: nudged}, X, beta1, beta2)[2]
        result[place] = np.mean((t - y) ** 2).imag / step
    return result


def check_gradient(student, case, keys):
    net, X, y, beta1, beta2 = case
    layers = tuple(layer.real for layer in by_unit(net, X, beta1, beta2))
    got = student.backward(net=net, X=X, y=y, layers=layers, beta1=beta1, beta2=beta2)
    student.require(isinstance(got, dict) and set(keys) <= set(got), f"a dict with {keys}", got)
    for key in keys:
        expected = slope(key, *case)
        slips = {
            "the factor 2 from the square is missing": expected / 2,
            "the rows are summed, not averaged: a factor 1/n is missing": expected * len(y),
        }
        betas = {"1": {"beta1": beta1, "beta2": beta2}, "2": {"beta2": beta2}, "3": {}}[key[1]]
        slips |= {f"the factor {name} is missing": expected / betas[name] for name in betas}
        student.expect(got[key], expected, slips, f"the gradient for {key} to be")


@backward(points=4)
@given(cases())
def test_the_gradient_of_the_output_layer(student, case):
    check_gradient(student, case, ["w3", "b3"])


@backward(points=6)
@given(cases())
def test_the_gradient_of_the_second_layer(student, case):
    check_gradient(student, case, ["W2", "b2"])


@backward(points=6)
@given(cases())
def test_the_gradient_of_the_first_layer(student, case):
    check_gradient(student, case, ["W1", "b1"])


test_explore_gives_a_figure_and_an_answer = explore_check()


def your_values(rng):
    """The tree has one leaf of value 1: a box that is open at the top."""
    low, high, floor = rng.randint(10, 30), rng.randint(70, 90), rng.randint(20, 60)
    box = tools.node(0, high / 100, tools.node(1, floor / 100, 0.0, 1.0), 0.0)
    distance = rng.randint(30, 80) / 1000
    betas = {"beta1": round(rng.randint(80, 90) / 100 / distance, 1), "beta2": 2.0}
    return {"tree": tools.node(0, low / 100, 0.0, box), **betas, "distance": distance}


def check_disagreement(student, share):
    yours = your_values(student.seeded("a6"))
    x = student.numbers(student.disagreement(**yours), (2,), "a point (x0, x1)")
    tree, beta1, beta2, distance = yours.values()
    student.require((abs(x - 0.5) <= 0.5).all(), "a point of the unit square", x)
    past = np.array([x[split["feature"]] - split["threshold"] for split in tools.splits(tree)])
    nearest, wanted = abs(past).min(), share * distance
    student.require(nearest >= wanted - 1e-9, f"a distance of {wanted:g} from every split", nearest)
    lit = (1 + np.tanh(beta2 * (0.5 - 2 * wrong_turns(tree, np.tanh(beta1 * past))))) / 2
    t, value = lit @ [leaf["value"] for leaf in tools.leaves(tree)], tools.values(tree, x[None])[0]
    wanted = f"the net's output and the tree's value, {value:g}, on opposite sides of 1/2"
    student.require((t > 0.5) != (value > 0.5), wanted, t)


@BREAK_IT(points=10)
def test_they_disagree_at_half_your_distance(student):
    check_disagreement(student, 0.5)


@BREAK_IT(points=20)
def test_they_disagree_at_your_distance(student):
    check_disagreement(student, 1)
