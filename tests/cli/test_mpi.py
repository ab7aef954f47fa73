"""Under mpirun, any number of ranks gives the bits of one process."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, TARIFF, nash, optimize, run, until

MODULE = Path(PROGRAM).parents[1] / "lib/skerry/libskerry_mpi.so"
MPIRUN = ["mpirun", "--quiet", "--oversubscribe", "--bind-to", "none"]
ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    # Shared memory alone, which also spares each run a search for network cards.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    # The sanitizers' build would report what Open MPI never frees.
    "LSAN_OPTIONS": "detect_leaks=0",
}
QUICK_EXIT = {"OMPI_MCA_odls_base_sigkill_timeout": "0"}

pytestmark = pytest.mark.skipif(
    not (shutil.which("mpirun") and MODULE.exists()), reason="needs Open MPI"
)
slow = pytest.mark.slow

BOX = "[variables]\nx = { bounds = [-5, 5], size = 12 }\n"
RIPPLES = "sum(i in 1..12, (x[i] - 1)^2 + 10 - 10*cos(2*pi*(x[i] - 1)))"
FIT = "sum(k in 1..{}, (x[1]*sin(k*x[2]) + x[3]*cos(k/7) - sin(k))^2)"
PROBLEMS = {
    "ripples": f'minimize = "{RIPPLES}"\n{BOX}',
    "equality": f'minimize = "{RIPPLES}"\nconstraints = ["x[1] + x[2]^2 == 3", "x[3] <= 0"]\n'
    f"start = {{ x = 0.5 }}\n{BOX}",
    "mixed": 'minimize = "sum(i in 1..9, abs(p[i] - p[i+1])*i) + (n - 3)^2 + sin(y)"\n'
    "[variables]\np = { permutation = 10 }\nn = { integer = [0, 9] }\ny = [0, 9]\n",
    "front": f'minimize = ["{RIPPLES}", "sum(i in 1..12, x[i]^2)"]\n{BOX}',
    "bound front": f'minimize = ["{RIPPLES}", "x[1]^2", "x[2]"]\n'
    f'constraints = ["x[1] + x[4]^2 == 3"]\n{BOX}',
    "middling": f'minimize = "{FIT.format(2000)}"\n{BOX}',
    "dear": f'minimize = "{FIT.format(100000)}"\nconstraints = ["x[1] <= x[2]"]\n{BOX}',
    "wide": 'minimize = "sum(i in 1..600, (x[i] - 1)^2)"\n'
    "[variables]\nx = { bounds = [-5, 5], size = 600 }\n",
}
# It fails in part of the box.
MODEL = """BEGIN { FS = "[:,}]" }
$2 > 4 { print "too far" > "/dev/stderr"; exit 3 }
{ printf "%.17g\\n", ($2 - 1)^2 + ($4 + 2)^2 }"""


def write(folder, name):
    path = folder / f"{name}.toml"
    path.write_text(PROBLEMS[name])
    return path


def command(folder, *arguments):
    path = folder / "command.toml"
    arguments = json.dumps(arguments or ["awk", MODEL])
    path.write_text(f"command = {arguments}\n[variables]\na = [-5, 5]\nb = [-5, 5]\n")
    return path


def start(*words, **environment):
    return subprocess.Popen(
        [*MPIRUN, *map(str, words)],
        env={**ENVIRONMENT, **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    try:
        out, errors = process.communicate(timeout=120)
    finally:
        process.terminate()
    return subprocess.CompletedProcess(process.args, process.returncode, out, errors)


def mpirun(*words, **environment):
    return finish(start(*words, **QUICK_EXIT, **environment))


def bits(result):
    return {key: value for key, value in result.items() if "seconds" not in key}


def shared(ranks, problem, *arguments, code=0):
    """The result, and the evaluations that were made away from rank 0."""
    done = mpirun("-n", ranks, PROGRAM, "optimize", problem, "--json", *arguments)
    assert done.returncode == code, done.stderr
    away = re.search(r"made ([\d,]+) evaluations", done.stderr)[1]
    return bits(json.loads(done.stdout)), int(away.replace(",", ""))


def alone(problem, *arguments):
    done = run("optimize", problem, "--json", *arguments)
    return bits(json.loads(done.stdout)), done.returncode


def complaint(done):
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = [line for line in done.stderr.splitlines() if line.startswith("skerry:")]
    return line


def check_same(ranks, problem, options):
    expected, code = alone(problem, *options.split())
    result, away = shared(ranks, problem, *options.split(), code=code)
    assert result == expected
    assert 0 < away < result["evaluations"]
    return result


@pytest.mark.parametrize(
    ("name", "options", "stop"),
    [
        ("ripples", "--islands 2 --evaluations 300001", "evaluations"),
        ("mixed", "--islands 2", "converged"),
        ("equality", "--islands 3 --evaluations 200000", "evaluations"),
        ("ripples", "--algorithm ga --islands 7 --generations 110 --migrants 3", "generations"),
        ("ripples", "--algorithm ga --islands 4 --target 0.5 --precision single", "target"),
        ("equality", "--algorithm de --islands 5 --evaluations 90000 --topology full", None),
        ("ripples", "--algorithm lshade --islands 4 --evaluations 150000", "evaluations"),
        ("ripples", "--algorithm cmaes --islands 6 --patience 30000", "stall"),
        ("ripples", "--algorithm random --islands 32 --generations 20", "generations"),
        ("front", "--algorithm nsga2 --islands 4 --generations 60", "generations"),
        ("front", "--islands 3 --population 40", "converged"),
        ("bound front", "--algorithm nsga3 --islands 4 --evaluations 23456", "evaluations"),
        ("middling", "--algorithm de --islands 4 --generations 60", "generations"),
        ("middling", "--algorithm cmaes --population 200 --generations 10", "generations"),
        ("dear", "--algorithm de --evaluations 700", None),
        ("dear", "--algorithm ga --population 21 --generations 9 --precision single", None),
        ("dear", "--evaluations 500", "evaluations"),
    ],
)
def test_three_ranks_give_the_bits_of_one_process(name, options, stop, tmp_path):
    result = check_same(3, write(tmp_path, name), f"{options} --seed 5 --device cpu")
    assert stop in (None, result["stop"])


@slow
@pytest.mark.parametrize("name", ["ripples", "equality", "mixed", "middling", "front"])
@pytest.mark.parametrize("algorithm", ["auto", "ga", "de", "lshade", "cmaes", "random"])
@pytest.mark.parametrize(("ranks", "limit"), [(2, "--generations 70"), (5, "--evaluations 300007")])
def test_every_algorithm_does(name, algorithm, ranks, limit, tmp_path):
    options = f"--algorithm {algorithm} --islands 23 --device cpu --threads 2 {limit}"
    check_same(ranks, write(tmp_path, name), options)


def test_ranks_beyond_the_islands_are_pointed_out(tmp_path):
    arguments = [write(tmp_path, "ripples"), "--algorithm=de", "--islands=2", "--generations=60"]
    done = mpirun("-n", 4, PROGRAM, "optimize", *arguments, "--json")
    assert bits(json.loads(done.stdout)) == bits(optimize(*arguments))
    assert "2 had nothing to do" in done.stderr


@pytest.mark.parametrize(
    ("name", "options"),
    [("equality", "--islands 2"), ("front", "--islands 5 --migrants 2 --population 40")],
)
def test_a_checkpoint_resumes_on_any_number_of_ranks(name, options, tmp_path):
    problem, options = write(tmp_path, name), [*options.split(), "--device=cpu"]
    kept = [*options, "--checkpoint", tmp_path / "state"]
    shared(3, problem, *kept, "--generations", 260)
    optimize(problem, *kept, "--generations", 333)
    result, away = shared(2, problem, *kept, "--generations", 700)
    assert away > 0
    assert result == {**bits(optimize(problem, *options, "--generations", 700)), "resumed": True}


def test_a_command_runs_on_all_ranks_and_is_logged_once(tmp_path):
    def outputs(name):
        files = ("--log", f"{name}.csv"), ("--front", f"{name}.front"), ("--report", f"{name}.html")
        return [f"{option}={tmp_path / file}" for option, file in files]

    def runs(name):
        with (tmp_path / f"{name}.csv").open() as file:
            return sorted(row[:3] + row[4:] for row in csv.reader(file))

    problem, options = command(tmp_path), ["--algorithm=de", "--evaluations=90"]
    result, away = shared(3, problem, *options, *outputs("many"))
    assert result == bits(optimize(problem, *options, *outputs("one")))
    assert away > 30 and result["failures"] > 0 and "too far" in result["failure"]
    assert runs("many") == runs("one")
    assert (tmp_path / "many.front").read_text() == (tmp_path / "one.front").read_text()
    assert (tmp_path / "many.html").read_text().count("</html>") == 1


def test_the_order_of_a_commands_runs_changes_no_bit(tmp_path):
    """Whole numbers on a plateau: many points are asked for twice, and many tie."""
    problem = command(tmp_path, "awk", "-F[:,}]", "{ print int((($2 - 3)^2 + ($4 + 2)^2) / 9) }")
    problem.write_text(problem.read_text().replace("[-5, 5]", "{ integer = [-20, 20] }"))
    options = ["--islands=5", "--evaluations=250"]
    result, _ = shared(3, problem, *options, "--threads=2")
    assert result == bits(optimize(problem, *options, "--threads=1"))


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_command_does_not_see_the_launcher(ranks, tmp_path):
    problem = command(tmp_path, "sh", "-c", "env | grep -E '^(OMPI_[CM]|PMIX_)' | wc -l | tr 0 7")
    log = tmp_path / "log.csv"
    done = mpirun("-n", ranks, PROGRAM, "optimize", problem, "--evaluations=8", "--log", log)
    assert done.returncode == 0
    with log.open() as file:
        assert {float(row["output"]) for row in csv.DictReader(file)} == {7}


def test_a_command_that_always_fails_gives_no_answer(tmp_path):
    problem = command(tmp_path, "sh", "-c", "echo no licence >&2; exit 1")
    result, _ = shared(3, problem, code=1)
    assert result == bits(optimize(problem, code=1))
    assert result["stop"] == "failed"


# An epoch that never ends, and a program that never does after its first answers.
ENDLESS = ["--algorithm=de", "--islands=3", "--migration-interval=1000000000", "--device=cpu"]
STUCK = "echo 1; echo $PPID >> runs; [ $(wc -l < runs) -le 4 ] || sleep 100"


def test_the_time_limit_stops_all_ranks(tmp_path):
    result, away = shared(3, write(tmp_path, "ripples"), *ENDLESS, "--time", 0.3)
    assert result["stop"] == "time" and result["feasible"] and away > 0
    result, _ = shared(3, command(tmp_path, "sh", "-c", STUCK), "--time", 1)
    assert result["stop"] == "time" and result["feasible"]


def children(process):
    tasks = Path(f"/proc/{process.pid}/task").glob("*/children")
    return sorted(int(child) for task in tasks for child in task.read_text().split())


@pytest.mark.parametrize("how", ["Ctrl-C", "SIGUSR1", "one rank"])
def test_an_interruption_gives_the_best_so_far(how, tmp_path):
    problem, state = write(tmp_path, "ripples"), tmp_path / "state"
    options = [problem, "--algorithm=cmaes", "--islands=6", "--device=cpu"]
    kept = [*options, "--checkpoint", state]
    process = start("-n", 3, PROGRAM, "optimize", *kept, "--json", "--time=100")
    until(state.exists)
    if how == "one rank":
        os.kill(children(process)[-1], signal.SIGINT)
    else:
        process.send_signal(signal.SIGINT if how == "Ctrl-C" else signal.SIGUSR1)
    done = finish(process)
    result = json.loads(done.stdout)
    assert result["stop"] == "interrupted" and result["feasible"]
    # After Ctrl-C the status is mpirun's own.
    assert done.returncode == 130 or how == "Ctrl-C"
    more = f"--generations={result['generations'] + 100}"
    assert optimize(*kept, more)["solutions"] == optimize(*options, more)["solutions"]


def test_a_rank_that_is_killed_ends_the_run(tmp_path):
    problem, state = write(tmp_path, "ripples"), tmp_path / "state"
    options = [problem, "--algorithm=de", "--islands=4", "--device=cpu", "--checkpoint", state]
    process = start("-n", 2, PROGRAM, "optimize", *options, "--time=100", **QUICK_EXIT)
    until(state.exists)
    os.kill(children(process)[-1], signal.SIGKILL)
    assert finish(process).returncode != 0
    assert optimize(*options, "--time=0.01")["resumed"]


def test_an_error_on_rank_0_is_told_once(tmp_path):
    assert "--sead" in complaint(mpirun("-n", 3, PROGRAM, "optimize", "p.toml", "--sead", 1))
    (tmp_path / "state").write_text("notes")
    arguments = [write(tmp_path, "ripples"), "--checkpoint", tmp_path / "state"]
    assert "not a checkpoint" in complaint(mpirun("-n", 3, PROGRAM, "optimize", *arguments))


def test_an_error_in_mid_run_on_another_rank_ends_all(tmp_path):
    # With so few files to spare, rank 1 cannot start a command on each of its threads.
    problem = command(tmp_path, "sh", "-c", "sleep 0.2; echo 1")
    words = [PROGRAM, "optimize", problem, "--algorithm=de", "--population=64"]
    cramped = ["sh", "-c", 'ulimit -n 64; exec "$@"', "sh", *words, "--threads=32"]
    done = mpirun("-n", 1, *words, "--threads=1", ":", "-n", 1, *cramped)
    assert "rank 1: cannot start the command" in complaint(done)


@pytest.mark.parametrize(
    ("before", "file", "option", "cause"),
    [
        ([], "equality.toml", "--seed=0", "same problem file"),
        ([], "missing.toml", "--seed=0", "missing.toml"),
        ([], "ripples.toml", "--seed=1", "its seed is 1, and rank 0's is 0"),
        (["env", "SKERRY_ISA=portable"], "ripples.toml", "--seed=0", "instruction set"),
    ],
)
def test_ranks_that_differ_are_refused(before, file, option, cause, tmp_path):
    if before and "avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("needs two instruction sets")
    write(tmp_path, "equality")
    usual = ["-n", 2, PROGRAM, "optimize", write(tmp_path, "ripples")]
    odd = ["-n", 1, *before, PROGRAM, "optimize", tmp_path / file, option]
    line = complaint(mpirun(*usual, ":", *odd))
    assert line.startswith("skerry: rank 2:") and cause in line


def test_a_game_is_left_to_rank_0():
    done = mpirun("-n", 3, PROGRAM, "nash", TARIFF, "--json")
    assert done.returncode == 0 and done.stderr.count("rank 0 answers alone") == 1
    assert json.loads(done.stdout)["equilibria"] == nash(TARIFF)["equilibria"]


def test_a_missing_module_says_what_to_install(tmp_path):
    words = ["-n", 3, PROGRAM, "optimize", ROOT / "examples/welded_beam.toml", "--json"]
    assert "libopenmpi-dev" in complaint(mpirun(*words, SKERRY_MPI=str(tmp_path / "none.so")))
    assert mpirun(*words, SKERRY_MPI="off").stdout.count('"solutions"') == 3


def test_a_launcher_that_mpi_does_not_know_is_refused():
    environment = {**ENVIRONMENT, "SLURM_STEP_NUM_TASKS": "4"}
    assert "MPI sees 1" in complaint(run("nash", TARIFF, env=environment))


@pytest.fixture
def gpu(has_gpu):
    if not has_gpu:
        pytest.skip("needs a GPU")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ripples", "--algorithm de --islands 1000 --generations 110 --precision single"),
        ("ripples", "--algorithm ga --islands 7 --target 0.01 --migrants 3"),
        ("equality", "--algorithm de --islands 8 --topology full --evaluations 900000"),
        ("mixed", "--algorithm ga --islands 5 --topology none"),
        ("wide", "--algorithm de --islands 4 --generations 60"),
        ("wide", "--algorithm ga --islands 40 --generations 60"),
        ("middling", "--algorithm cmaes --islands 4 --generations 60"),
        ("dear", "--algorithm lshade --population 900 --generations 9"),
    ],
)
def test_ranks_with_gpus_give_the_bits_of_one_gpu(gpu, name, options, tmp_path):
    assert check_same(3, write(tmp_path, name), f"{options} --device cuda")["device"] == "cuda"


def test_a_gpu_checkpoint_resumes_on_any_number_of_ranks(gpu, tmp_path):
    problem, options = (
        write(tmp_path, "ripples"),
        ["--algorithm=de", "--islands=7", "--device=cuda"],
    )
    kept = [*options, "--checkpoint", tmp_path / "state"]
    assert optimize(problem, *kept, "--target", 35)["stop"] == "target"
    shared(3, problem, *kept, "--generations", 510)
    shared(2, problem, *kept, "--generations", 550)
    optimize(problem, *kept, "--generations", 575)
    result, away = shared(4, problem, *kept, "--generations", 660)
    assert away == 6 * 128 * (660 - 575)
    assert result == {**bits(optimize(problem, *options, "--generations", 660)), "resumed": True}
