"""Mixed equilibria of games that are not tables."""

import json

import numpy as np
import pytest
import regret
from conftest import ROOT, game_path, nash, only, run

ANSWERS = json.loads((ROOT / "tests/games/answers.json").read_text())
SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 20))]


def atoms(mixture):
    return np.array(sorted([*strategy.values(), p] for p, strategy in mixture))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["pursuit", "parrilo"])
def test_the_default_goes_on_to_the_exact_mixture(name, seed):
    found = only(nash(game_path(name), "--seed", seed))
    assert found["mixed"]
    assert not found["approximate"]
    assert regret.max_regret(game_path(name), found["profile"]) <= 1e-7
    for player, mixture in ANSWERS[name]["mixed"].items():
        assert atoms(found["profile"][player]) == pytest.approx(atoms(mixture), abs=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_density_is_approximated_and_says_so(seed):
    found = only(nash(game_path("all_pay"), "--seed", seed))
    theirs = max(
        p["absolute"] for p in regret.regrets(game_path("all_pay"), found["profile"]).values()
    )
    assert found["approximate"]
    assert theirs <= 5e-3
    assert found["regret"] == pytest.approx(theirs, rel=1e-3)


def test_a_limit_keeps_the_best_mixtures_so_far():
    result = nash(game_path("all_pay"), "--strategies", "mixed", "--evaluations", 3e6, code=1)
    assert (result["stop"], result["best"]["evidence"]) == ("evaluations", "unchecked")
    assert result["best"]["mixed"]
    assert result["best"]["regret"] < 0.1


def test_generous_bounds_cost_an_approximation_little(game):
    path = game(game_path("all_pay").read_text().replace("[0, 1]", "[0, 1000]"))
    assert only(nash(path))["regret"] <= 5e-3


def undercutting(low, tie, high):
    return f"""[players.firm]
count = 2
variables = {{ p = [0, 10] }}
maximize = "if(p[me] < p[3 - me], {low}, if(p[me] == p[3 - me], {tie}, {high}))"
"""


def test_prices_under_capacity_limits_have_edgeworths_value(game):
    path = game(
        undercutting("p[me]*min(5, 10 - p[me])", "p[me]*(10 - p[me])/2", "p[me]*max(0, 5 - p[me])")
    )
    found = only(nash(path))
    assert found["approximate"]
    assert found["payoffs"]["firm"] == pytest.approx([6.25, 6.25], abs=0.05)


def test_undercutting_ends_at_cost_however_generous_the_bounds(game):
    profit = "(p[me] - 1)*max(0, 10 - p[me])"
    path = game(undercutting(profit, f"{profit}/2", "0").replace("[0, 10]", "[0, 1e9]"))
    assert only(nash(path))["profile"]["p"] == pytest.approx([1, 1])


def test_a_profile_beside_a_jump_is_never_called_exact(game):
    profit = "(p[me] - me)*(10 - p[me])"
    result = nash(game(undercutting(profit, f"{profit}/2", "0")))
    assert result["no_pure_equilibrium"]
    assert only(result)["approximate"]


def test_what_only_a_rival_controls_is_no_part_of_the_stake(game):
    path = game("""[players.a]
variables = { x = [0, 1] }
maximize = "1e9*y + (x - y)^2"
[players.b]
variables = { y = [0, 1] }
maximize = "1e9*x - (x - y)^2"
""")
    assert only(nash(path))["regret"] < 1e-4
    halves = (
        '{"a": [["1/2", {"x": 0}], ["1/2", {"x": 0.5}]], "b": [[0.5, {"y": 0}], [0.5, {"y": 0.5}]]}'
    )
    assert nash(path, "--check", halves, code=1)["regret"] == pytest.approx(0.5, abs=1e-4)


def test_whole_numbers_mix_exactly(game):
    path = game("""[parameters]
wins = [[0, -1, 2], [1, 0, -1], [-2, 1, 0]]
[players.hand]
count = 2
variables = { shows = { choice = ["rock", "paper", "scissors"] } }
maximize = "wins[shows[me]][shows[3 - me]]"
""")
    found = only(nash(path))
    assert found["evidence"] == "proved"
    for mixture in found["profile"]["hand"]:
        chances = {strategy["shows"]: p for p, strategy in mixture}
        assert chances == pytest.approx({"rock": 0.25, "paper": 0.5, "scissors": 0.25})
    assert nash(path, "--check", json.dumps(found["profile"]))["equilibrium"]


def test_a_real_variable_mixes_against_a_whole_one():
    profile = only(nash(game_path("audit")))["profile"]
    assert atoms(profile["firm"]) == pytest.approx(np.array([[0, 0.8], [100, 0.2]]))
    assert atoms(profile["office"]) == pytest.approx(np.array([[0, 0.4], [1, 0.6]]))


def test_mixtures_keep_to_their_own_constraints(game):
    path = game("""[players.high]
variables = { x = [-2, 2], u = [-2, 2] }
maximize = "(x - y)^2 + 0.5*(u - v)^2"
constraints = ["x^2 + u^2 <= 1"]
[players.low]
variables = { y = [-2, 2], v = [-2, 2] }
minimize = "(x - y)^2 + 0.5*(u - v)^2"
""")
    found = only(nash(path))
    assert found["payoffs"]["high"] == pytest.approx(1)
    assert regret.max_regret(path, found["profile"]) <= 1e-7
    outside = '{"high": [[0.5, {"x": -2, "u": 0}], [0.5, {"x": 1, "u": 0}]], "y": 0, "v": 0}'
    assert nash(path, "--check", outside, code=1)["broken"]["by"] == 3


def test_the_limit_on_mixtures_does_not_bind_a_large_pure_profile(game):
    path = game('[players.p]\ncount = 6000\nvariables.x = [0, 1]\nmaximize = "x[me]"')
    assert nash(path, "--check", json.dumps({"x": [1] * 6000}))["equilibrium"]


def test_a_wrong_mixture_has_its_true_regret():
    profile = {"high": [[0.7, {"x": -1}], [0.3, {"x": 0.5}]], "low": [[1, {"y": 0.1}]]}
    ours = nash(game_path("pursuit"), "--check", json.dumps(profile), code=1)["deviations"]
    for player, theirs in regret.regrets(game_path("pursuit"), profile).items():
        assert ours[player]["gain"] == pytest.approx(theirs["absolute"])


@pytest.mark.parametrize(
    ("high", "message"),
    [
        ('[[0.5, {"x": 1}], [0.4, {"x": -1}]]', "add up to 0.9"),
        ('[[1.5, {"x": 1}], [-0.5, {"x": -1}]]', "0 or more"),
        ('[[1, {"x": 2}]]', "from -1 to 1"),
        ('[[1, {"y": 0}]]', "no variable of high"),
        ('[{"x": 1}]', "pairs of probability and strategy"),
        ('[[1, "heads"]]', "pairs of probability and strategy"),
        ('{"x": 1}', "pairs of probability and strategy"),
    ],
)
def test_a_faulty_mixture_is_refused(high, message):
    done = run("nash", game_path("pursuit"), "--check", f'{{"high": {high}, "y": 0}}')
    assert done.returncode == 2
    assert message in done.stderr


def test_mixtures_are_the_same_on_any_threads():
    first, second = (nash(game_path("parrilo"), "--threads", n) for n in (1, 4))
    assert (first["equilibria"], first["evaluations"]) == (
        second["equilibria"],
        second["evaluations"],
    )


def test_the_report_draws_mixtures(tmp_path):
    nash(game_path("parrilo"), "--report", tmp_path / "mixed.html")
    assert "The chance that y is at most" in (tmp_path / "mixed.html").read_text()
