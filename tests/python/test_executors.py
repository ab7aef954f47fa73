import os
import signal
import time
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.optimize import NonlinearConstraint, rosen

import skerry

BOX = [(-2, 2)] * 3


def radius(x):
    return (x * x).sum(axis=0)


@pytest.mark.parametrize("algorithm", ["auto", "de"])
@pytest.mark.parametrize("vectorized", [False, True])
def test_the_result_does_not_depend_on_who_evaluates(algorithm, vectorized):
    def search(**where):
        limit = NonlinearConstraint(radius, 0, 2)
        options = {"algorithm": algorithm, "vectorized": vectorized, "max_evaluations": 400}
        return skerry.minimize(rosen, BOX, constraints=limit, **options, **where)

    alone = search()
    with ThreadPoolExecutor(3) as threads:
        for result in (search(executor=threads), search(workers=2), search(workers=map)):
            assert_array_equal(result.x, alone.x)
            assert (result.fun, result.nfev) == (alone.fun, alone.nfev)


def test_a_front_on_an_executor():
    with ThreadPoolExecutor(2) as threads:
        shared = skerry.pareto([rosen, radius], BOX, executor=threads, max_evaluations=500)
    assert_array_equal(shared.fun, skerry.pareto([rosen, radius], BOX, max_evaluations=500).fun)


def fails_near_a_corner(x, how):
    if x.min() > 1.2:
        how()
    return rosen(x)


def divide():
    return 1 / 0


def die():
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize(("how", "kind"), [(divide, ZeroDivisionError), (die, BrokenExecutor)])
def test_a_workers_failure_comes_back_with_the_best_so_far(how, kind):
    with ProcessPoolExecutor(2) as processes, pytest.raises(kind) as caught:
        skerry.minimize(
            fails_near_a_corner, BOX, (how,), x0=[1, 1, 1], algorithm="random", executor=processes
        )
    assert caught.value.result.fun == 0


def test_a_time_limit_does_not_wait_for_the_whole_batch():
    with ThreadPoolExecutor(2) as threads:
        result = skerry.minimize(
            lambda x: time.sleep(0.05) or 1, BOX, algorithm="de", max_time=0.1, executor=threads
        )
    assert result.stop == "time" and 0 < result.nfev < 20


def test_what_cannot_run_on_an_executor_is_refused():
    with ThreadPoolExecutor(1) as threads, pytest.raises(skerry.Error, match="threads"):
        skerry.minimize("x[1]", BOX, executor=threads)
    with pytest.raises(TypeError, match="executor"):
        skerry.minimize(rosen, BOX, executor=4)
    with pytest.raises(Exception, match="pickle|local object"):
        skerry.minimize(lambda x: 0, BOX, workers=2)


def test_a_dask_worker_that_is_killed_changes_nothing(tmp_path):
    distributed = pytest.importorskip("distributed")
    calls = tmp_path / "calls"

    def mortal(x):
        with calls.open("a") as log:
            print(os.getpid(), file=log)
        if len(calls.read_text().split()) > 100 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return np.abs(x - 1).sum()

    options = {"algorithm": "de", "population": 32, "max_evaluations": 320}
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, dashboard_address=None, local_directory=tmp_path
    )
    with cluster, distributed.Client(cluster) as client:
        results = [
            skerry.minimize(mortal, BOX, executor=executor, **options)
            for executor in (client.get_executor(), client)
        ]
    assert (tmp_path / "died").exists() and len(calls.read_text().split()) > 640
    alone = skerry.minimize(lambda x: np.abs(x - 1).sum(), BOX, **options)
    for result in results:
        assert_array_equal(result.x, alone.x)
        assert (result.fun, result.nfev) == (alone.fun, 320)
