"""Programs written for SciPy's `differential_evolution`."""

import math

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint, rosen

import skerry

BOX = [(0, 2), (0, 2)]


def columns(x):
    return np.array([x[0] ** 2 + x[1], x[0] - x[1]])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "call",
    [
        {},
        {"bounds": Bounds([0, 1.5], 2)},
        {"func": lambda x: x[0] - math.log(x[0]), "bounds": [(0, 5)]},
        {"func": lambda x: 1 / float(x[0]) ** 2 + (x[0] - 1) ** 2, "bounds": [(-5, 5)]},
        {
            "constraints": NonlinearConstraint(lambda x: 1 / float(x[0] - 1), 0, 4),
            "polish": False,
            "tol": 1e-6,
        },
        {"func": lambda x, a, b: rosen(x - a) + b, "args": np.array([0.25, 3])},
        {"bounds": np.array([[2, 2], [-1, 5]])},
        {"func": lambda x, a, b: rosen(x - a) + b, "args": (0.25, 3)},
        {"constraints": LinearConstraint([[1, 1]], -np.inf, 1.9)},
        {"constraints": LinearConstraint(scipy.sparse.csr_array([[1, 1], [0, 1]]), 0, [1.9, 0.5])},
        {"constraints": Bounds([0, 0], [0.5, 2]), "polish": False, "tol": 1e-6},
        {"constraints": NonlinearConstraint(columns, -np.inf, 1)},
        {"constraints": NonlinearConstraint(columns, [0, 0.2], [1, 1]), "vectorized": True},
        {"bounds": [(1.5, 3.7), (0, 9)], "integrality": [True, False], "x0": [2.2, 1]},
        {"strategy": "rand1bin", "popsize": 20, "mutation": (0.5, 1), "recombination": 0.7},
        {"maxiter": 10**9, "tol": 1e-6, "polish": True, "init": "sobol", "updating": "deferred"},
        {"init": np.linspace([-1, 0], [3, 2], 9), "workers": map},
    ],
)
def test_the_answer_is_scipys_or_better(call):
    call = {"func": rosen, "bounds": BOX, "rng": 1} | call
    theirs, ours = optimize.differential_evolution(**call), skerry.differential_evolution(**call)
    assert ours.success and ours.maxcv == 0
    assert ours.fun <= theirs.fun + 1e-7
    assert_allclose(ours.x, theirs.x, atol=0.02)


def test_an_equality_holds_in_either_form():
    for line in (LinearConstraint([1, -2], 0, 0), {"type": "eq", "fun": lambda x: x[0] - 2 * x[1]}):
        result = skerry.minimize(lambda x: (x[0] - 2) ** 2 + x[1] ** 2, BOX, constraints=line)
        assert_allclose(result.x, [1.6, 0.8], atol=1e-5)
        assert result.success and result.maxcv < 2e-7


def test_no_feasible_point_is_no_success():
    result = skerry.minimize(rosen, BOX, constraints=LinearConstraint([1, 1], 5, 6))
    assert not result.success and result.maxcv == pytest.approx(1)
    assert "constraints[0]" in repr(result)


@pytest.mark.parametrize("workers", [1, map])
def test_an_objective_may_be_undefined_where_constraints_are_broken(workers):
    above = LinearConstraint([1, -1], 1, np.inf)
    result = skerry.minimize(
        lambda x: math.log(x[0] - x[1]), BOX, constraints=above, workers=workers
    )
    assert result.fun == pytest.approx(0, abs=1e-6)
    with pytest.raises(ValueError, match="math domain|positive"):
        skerry.minimize(lambda x: math.log(-1), BOX, constraints=above, workers=workers)


@pytest.mark.parametrize("fun", [rosen, "100*(x[2] - x[1]^2)^2 + (1 - x[1])^2"])
def test_a_callback_sees_the_best_so_far_and_may_stop(fun):
    seen = []

    def modern(intermediate_result):
        seen.append(intermediate_result)
        if len(seen) == 3:
            raise StopIteration

    result = skerry.minimize(fun, BOX, algorithm="de", callback=modern)
    assert (result.stop, result.success, len(seen)) == ("callback", False, 3)
    assert seen[0].nit < seen[1].nit < seen[2].nit == result.nit
    assert seen[0].fun == pytest.approx(rosen(seen[0].x)) and seen[0].fun >= result.fun

    points = []
    skerry.minimize(fun, BOX, callback=lambda xk, convergence: points.append(xk) or True)
    assert [x.shape for x in points] == [(2,)]


def test_arguments_may_come_in_scipys_order():
    result = skerry.differential_evolution(rosen, BOX, None, "best1bin", 4, 10, 0)
    assert (result.nit, result.nfev) == (4, 100)


def test_disp_prints_progress(capsys):
    skerry.minimize(rosen, BOX, algorithm="de", maxiter=3, disp=True)
    assert capsys.readouterr().out.count("f(x) = ") == 3


def test_a_seed_replays_a_run_in_each_of_its_forms():
    def search(**seed):
        return skerry.minimize(rosen, BOX, algorithm="random", max_evaluations=9, **seed)

    for make in (np.int64, np.random.default_rng, np.random.RandomState, np.random.SeedSequence):
        assert_array_equal(search(seed=make(5)).x, search(rng=make(5)).x)
        assert (search(seed=make(5)).x != search(seed=make(6)).x).all()
    fresh = search(seed=None)
    assert fresh.seed != search(seed=None).seed
    assert_array_equal(search(seed=fresh.seed).x, fresh.x)
