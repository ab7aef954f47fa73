"""`minimize` and `pareto` with each kind of objective."""

import copy
import ctypes
import json
import math
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import LowLevelCallable
from scipy.optimize import LinearConstraint, NonlinearConstraint

import skerry

EXAMPLES = Path(__file__).parents[2] / "examples"
BOX = [(-5, 5), (-5, 5)]
DOUBLES = ctypes.POINTER(ctypes.c_double)


def bowl(x):
    return (x[0] - 1) * (x[0] - 1) + (x[1] + 2) * (x[1] + 2)


@pytest.mark.parametrize("algorithm", ["auto", "ga", "de", "lshade", "cmaes", "random"])
def test_every_kind_of_objective_gives_the_same_bits(algorithm):
    def search(fun, **options):
        return skerry.minimize(fun, BOX, algorithm=algorithm, max_evaluations=700, **options)

    plain = search(bowl)
    compiled = ctypes.CFUNCTYPE(ctypes.c_double, DOUBLES)(bowl)
    formula = "(x[1] - 1)*(x[1] - 1) + (x[2] + 2)*(x[2] + 2)"
    for other in (search(bowl, vectorized=True), search(compiled), search(formula)):
        assert_array_equal(other.x, plain.x)
        assert (other.fun, other.nfev) == (plain.fun, 700)


def test_a_file_its_text_and_its_keys_give_what_the_command_gives():
    import tomllib

    path = EXAMPLES / "welded_beam.toml"
    command = [Path(skerry.__file__).parent / "bin/skerry", "optimize", path, "--json", "--seed=3"]
    (expected,) = json.loads(subprocess.check_output(command))["solutions"]
    for source in (path, str(path), path.read_text(), tomllib.loads(path.read_text())):
        result = skerry.minimize(source, seed=3)
        assert (result.variables, [result.fun]) == (expected["x"], expected["objectives"])


def test_a_formula_keeps_each_entrys_bounds_and_takes_arrays():
    result = skerry.minimize(
        "sum(i in 1..3, (x[i] - aim[i])^2)",
        [(0, 1), (2, 3), (-9.5, 9.5)],
        integrality=[0, 0, 1],
        parameters={"aim": np.array([5, 2.5, -3.2])},
    )
    assert_allclose(result.x, [1, 2.5, -3], atol=1e-6)


def test_named_variables_keep_their_order_whatever_their_kinds():
    bounds = {
        "ribs": {"integer": (1, 8)},
        "slack": (0, 1),
        "wood": {"choice": ["oak", 'a"sh\\']},
        "order": {"permutation": 3},
    }
    result = skerry.minimize(lambda x: abs(x[0] - 3) + x[1] - x[2] + x[3] - x[4], bounds)
    assert result.variables == {"ribs": 3, "slack": 0, "wood": 'a"sh\\', "order": [1, 3, 2]}
    assert list(result.x) == [3, 0, 2, 1, 3, 2]
    again = skerry.minimize(lambda x: 0, bounds, x0=result.variables, max_evaluations=1)
    assert again.variables == result.variables


def test_formulas_functions_and_matrices_mix():
    result = skerry.minimize(
        lambda x: x.sum(),
        [(0, 5)] * 4,
        constraints=[
            "x[1] == 2",
            LinearConstraint([0, 1, 0, 0], 1, 4),
            "x[4] >= least",
            NonlinearConstraint(lambda x: x[2] ** 2, 9, np.inf),
        ],
        parameters={"least": 0.5},
    )
    assert_allclose(result.x, [2, 1, 3, 0.5], atol=1e-6)


def test_a_low_level_callable_gets_its_user_data():
    def shifted(size, x, data):
        return sum((x[k] - ctypes.cast(data, DOUBLES)[0]) ** 2 for k in range(size))

    shift = ctypes.c_double(1.5)
    function = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int, DOUBLES, ctypes.c_void_p)(shifted)
    callback = LowLevelCallable(function, ctypes.cast(ctypes.pointer(shift), ctypes.c_void_p))
    assert_allclose(skerry.minimize(callback, BOX, max_evaluations=500).x, 1.5, atol=1e-6)


def test_a_numba_cfunc_gives_the_same_bits_on_any_number_of_threads():
    numba = pytest.importorskip("numba")

    @numba.cfunc("float64(CPointer(float64), intp)")
    def ripples(x, size):
        return sum([x[k] ** 2 - math.cos(9 * x[k]) for k in range(size)])

    one, many = (
        skerry.minimize(ripples, [(-3, 4)] * 5, islands=4, max_evaluations=50_000, threads=threads)
        for threads in (None, 4)
    )
    assert one.fun == pytest.approx(-5)
    assert_array_equal(one.x, many.x)


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_function_may_keep_and_change_its_argument(vectorized):
    kept = []

    def vandal(x):
        value = bowl(x)
        x *= 100
        kept.append((x, x.copy()))
        return value

    limit = NonlinearConstraint(lambda x: x[0], -np.inf, 0.5)
    result = skerry.minimize(vandal, BOX, constraints=limit, vectorized=vectorized)
    assert_allclose(result.x, [0.5, -2], atol=1e-6)
    assert all((x == then).all() for x, then in kept)


@pytest.mark.parametrize(
    "wrap", [np.float32, int, lambda v: [v], lambda v: np.array(v), lambda v: np.array([[v]])]
)
def test_a_number_may_come_in_any_wrapping(wrap):
    assert skerry.minimize(
        lambda x: wrap(bowl(x) + 7), BOX, max_evaluations=300
    ).fun == pytest.approx(7, abs=1e-3)


def test_undefined_points_rank_last():
    result = skerry.minimize(lambda x: math.nan if x[0] < 0 else (x[0] - 0.5) ** 2, [(-1, 1)])
    assert_allclose(result.x, 0.5, atol=1e-6)
    lost = skerry.minimize(lambda x: math.nan, BOX, max_evaluations=100)
    assert not lost.success and math.isnan(lost.fun) and lost.x.shape == (2,)


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_masked_value_is_undefined(vectorized):
    result = skerry.minimize(lambda x: 1 + np.ma.sqrt(x[0]), [(-3, 1)], vectorized=vectorized)
    assert result.x[0] >= 0 and result.fun == pytest.approx(1, abs=1e-4)


def test_a_costly_function_sees_no_point_twice_and_every_call_is_counted():
    seen = []
    result = skerry.minimize(lambda x: seen.append(tuple(x)) or bowl(x), BOX, costly=True)
    assert result.nfev == len(seen) == len(set(seen)) < 1000
    assert result.fun < 1e-8


def test_a_checkpoint_resumes_after_an_exception_as_if_nothing_had_happened(tmp_path):
    calls = []

    def fragile(x):
        calls.append(x)
        if len(calls) == 333:
            raise OSError
        return bowl(x)

    options = {"algorithm": "de", "max_evaluations": 900}
    with pytest.raises(OSError):
        skerry.minimize(fragile, BOX, checkpoint=tmp_path / "saved", **options)
    resumed = skerry.minimize(fragile, BOX, checkpoint=tmp_path / "saved", **options)
    assert resumed.resumed and len(calls) == 902
    assert_array_equal(resumed.x, skerry.minimize(bowl, BOX, **options).x)


@pytest.mark.parametrize(
    "change", [{"args": (2,)}, {"fun": lambda x, a: a - x[0]}, {"bounds": [(0, 2)]}]
)
def test_a_checkpoint_of_another_problem_is_refused_and_kept(change, tmp_path):
    saved = tmp_path / "saved"
    call = {"fun": lambda x, a: (x[0] - a) ** 2 + a, "bounds": [(0, 3)], "args": (1,)}
    skerry.minimize(**call, checkpoint=saved, max_evaluations=50)
    before = saved.read_bytes()
    with pytest.raises(skerry.Error, match="saved"):
        skerry.minimize(**call | change, checkpoint=saved, max_evaluations=100)
    assert saved.read_bytes() == before


@pytest.mark.parametrize(
    ("fun", "options"),
    [
        (lambda x: (x[0] ** 2, (x[0] - 2) ** 2), {}),
        (lambda x: np.array([x[0] ** 2, (x[0] - 2) ** 2]), {"objectives": 2}),
        (lambda x: [x[0] ** 2, (x[0] - 2) ** 2], {"vectorized": True}),
        ([lambda x: x[0] ** 2, lambda x: (x[0] - 2) ** 2], {}),
        ([lambda x: x[0] ** 2, "(x[1] - 2)^2"], {}),
        (["x[1]^2", "(x[1] - 2)^2"], {}),
    ],
)
def test_a_front_comes_from_any_form(fun, options):
    limit = LinearConstraint([1], 0.5, np.inf)
    front = skerry.pareto(fun, [(-5, 5)], constraints=limit, max_evaluations=4000, **options)
    x = front.x[:, 0]
    assert front.success and len(x) > 50 and front.nfev <= 4000
    assert_allclose([x.min(), x.max()], [0.5, 2], atol=0.02)
    assert_allclose(front.fun, np.column_stack([x**2, (x - 2) ** 2]))
    assert 0.9 < x[front.knee] < 1.6


def test_a_checkpoint_is_refused_if_the_function_has_changed_unless_it_is_noisy(tmp_path):
    aim, noise = {"at": 1}, np.random.default_rng(0)

    def search(spread, budget):
        def fun(x):
            return (x[0] - aim["at"]) ** 2 + spread * noise.random()

        return skerry.minimize(fun, BOX, checkpoint=tmp_path / str(spread), max_evaluations=budget)

    search(0, 50), search(1, 50)
    assert search(1, 100).resumed
    aim["at"] = 3
    with pytest.raises(skerry.Error, match="another value"):
        search(0, 100)


def test_results_print_draw_copy_and_pickle(tmp_path):
    result = skerry.minimize({"title": "<b>", "minimize": "a^2", "variables": {"a": [1, 2]}})
    assert "The least objective found is 1." in repr(result)
    assert "&lt;svg" in result._repr_html_() and "<b>" not in result._repr_html_()
    copy.copy(result).report(tmp_path / "page.html")
    assert "<svg" in (tmp_path / "page.html").read_text()
    twin = pickle.loads(pickle.dumps(result))
    assert (repr(twin), twin.variables, twin["fun"]) == (repr(result), {"a": 1}, 1)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        ({"fun": lambda x: x}, ValueError, r"shape \(2,\), but it must return one number"),
        ({"fun": lambda x: None}, TypeError, "returned None"),
        ({"fun": lambda x: "1"}, TypeError, "returned '1'"),
        ({"fun": lambda x: np.complex128(1j)}, TypeError, "real numbers"),
        ({"fun": lambda x: x.sum(1), "vectorized": True}, ValueError, "a column for each point"),
        ({"fun": lambda x: x.sum(), "vectorized": True}, ValueError, "a column for each point"),
        ({"fun": 3}, TypeError, "a function or a formula"),
        ({"fun": ctypes.CFUNCTYPE(ctypes.c_float, DOUBLES)(bowl)}, TypeError, r"double \(int n"),
        ({"fun": "x[0]"}, ValueError, "x"),
        ({"fun": "x[1]", "bounds": None}, ValueError, "give bounds"),
        ({"fun": [bowl, bowl]}, ValueError, "skerry.pareto"),
        ({"bounds": None}, TypeError, "bounds is missing"),
        ({"bounds": (0, 1)}, ValueError, "pair for each variable"),
        ({"bounds": [(0, None)]}, ValueError, r"bounds\[0\] is open"),
        ({"bounds": [(0, 1), (1, 0)]}, ValueError, r"x\[1\] has the bounds \[1, 0\]"),
        ({"bounds": [(0.2, 0.8)], "integrality": True}, ValueError, "no whole number"),
        ({"integrality": [1, 0, 1]}, ValueError, "3 entries"),
        ({"x0": [9, 0]}, ValueError, r"x\[0\] = 9"),
        ({"x0": [0]}, ValueError, "a point has 2 numbers"),
        ({"constraints": bowl}, TypeError, "NonlinearConstraint"),
        ({"constraints": LinearConstraint([1, 2, 3], 0, 1)}, ValueError, "2 finite columns"),
        ({"constraints": NonlinearConstraint(bowl, 1, 0)}, ValueError, "nothing meets"),
        ({"max_evalutions": 5}, TypeError, "max_evaluations"),
        ({"max_evaluations": 2.5}, TypeError, "whole number"),
        ({"seed": -1}, ValueError, "seed is -1"),
        ({"algorithm": "best"}, ValueError, "'cmaes'"),
        ({"precision": "single"}, ValueError, "formulas"),
    ],
)
def test_a_mistake_is_named(call, kind, message):
    with pytest.raises(kind, match=message):
        skerry.minimize(**{"fun": bowl, "bounds": BOX} | call)


def test_the_command_starts_without_numpy():
    script = "import sys, skerry.__main__; assert 'numpy' not in sys.modules"
    folder = Path(skerry.__file__).parents[1]
    assert subprocess.run([sys.executable, "-c", script], cwd=folder).returncode == 0
