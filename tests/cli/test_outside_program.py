"""Another program as the model."""

import csv
import json
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, optimize, run, until

READ = r"x=$(sed 's/.*://;s/}//'); echo $x >> calls; "


@pytest.fixture
def problem(tmp_path):
    def problem(script, timeout=30):
        (tmp_path / "problem.toml").write_text(
            f"command = {{ run = {json.dumps(['sh', '-c', script])}, timeout = {timeout} }}\n"
            "variables.x = { integer = [1, 6] }"
        )
        return tmp_path / "problem.toml"

    return problem


def alive(pids):
    return [pid for pid in pids.read_text().split() if Path("/proc", pid).exists()]


def test_the_throw_reaches_the_roof():
    [best] = optimize(ROOT / "examples/throw.toml", "--evaluations", 30)["solutions"]
    assert best["objectives"][0] > 42


@pytest.mark.parametrize(
    "fault", ["exit 3", "kill -SEGV $$", "sleep 60", "echo 0,5; exit", "echo nan; exit", "yes"]
)
def test_a_fault_loses_that_candidate_alone(problem, tmp_path, fault):
    result = optimize(problem(f"{READ}if [ $x = 1 ]; then {fault}; fi; echo step 9; echo $x", 2))
    assert (result["solutions"][0]["x"], result["failures"]) == ({"x": 2}, 1)
    calls = (tmp_path / "calls").read_text().split()
    assert len(calls) == len(set(calls))


def test_if_all_fail_the_programs_own_error_is_shown(problem):
    done = run("optimize", problem("echo no licence >&2; exit 4"))
    assert done.returncode == 1
    assert "status 4:\nno licence" in done.stderr


def test_what_a_program_leaves_running_is_ended(problem, tmp_path):
    optimize(problem("setsid sleep 60 & echo $! >> pids; sleep 0.05; echo 1"))
    assert not alive(tmp_path / "pids")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL, None])
def test_no_process_outlives_skerry(problem, tmp_path, ending):
    pids = tmp_path / "pids"
    script = "setsid sleep 60 & echo $! $$ >> pids; wait"
    command = [PROGRAM, "optimize", problem(script), "--time", "30" if ending else "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        until(lambda: pids.exists() and pids.read_text())
        if ending:
            process.send_signal(ending)
        assert process.wait(10) == {None: 1, signal.SIGINT: 130}.get(ending, -(ending or 0))
    until(lambda: not alive(pids))


def test_a_log_is_added_to_and_nothing_in_it_is_run_again(problem, tmp_path):
    log, file = tmp_path / "log.csv", problem(f"{READ}echo $x")
    optimize(file, "--log", log, "--evaluations", 3)
    torn = log.read_text() + '1,-99,0.1,"fai'
    log.write_text(torn)
    for _ in range(2):
        assert optimize(file, "--log", log)["solutions"][0]["objectives"] == [1]
    assert log.read_text().startswith(torn)
    calls = (tmp_path / "calls").read_text().split()
    lines = [line for line in log.read_text().splitlines() if "-99" not in line]
    assert sorted(row["x"] for row in csv.DictReader(lines)) == sorted(set(calls)) == sorted(calls)


@pytest.mark.parametrize("files", range(8, 16))
def test_a_program_keeps_its_own_output_when_files_run_short(problem, files):
    def cramp():
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))

    done = run("optimize", problem("echo 7"), "--json", "--threads=1", preexec_fn=cramp)
    if done.returncode == 2:
        assert not done.stdout and "cannot start the command" in done.stderr
    else:
        assert json.loads(done.stdout)["failures"] == 0
