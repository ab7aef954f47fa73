"""`skerry optimize` on the examples, and on what users get wrong."""

import csv
import itertools
import json
import math
import signal
import subprocess
import time

import pytest
from conftest import PROGRAM, ROOT, optimize, run, until

EXAMPLES = ROOT / "examples"
RASTRIGIN = """minimize = "sum(i in 1..30, x[i]^2 + 10 - 10*cos(2*pi*x[i]))"
variables.x = { bounds = [-5, 5], size = 30 }
"""


@pytest.fixture
def write(tmp_path):
    def write(text, name="problem.toml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def best(result):
    return result["solutions"][result["knee"]]


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_the_welded_beam_costs_the_best_known():
    assert best(optimize(EXAMPLES / "welded_beam.toml"))["objectives"] == pytest.approx([1.724852])


def test_the_curve_fit_agrees_with_least_squares():
    from numpy import exp, loadtxt
    from scipy.optimize import curve_fit

    t, y = loadtxt(EXAMPLES / "cooling.csv", delimiter=",", skiprows=1).T
    fit, _ = curve_fit(lambda t, room, gap, tau: room + gap * exp(-t / tau), t, y, [20, 60, 10])
    found = best(optimize(EXAMPLES / "cooling.toml"))["x"]
    assert list(found.values()) == pytest.approx(fit, rel=1e-5)


def test_the_tour_is_the_shortest():
    sites = [(int(row["east"]), int(row["north"])) for row in rows(EXAMPLES / "sites.csv")]
    others = sites[1:]
    paths = {(frozenset([end]), end): math.dist(sites[0], end) for end in others}
    for size in range(2, len(sites)):
        for seen in map(frozenset, itertools.combinations(others, size)):
            for end in seen:
                rest = seen - {end}
                paths[seen, end] = min(paths[rest, s] + math.dist(s, end) for s in rest)
    shortest = min(paths[frozenset(others), end] + math.dist(end, sites[0]) for end in others)
    found = best(optimize(EXAMPLES / "tour.toml", "--target", shortest + 1e-6))
    assert found["objectives"] == pytest.approx([shortest])
    assert json.dumps(sorted(found["x"]["stop"])) == json.dumps(list(range(1, 13)))


def test_the_truss_front_is_the_known_curve_and_can_be_started_from(tmp_path):
    front, page = tmp_path / "front.csv", tmp_path / "front.html"
    result = optimize(EXAMPLES / "truss.toml", "--front", front, "--report", page)
    [knee] = [row for row in rows(front) if row["knee"] == "1"]
    assert [float(knee["volume"]), float(knee["stress"])] == best(result)["objectives"]
    assert math.prod(best(result)["objectives"]) == pytest.approx(400, rel=0.03)
    assert "knee</text>" in page.read_text()
    assert optimize(EXAMPLES / "truss.toml", "--start", front)["feasible"]
    assert (
        run("optimize", EXAMPLES / "truss.toml", "--start", front, "--front", front).returncode == 2
    )


def test_an_impossible_constraint_is_named_and_exits_with_1(write):
    problem = write('minimize = "x"\nconstraints = ["x >= 3"]\nvariables.x = [0, 1]')
    assert best(optimize(problem, code=1))["violation"] == pytest.approx(2)
    assert "Broken by 2: x >= 3" in run("optimize", problem).stdout


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ('{"x": 7, "c": "a", "t": [1, 2]}', "x = 7"),
        ('{"x": 1, "c": "z", "t": [1, 2]}', "c has no choice 'z'"),
        ('{"x": 1, "c": "a", "t": [1, 1]}', "t[2] = 1"),
        ('{"x": 1, "c": "a"}', "no value for t"),
    ],
)
def test_a_bad_start_names_its_variable(write, start, message):
    text = 'minimize = "x"\n[variables]\nx = [0, 1]\nc.choice = ["a", "b"]\nt.permutation = 2'
    in_file = write(f"start = {start.replace(':', ' =')}\n{text}", "other.toml")
    for done in run("optimize", write(text), "--start", start), run("optimize", in_file):
        assert done.returncode == 2
        assert message in done.stderr


@pytest.mark.parametrize("option", ["--front", "--log", "--report", "--checkpoint"])
@pytest.mark.parametrize("name", ["problem.toml", "data.csv", "other.csv"])
def test_no_output_replaces_a_users_file(write, tmp_path, option, name):
    problem = write('command = ["echo", "1"]\ndata.d = "data.csv"\nvariables.x = [0, 1]')
    write("a,b\n1,2\n", "data.csv")
    write("a,b\n1,2\n", "other.csv")
    before = (tmp_path / name).read_bytes()
    assert run("optimize", problem, option, tmp_path / name).returncode == 2
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_cut_short_resumes_to_the_same_bits(write, tmp_path, ending):
    search = [write(RASTRIGIN), "--evaluations", "5e5", "--device", "cpu"]
    saved = tmp_path / "saved"
    command = [PROGRAM, "optimize", *search, "--checkpoint", saved]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        until(saved.exists)
        time.sleep(0.05)
        process.send_signal(ending)
    resumed, whole = optimize(*search, "--checkpoint", saved), optimize(*search)
    assert resumed["resumed"]
    for key in "solutions", "evaluations", "generations":
        assert resumed[key] == whole[key]


def test_a_damaged_or_foreign_checkpoint_is_refused_and_untouched(write, tmp_path):
    saved = tmp_path / "saved"
    optimize(write(RASTRIGIN), "--generations", 5, "--checkpoint", saved)
    whole = saved.read_bytes()
    foreign = RASTRIGIN.replace("+ 10", "+ 11")
    for text, contents in (foreign, whole), (RASTRIGIN, whole[:-9]), (RASTRIGIN, whole + b"x"):
        saved.write_bytes(contents)
        assert run("optimize", write(text), "--checkpoint", saved).returncode == 2
        assert saved.read_bytes() == contents
