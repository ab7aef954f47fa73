"""Functions of GPU arrays. Most of these need a GPU, and one of PyTorch, CuPy and JAX."""

import functools
import gc
import os
import signal
import threading
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, NonlinearConstraint

import skerry

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

BOX = [(-2, 3)] * 5
SHORT = {"islands": 3, "population": 40, "max_generations": 60}


@functools.cache
def has_gpu():
    try:
        skerry.minimize("x[1]", [(0, 1)], device="cuda", algorithm="random", max_evaluations=10)
    except skerry.Error:
        return False
    return True


def library(name):
    if not has_gpu():
        pytest.skip("there is no GPU")
    return pytest.importorskip(name)


@pytest.fixture(params=["torch", "cupy", "jax.numpy"])
def xp(request):
    return library(request.param)


@pytest.fixture
def torch():
    return library("torch")


@pytest.fixture
def cupy():
    return library("cupy")


def minimize(function, xp, bounds=BOX, **options):
    return skerry.minimize(function, bounds, device="cuda", xp=xp, vectorized=True, **options)


def pareto(function, xp, **options):
    return skerry.pareto(function, [(0, 1)] * 6, device="cuda", xp=xp, vectorized=True, **options)


def sphere(x):
    return ((x - 0.25) ** 2).sum(0)


def zdt1(x):
    g = 1 + 9 * x[1:].mean(0)
    return x[0], g * (1 - (x[0] / g) ** 0.5)


def same(a, b):
    return (a.nfev, a.nit, a.stop) == (b.nfev, b.nit, b.stop) and np.array_equal(a.x, b.x)


def test_what_cannot_run_on_the_gpu_is_refused_with_or_without_one():
    with pytest.raises(skerry.Error, match="vectorized=True"):
        skerry.minimize(sphere, BOX, device="cuda")
    with pytest.raises(TypeError, match="xp is numpy, but it must be torch"):
        minimize(sphere, np)
    with pytest.raises(TypeError, match="xp is 'torch'"):
        minimize(sphere, "torch")
    if not has_gpu():
        with pytest.raises(skerry.Error, match="driver|GPU"):
            minimize(sphere, None)


def test_the_default_keeps_many_candidates_on_the_gpu_and_stops_by_itself(xp):
    seen = []

    def function(x):
        seen.append((tuple(x.shape), x.__dlpack_device__()[0], str(x.dtype)))
        return sphere(x)

    result = minimize(function, xp)
    assert (result.device, result.algorithm, result.stop) == ("cuda", "de", "converged")
    assert result.x == pytest.approx([0.25] * 5, abs=1e-6)
    ((shape, device, kind),) = set(seen)
    assert (shape, device, result.nfev) == ((5, 4096), 2, 4096 * len(seen))
    assert kind.endswith("float32" if xp.__name__ == "jax.numpy" else "float64")


def test_any_library_takes_the_candidates_without_xp(xp):
    def function(x):
        assert x.shape == (5, 120)
        return sphere(xp.from_dlpack(x))

    options = {**SHORT, "precision": "single"}
    assert same(minimize(function, None, **options), minimize(sphere, xp, **options))


def test_a_function_for_numpy_is_told_about_xp(torch):
    with pytest.raises(TypeError, match="xp=torch"):
        minimize(sphere, None)


@pytest.mark.parametrize("algorithm", ["de", "ga"])
@pytest.mark.parametrize(
    ("size", "options"),
    [
        (5, SHORT),
        (37, {**SHORT, "precision": "single", "topology": "full", "migrants": 2}),
        (33, {"islands": 2, "population": 1024, "max_generations": 30}),
        (20, {"islands": 3, "population": 1500, "max_generations": 30}),
        (18, {"islands": 2, "population": 9001, "max_generations": 30, "precision": "single"}),
        (6, {**SHORT, "integrality": [1, 0, 1, 0, 0, 1], "x0": [0, 0.3, 0, 0.3, 0.3, 0]}),
        (19, {"islands": 1, "population": 1100, "max_generations": 30, "integrality": True}),
        (5, {**SHORT, "constraints": "x[1] + x[2] == 1", "migration_interval": 7}),
        (3, {"islands": 4, "population": 32, "target": 1e-3}),
        (3, {"islands": 4, "population": 32, "patience": 5000, "selection": "tournament"}),
        (3, {"islands": 4, "population": 32, "max_evaluations": 5000}),
    ],
)
def test_a_search_has_the_bits_of_the_fused_kernel(cupy, algorithm, size, options):
    bounds = [(-2, 3 + k % 3) for k in range(size)]
    options = {**options, "algorithm": algorithm, "seed": 3}
    formula = f"max(i in 1..{size}, abs(x[i] - 0.25))"
    fused = skerry.minimize(formula, bounds, device="cuda", **options)
    result = minimize(lambda x: abs(x - 0.25).max(0), cupy, bounds, **options)
    assert same(result, fused)
    assert result.fun == pytest.approx(fused.fun, rel=1e-6)


@pytest.mark.parametrize("algorithm", ["auto", "cmaes", "lshade"])
def test_algorithms_on_the_host_evaluate_on_the_gpu(xp, algorithm):
    result = minimize(sphere, xp, algorithm=algorithm, max_evaluations=6000)
    assert (result.device, result.nfev) == ("cuda", 6000)
    assert result.fun < 1e-6


@pytest.mark.parametrize("algorithm", ["de", "auto"])
def test_constraints_of_every_kind_hold(torch, algorithm):
    def spoiling(x):
        value = x[2:4].clone()
        x.fill_(99)
        return value

    constraints = [
        NonlinearConstraint(lambda x: x[0] ** 2, 1, np.inf),
        NonlinearConstraint(spoiling, 0.5, 2),
        LinearConstraint([[0, 2, 0, 0, 0]], -np.inf, -1),
        "x[5] >= 0.75",
    ]
    options = {"algorithm": algorithm, "max_evaluations": 100_000}
    result = minimize(
        lambda x: x.sub_(0.25).square().sum(0), torch, constraints=constraints, **options
    )
    assert result.success and result.maxcv == 0
    assert result.x == pytest.approx([1, -0.5, 0.5, 0.5, 0.75], abs=1e-5)


def test_an_impossible_constraint_reports_its_violation(torch):
    result = minimize(sphere, torch, constraints=NonlinearConstraint(lambda x: x[0], 5, 6), **SHORT)
    assert not result.success
    assert result.maxcv == pytest.approx(5 - result.x[0])


@pytest.mark.parametrize("algorithm", ["nsga2", "nsga3"])
def test_a_front_has_the_objectives_of_its_points(xp, algorithm):
    limit = NonlinearConstraint(lambda x: x[0], 0.2, np.inf)
    result = pareto(zdt1, xp, algorithm=algorithm, max_generations=200, constraints=limit)
    assert len(result.x) > 50 and result.x[:, 0].min() >= 0.2
    assert result.fun == pytest.approx(np.transpose(zdt1(result.x.T)), abs=1e-5)
    assert np.median(result.x[:, 1:]) < 0.01


def test_a_front_has_the_bits_of_the_fused_kernel(torch):
    options = {"max_generations": 40, "integrality": [0, 0, 0, 1, 0, 0]}
    formulas = ["x[1] + x[4]", "abs(x[2] - x[1]) - x[3]*x[1]"]
    fused = skerry.pareto(formulas, [(0, 1)] * 6, device="cuda", **options)
    functions = [lambda x: x[0] + x[3], lambda x: abs(x[1] - x[0]) - x[2] * x[0]]
    assert same(pareto(functions, torch, **options), fused)


def test_results_may_have_any_layout_type_and_place(torch):
    def whole(x):
        return (20 * abs(x[:2] - 0.25).sum(0)).floor()

    plain = minimize(whole, torch, **SHORT)
    kinds = ["float32", "float16", "bfloat16", "int64", "int32", "int16", "int8", "uint8"]
    forms = [lambda y, kind=kind: y.to(getattr(torch, kind)) for kind in kinds] + [
        lambda y: torch.stack([-y, y, -y], 1)[:, 1],
        lambda y: torch.complex(y, -y).conj().imag,
        lambda y: y[None],
        lambda y: y[:, None],
        lambda y: y.requires_grad_() * 1,
        lambda y: y.cpu(),
        lambda y: y.cpu().pin_memory(),
        lambda y: y.cpu().numpy(),
        lambda y: y.tolist(),
    ]
    for form in forms:
        assert same(minimize(lambda x, form=form: form(whole(x)), torch, **SHORT), plain)
    assert minimize(lambda x: x[1], torch, **SHORT).fun == pytest.approx(-2, abs=1e-3)
    rows = pareto(zdt1, torch, max_generations=20)
    assert same(pareto(lambda x: torch.stack(zdt1(x), 1).T, torch, max_generations=20), rows)
    assert same(pareto(lambda x: torch.stack(zdt1(x)).cpu(), torch, max_generations=20), rows)


def test_a_result_may_run_backwards(cupy):
    backwards = minimize(lambda x: sphere(x)[::-1].copy()[::-1], cupy, **SHORT)
    assert same(backwards, minimize(sphere, cupy, **SHORT))


def test_a_wrong_result_is_named(xp):
    for function in (lambda x: x.sum(1), lambda x: x.sum(), lambda x: x, lambda x: 1.0):
        with pytest.raises(skerry.Error, match=r"the objective returned shape .*shape \(120,\)"):
            minimize(function, xp, **SHORT)
    for function in (lambda x: x[0] * 1j, lambda x: None):
        with pytest.raises(TypeError, match="must return real numbers"):
            minimize(function, xp, **SHORT)
    with pytest.raises(skerry.Error, match=r"returned shape \(64, 2\).*shape \(2, 64\)"):
        pareto(lambda x: x[:2].T, xp, objectives=2, population=64)


def test_candidates_that_are_not_finite_lose(torch):
    result = minimize(lambda x: (x[0] - 1).sqrt() + (x[1] > -1).log(), torch, **SHORT)
    assert result.x[0] >= 1 and result.x[1] > -1 and result.fun < 0.1
    assert not minimize(lambda x: x[0] * np.nan, torch, **SHORT).success
    assert len(pareto(lambda x: x[:2] * np.nan, torch, max_generations=3).x) == 0


@pytest.mark.parametrize("algorithm", ["de", "ga", "cmaes"])
def test_a_function_may_change_and_keep_its_argument(torch, algorithm):
    kept = []

    def function(x):
        value = sphere(x)
        kept.append(x.fill_(len(kept)))
        return value

    options = {**SHORT, "algorithm": algorithm}
    assert same(minimize(function, torch, **options), minimize(sphere, torch, **options))
    gc.collect()
    minimize(sphere, torch, **options)
    assert all((x == n).all() for n, x in enumerate(kept))


def test_jax_may_keep_its_argument():
    xp = library("jax.numpy")
    kept = []

    def function(x):
        kept.append((x, np.array(x)))
        return sphere(x)

    minimize(function, xp, **SHORT)
    assert all(np.array_equal(x, copy) for x, copy in kept)


def test_work_on_another_stream_is_waited_for(torch, cupy):
    def slow(x):
        torch.cuda._sleep(300_000)
        return sphere(x)

    options = {"islands": 2048, "population": 128, "max_generations": 30}
    plain = minimize(sphere, torch, **options), minimize(sphere, cupy, **options)
    with torch.cuda.stream(torch.cuda.Stream()):
        assert same(minimize(slow, torch, **options), plain[0])
    with cupy.cuda.Stream(non_blocking=True):
        assert same(minimize(sphere, cupy, **options), plain[1])


@pytest.mark.parametrize("algorithm", ["de", "ga", "cmaes"])
@pytest.mark.parametrize("calls", [1, 26, 40])
def test_an_exception_leaves_the_best_so_far(torch, algorithm, calls):
    values = []

    def function(x):
        values.append(float(sphere(x).min()))
        if len(values) > calls:
            raise ZeroDivisionError("mine")
        return sphere(x)

    with pytest.raises(ZeroDivisionError, match="mine") as caught:
        minimize(function, torch, algorithm=algorithm, **SHORT)
    assert caught.traceback[-1].name == "function" and len(values) == calls + 1
    result = caught.value.result
    assert result.fun == min(values[:-1]) == pytest.approx(sphere(result.x))


def test_ctrl_c_leaves_the_best_so_far(xp):
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))

    def start(intermediate_result):
        if intermediate_result.nit == 2:
            timer.start()

    with pytest.raises(KeyboardInterrupt) as caught:
        minimize(sphere, xp, max_time=60, callback=start)
    result = caught.value.result
    assert result.stop == "interrupted"
    assert result.fun == pytest.approx(sphere(result.x), abs=1e-5)


def test_a_callback_sees_every_generation_and_changes_nothing(torch):
    seen = []
    result = minimize(sphere, torch, callback=lambda best: seen.append(best.nit), **SHORT)
    assert seen == list(range(1, 61))
    assert same(result, minimize(sphere, torch, **SHORT))


@pytest.mark.parametrize("algorithm", ["de", "ga", "lshade", "nsga2"])
@pytest.mark.parametrize("calls", [11, 26, 27, 28, 29])
def test_a_search_that_failed_goes_on_from_its_checkpoint(torch, tmp_path, algorithm, calls):
    left = [calls]
    front = algorithm == "nsga2"

    def function(x):
        left[0] -= 1
        if left[0] == -1:
            raise OSError
        return zdt1(x) if front else sphere(x)

    if front:
        search = functools.partial(pareto, objectives=2, max_generations=60)
    else:
        search = functools.partial(minimize, constraints="x[1] + x[2] == 1", **SHORT)
    with pytest.raises(OSError):
        search(function, torch, algorithm=algorithm, checkpoint=tmp_path / "saved")
    resumed = search(function, torch, algorithm=algorithm, checkpoint=tmp_path / "saved")
    assert resumed.resumed
    assert same(resumed, search(function, torch, algorithm=algorithm))


def test_a_function_may_be_a_cuda_graph(torch):
    x = torch.zeros(5, 120, dtype=torch.float64, device="cuda")
    plain = minimize(sphere, torch, **SHORT)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        value = sphere(x)

    def function(candidates):
        x.copy_(candidates)
        graph.replay()
        return value

    assert same(minimize(function, torch, **SHORT), plain)


def test_named_variables_are_decoded(torch):
    variables = {
        "rate": {"bounds": (1e-6, 1), "log": True},
        "gauge": {"choice": [0.8, 1.0, 1.25]},
        "order": {"permutation": 4},
    }
    wanted = torch.tensor([3, 1, 4, 2], device="cuda")[:, None]

    def function(x):
        return abs(x[0].log10() + 3) + abs(x[1] - 1.2) + abs(x[2:] - wanted).sum(0)

    for algorithm in ("de", "ga"):
        result = minimize(function, torch, variables, algorithm=algorithm, max_generations=100)
        assert result.x == pytest.approx([1e-3, 1.25, 3, 1, 4, 2], rel=1e-3)


@pytest.mark.slow
def test_a_kernel_in_use_is_not_unloaded():
    library("numpy")

    def crowd(intermediate_result):
        for n in range(70 if intermediate_result.nit == 25 else 0):
            options = {"algorithm": "random", "max_evaluations": 10}
            assert skerry.minimize(f"x[1] + {n}", [(0, 1)], device="cuda", **options).fun >= n

    search = functools.partial(skerry.minimize, "x[1]^2", BOX, device="cuda", algorithm="de")
    assert same(search(callback=crowd, **SHORT), search(**SHORT))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["formula", "torch", "cupy", "jax.numpy"])
def test_memory_stays_flat_over_ten_thousand_calls(name):
    xp = library("numpy" if name == "formula" else name)
    nvml = pytest.importorskip("pynvml")
    nvml.nvmlInit()

    def memory():
        gc.collect()
        users = nvml.nvmlDeviceGetComputeRunningProcesses(nvml.nvmlDeviceGetHandleByIndex(0))
        (gpu,) = (user.usedGpuMemory for user in users if user.pid == os.getpid())
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE"), gpu

    def search(seed):
        options = {"algorithm": ("de", "ga", "cmaes")[seed % 3], "seed": seed, "max_generations": 1}
        if name == "formula":
            return skerry.minimize("x[1]^2", BOX, device="cuda", **options)
        return minimize(lambda x: x.sum(0), xp, **options)

    for seed in range(500):
        search(seed)
    before = memory()
    for seed in range(10_000):
        search(seed)
    host, gpu = np.subtract(memory(), before)
    print(f"{name}: the host grew by {host >> 10} KiB, and the GPU by {gpu >> 10} KiB")
    assert host < 2 << 20 and gpu <= 0
