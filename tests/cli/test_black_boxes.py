"""Games whose payoffs come from an outside command."""

import json
import sys

import pytest
from conftest import nash, only, run


def with_awk(program, players, keys='outputs = ["a", "b"]', top=""):
    """The program finds the input's numbers in $2, $4 and so on."""
    arguments = json.dumps(["awk", "-F", "[:,}]", "-v", "OFMT=%.17g", f"{{ {program} }}"])
    return f"{top}\n[command]\nrun = {arguments}\n{keys}\n{players}"


def pair(variable="[0, 100]"):
    return f"""[players.one]
variables = {{ x = {variable} }}
maximize = "a"
[players.two]
variables = {{ y = {variable} }}
maximize = "b"
"""


COURNOT = "print $2*(90 - $2 - $4), $4*(80 - $2 - $4)"


def test_a_command_gives_the_payoffs_and_repeats_only_one_run(game, tmp_path):
    result = nash(game(with_awk(f'print >> "inputs"; {COURNOT}', pair())))
    assert only(result)["profile"] == pytest.approx({"x": 100 / 3, "y": 70 / 3}, rel=1e-7)
    assert only(result)["evidence"] == "searched"
    inputs = (tmp_path / "inputs").read_text().splitlines()
    assert len(set(inputs)) + 1 == len(inputs) == result["evaluations"]


def test_a_shared_constraint_on_an_output(game):
    top = 'shared_constraints = ["smoke <= 30"]'
    path = game(with_awk(COURNOT + ", $2 + $4", pair(), 'outputs = ["a", "b", "smoke"]', top))
    found = only(nash(path))
    assert found["profile"] == pytest.approx({"x": 20, "y": 10}, rel=1e-7)
    assert found["shadow_prices"][0]["price"] == pytest.approx(40, rel=1e-6)


@pytest.mark.slow
def test_a_command_with_no_pure_equilibrium(game):
    path = game(with_awk("print ($2 - $4)^2, -($2 - $4)^2", pair("[-1, 1]")))
    found = only(nash(path))
    assert found["mixed"]
    assert found["payoffs"]["one"] == pytest.approx(1)


def test_few_strategies_are_all_tried(game):
    result = nash(
        game(with_awk("print $2*$4 - $2, $2*$4 - $4", pair("{ integer = [0, 9] }"))), "--all"
    )
    assert result["complete"]
    assert sorted(e["profile"]["x"] for e in result["equilibria"]) == [0, 1, 9]
    assert result["evaluations"] == 101


def test_a_family_reads_a_list(game, tmp_path):
    (tmp_path / "model.py").write_text(
        "import json\nq = json.loads(input())['q']\n"
        "print(json.dumps({'profit': [x*(9 - sum(q)) for x in q]}))"
    )
    path = game(f"""[command]
run = [{json.dumps(sys.executable)}, "-S", "model.py"]
outputs = {{ profit = 2 }}
[players.firm]
count = 2
variables = {{ q = {{ choice = [1, 3, 8] }} }}
maximize = "profit[me]"
""")
    assert only(nash(path))["profile"] == {"q": [3, 3]}


@pytest.mark.parametrize("option", [[], ["--check", '{"x": 1, "y": 1}'], ["--all"]])
def test_a_command_that_never_works_is_an_error(game, option):
    done = run(
        "nash", game(with_awk('print "no licence" > "/dev/stderr"; exit 3', pair())), *option
    )
    assert done.returncode == 2
    assert "status 3" in done.stderr
    assert "no licence" in done.stderr


def test_a_failing_run_is_the_worst_payoff_and_is_reported(game, tmp_path):
    result = nash(game(with_awk(f'print >> "inputs"; if ($2 > 45) exit 1; {COURNOT}', pair())))
    assert only(result)["profile"]["x"] == pytest.approx(100 / 3)
    assert "nan" not in (tmp_path / "inputs").read_text()
    assert "status 1" in result["failure"]


@pytest.mark.parametrize(("noisy", "advice"), [("false", "set noisy"), ("true", "from the seed")])
def test_noise_that_no_seed_controls_is_an_error(game, noisy, advice):
    keys = f'run = ["sh", "-c", "echo $$ 1"]\noutputs = ["a", "b"]\nnoisy = {noisy}'
    done = run("nash", game(f"[command]\n{keys}\n{pair()}"))
    assert done.returncode == 2
    assert advice in done.stderr


def test_a_time_limit_cuts_a_command_short(game):
    path = game(f'command = {{ run = ["sleep", "100"], outputs = ["a", "b"] }}\n{pair()}')
    assert nash(path, "--time", 0.2, code=1)["stop"] == "time"


NOISY = "d = 20*$6/2^31 - 10; print $2*(90 + d - $2 - $4), $4*(80 + d - $2 - $4)"


def true_regret(x, y):
    return max(((90 - y) / 2 - x) ** 2, ((80 - x) / 2 - y) ** 2)


def test_noise_gives_an_interval_round_the_true_regret(game):
    path = game(with_awk(NOISY, pair(), 'outputs = ["a", "b"]\nnoisy = true'))
    result = nash(path, "--check", '{"x": 20, "y": 20}', "--samples", 2, code=1)
    low, high = result["regret_interval"]
    assert 0 < low <= true_regret(20, 20) <= high


@pytest.mark.slow
def test_a_noisy_command_is_solved_to_within_its_noise(game):
    found = only(nash(game(with_awk(NOISY, pair(), 'outputs = ["a", "b"]\nnoisy = true'))))
    low, high = found["regret_interval"]
    assert low <= true_regret(**found["profile"]) <= high < 10
