"""Games with known answers, judged by a checker that shares no code with skerry."""

import json
import os

import numpy as np
import pytest
import regret
from conftest import ROOT, TARIFF, game_path, nash, only

ANSWERS = json.loads((ROOT / "tests/games/answers.json").read_text())
SOLVABLE = [name for name, answer in ANSWERS.items() if answer["pure"]]
TRAPS = [(name, p) for name, answer in ANSWERS.items() for p in answer.get("not_equilibria", [])]


def profile_of(result):
    return only(result)["profile"]


@pytest.mark.parametrize("name", SOLVABLE)
def test_every_seed_finds_a_known_equilibrium(name, device):
    checker = regret.Game(game_path(name))
    known = np.array([[pure[v] for v in checker.names] for pure in ANSWERS[name]["pure"]])
    # Each run on a GPU spends a quarter of a second on opening it.
    for seed in range(20 if device == "cpu" else 2):
        profile = profile_of(nash(game_path(name), "--seed", seed, "--device", device))
        assert regret.max_regret(checker, profile) <= 1e-7
        found = np.array([profile[v] for v in checker.names])
        assert (abs(known - found) / (checker.hi - checker.lo)).max(axis=1).min() <= 1e-6


@pytest.mark.parametrize("name", SOLVABLE)
def test_known_equilibria_pass_the_check(name):
    for profile in ANSWERS[name]["pure"]:
        assert nash(game_path(name), "--check", json.dumps(profile))["equilibrium"]


@pytest.mark.parametrize(("name", "profile"), TRAPS)
def test_false_equilibria_are_rejected_with_their_true_regret(name, profile, device):
    theirs = regret.regrets(game_path(name), profile)
    for seed in range(20 if device == "cpu" else 1):
        options = ["--check", json.dumps(profile), "--seed", seed, "--device", device]
        ours = nash(game_path(name), *options, code=1)["deviations"]
        for player, deviation in ours.items():
            slack = 1e-9 * abs(theirs[player]["utility"]) + 1e-14
            assert deviation["gain"] == pytest.approx(theirs[player]["absolute"], 1e-6, slack)


@pytest.mark.parametrize("name", sorted(set(ANSWERS) - set(SOLVABLE)))
def test_a_game_with_no_pure_equilibrium_says_so(name):
    result = nash(game_path(name), "--strategies", "pure", code=1)
    assert result["equilibria"] == []
    assert result["stop"] == "exhausted"
    theirs = regret.regrets(game_path(name), result["best"]["profile"])
    most = max(player["absolute"] for player in theirs.values())
    assert result["best"]["regret"] == pytest.approx(most, rel=1e-6)


def test_a_thousand_cournot_firms(device):
    n = 1000
    exact = (5000 + 2 * n + 1) / (n + 1) - (1 + 2 * np.arange(1, n + 1) / n)
    profile = profile_of(nash(game_path("cournot1000"), "--device", device))
    assert profile["q"] == pytest.approx(exact, abs=1e-9)


@pytest.mark.parametrize("n", [20, pytest.param(1000, marks=pytest.mark.slow)])
def test_many_rippled_variables(n, device, tmp_path):
    game = tmp_path / "ripples.toml"
    game.write_text(game_path("ripples").read_text().replace("n = 1000", f"n = {n}"))
    sines = np.sin(np.outer(np.arange(1, n + 1), np.arange(1, 31)))
    found = np.array(profile_of(nash(game, "--device", device))["x"])
    assert abs(found - (sines + sines.mean(axis=0) * 2 / 3)).max() <= 1e-9


@pytest.mark.parametrize("generations", [1000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_plain_coevolution_on_ten_islands_of_500(generations, device):
    shape = ["--islands", 10, "--population", 500, "--migration-interval", 25]
    options = ["--algorithm", "coevolution", "--generations", generations, "--device", device]
    result = nash(TARIFF, *shape, *options)
    assert profile_of(result) == pytest.approx({"t1": 4, "t2": 6}, abs=1e-5)
    assert result["generations"] == generations
    assert result["evaluations"] >= 2 * 10 * 500 * generations


@pytest.mark.parametrize("algorithm", ["auto", "coevolution"])
def test_a_seed_gives_the_same_bits_on_any_threads(algorithm, device):
    def outcome(threads):
        options = ["--algorithm", algorithm, "--seed", 3, "--threads", threads, "--device", device]
        result = nash(game_path("cournot5_murphy"), *options)
        return result["equilibria"], result["evaluations"]

    assert outcome(1) == outcome(2) == outcome(16)


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("selection", ["knockout", "tournament", "proportional"])
def test_every_instruction_set_evolves_alike(precision, selection):
    def outcome(isa):
        options = ["--algorithm", "coevolution", "--generations", 30, "--population", 77]
        choices = ["--precision", precision, "--selection", selection, "--elite", 2]
        environment = {**os.environ, "SKERRY_ISA": isa}
        return nash(game_path("market"), *options, *choices, code=1, env=environment)["best"]

    assert outcome("") == outcome("portable")
