import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import rosen

import skerry

BOX = [(-2, 2)] * 3


@pytest.mark.parametrize("algorithm", ["auto", "ga", "de", "lshade", "cmaes"])
def test_pickling_at_every_step_changes_nothing(algorithm):
    options = {"algorithm": algorithm, "max_evaluations": 500, "integrality": [1, 0, 0], "seed": 4}
    optimizer = skerry.Optimizer(BOX, x0=[0, 0.5, 0.5], **options)
    while not optimizer.done:
        points = optimizer.ask()
        optimizer = pickle.loads(pickle.dumps(optimizer))
        optimizer.tell([rosen(x) for x in points])
        optimizer = pickle.loads(pickle.dumps(optimizer))
    whole = skerry.minimize(rosen, BOX, x0=[0, 0.5, 0.5], **options)
    assert_array_equal(optimizer.result.x, whole.x)
    assert (optimizer.result.nfev, optimizer.result.stop) == (500, "evaluations")


def test_constraints_are_told_beside_the_values():
    optimizer = skerry.Optimizer({"a": (0, 5), "b": (0, 5)}, inequalities=1, equalities=1)
    while len(x := optimizer.ask()):
        optimizer.tell(x.sum(axis=1), np.column_stack([1 - x[:, 0], x[:, 1] - 2 * x[:, 0]]))
    assert optimizer.result.variables == pytest.approx({"a": 1, "b": 2}, abs=1e-6)


def test_several_objectives_give_a_front_at_any_moment():
    optimizer = skerry.Optimizer([(0, 1)], objectives=2)
    for _ in range(3):
        x = optimizer.ask()
        optimizer.tell(np.hstack([x, 1 - x]))
    front = optimizer.result
    assert len(front.x) > 10 and front.stop is None
    assert_allclose(front.fun.sum(axis=1), 1)


def test_a_wrong_tell_is_refused_and_may_be_put_right():
    optimizer = skerry.Optimizer(BOX, algorithm="de", population=8)
    with pytest.raises(skerry.Error, match="follow an ask"):
        optimizer.tell([1])
    points = optimizer.ask()
    with pytest.raises(skerry.Error, match=r"must have shape \(8,\)"):
        optimizer.tell([1, 2])
    assert_array_equal(optimizer.ask(), points)
    with pytest.raises(skerry.Error, match="points that were asked"):
        optimizer.tell(points[::-1], range(8))
    optimizer.tell(points, range(8))
    assert_array_equal(optimizer.result.x, points[0])
