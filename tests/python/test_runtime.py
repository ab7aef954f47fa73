"""Exceptions, signals, threads and memory."""

import _thread
import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from interrupts import interrupt_after

import skerry

BOX = [(-5, 5)] * 3
FORMULA = "sum(i in 1..3, x[i]^2)"
EXAMPLES = Path(__file__).parents[2] / "examples"


def sphere(x):
    return (x * x).sum(axis=0)


@pytest.mark.parametrize("vectorized", [False, True])
def test_an_exception_keeps_its_traceback_and_the_best_so_far(vectorized):
    class Fault(Exception):
        pass

    values = []

    def faulty(x):
        if len(values) == 20:
            raise Fault("now")
        values.append(np.min(sphere(x - 1)))
        return sphere(x - 1)

    with pytest.raises(Fault, match="now") as caught:
        skerry.minimize(faulty, BOX, vectorized=vectorized, algorithm="de")
    assert traceback.extract_tb(caught.tb)[-1].name == "faulty"
    assert caught.value.result.fun == min(values) and not caught.value.result.success


def test_an_exception_in_a_callback_or_a_payoff_comes_back():
    with pytest.raises(ZeroDivisionError):
        skerry.minimize(FORMULA, BOX, callback=lambda result: 1 / 0)
    with pytest.raises(IndexError):
        skerry.nash([sphere, lambda x: x[9]], [(0, 1)] * 2)


@pytest.mark.parametrize(
    "interrupt", [_thread.interrupt_main, lambda: os.kill(os.getpid(), signal.SIGINT)]
)
@pytest.mark.parametrize("fun", [sphere, sum, FORMULA])
def test_ctrl_c_leaves_the_best_so_far(fun, interrupt):
    # The timer's thread could not run at all if the engine held the GIL.
    interrupt_after(0.1, interrupt)
    with pytest.raises(KeyboardInterrupt) as caught:
        skerry.minimize(fun, BOX, max_time=60)
    result = caught.value.result
    assert result.stop == "interrupted" and result.fun < 1


@pytest.mark.parametrize(
    "search",
    [
        lambda: skerry.nash(EXAMPLES / "tariff.toml", algorithm="coevolution", max_generations=1e9),
        lambda: skerry.nash([lambda x: time.sleep(1e-4) or -(x[0] ** 2)] * 2, [(-1, 1)] * 2),
        lambda: skerry.nash(np.random.default_rng(0).random((2, 40, 40)), all=True, max_time=60),
    ],
)
def test_ctrl_c_stops_a_game(search):
    interrupt_after(0.2)
    with pytest.raises(KeyboardInterrupt) as caught:
        search()
    assert caught.value.result.stop == "interrupted" and not caught.value.result.success
    assert repr(caught.value.result)


def test_a_time_limit_falls_within_a_batch():
    result = skerry.minimize(lambda x: time.sleep(0.05) or 1, BOX, algorithm="de", max_time=0.1)
    assert result.stop == "time" and 0 < result.nfev < 10


def test_python_code_runs_on_the_callers_thread():
    threads = set()

    def note(*_):
        threads.add(threading.get_ident())
        return 0

    skerry.minimize(note, BOX, islands=4, threads=4, max_evaluations=20_000)
    skerry.minimize(FORMULA, BOX, callback=note, max_evaluations=1000)
    skerry.nash([note, note], [(0, 1)] * 2, threads=4)
    assert threads == {threading.get_ident()}


def seeded(seed, fun=FORMULA):
    return skerry.minimize(fun, BOX, seed=seed, algorithm="de", islands=4, maxiter=200, tol=0).fun


def test_searches_run_side_by_side_within_each_other_and_after_a_fork():
    expected = [seeded(seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(seeded, range(4))) == expected
    with multiprocessing.get_context("fork").Pool(2) as processes:
        assert processes.map_async(seeded, range(4)).get(60) == expected

    def inner(x):
        return skerry.minimize(
            lambda y: (y[0] - x[0]) ** 2 + x[0], [(0, 1)], max_evaluations=30
        ).fun

    assert skerry.minimize(inner, [(0, 1)], max_evaluations=30).fun == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("fun", ["lambda x: x[0]", "'x[1]'"])
def test_the_interpreter_exits_cleanly_while_a_daemon_searches(fun):
    script = f"""
import threading, time
from skerry import minimize
threading.Thread(target=lambda: minimize({fun}, [(0, 1)], max_time=60), daemon=True).start()
time.sleep(0.1)
"""
    folder = Path(skerry.__file__).parents[1]
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_object_that_keeps_its_own_results_is_freed():
    class Study:
        def cost(self, x):
            return -x[0] * x[0]

        def fail(self, x):
            raise OSError

    study = Study()
    study.best = skerry.minimize(study.cost, BOX, max_evaluations=10)
    study.stable = skerry.nash([study.cost], [(0, 1)])
    for search in (skerry.minimize, lambda f, box: skerry.nash([f], box[:1])):
        try:
            search(study.fail, BOX)
        except OSError as error:
            study.errors = [*getattr(study, "errors", []), error]
    alive = weakref.ref(study)
    del study
    gc.collect()
    assert alive() is None


def test_calls_leave_no_objects_behind():
    def calls():
        for fun in (sphere, FORMULA) * 100:
            skerry.minimize(fun, BOX, max_evaluations=140, callback=lambda result: None)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before = calls()
        assert calls() - before < 4000
    finally:
        tracemalloc.stop()
