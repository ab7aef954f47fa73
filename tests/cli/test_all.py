"""`--all` on continuous games, against lists that are worked out in other ways."""

import itertools
import json

import numpy as np
import pytest
from conftest import ROOT, game_path, nash, run
from numpy.polynomial import Polynomial
from scipy.optimize import brentq

ANSWERS = json.loads((ROOT / "tests/games/answers.json").read_text())
LISTED = [name for name, answer in ANSWERS.items() if answer["complete"] and answer["pure"]]
SEEDS = [range(12), pytest.param(range(12, 200), marks=pytest.mark.slow)]


def write(folder, players, head=""):
    """Each player is its name, which is also its variable's, that one's bounds, and its payoff."""
    path = folder / "game.toml"
    path.write_text(
        head
        + "".join(
            f'\n[players.{name}_]\nvariables = {{ {name} = {bounds} }}\nmaximize = "{payoff}"'
            for name, bounds, payoff in players
        )
    )
    return path


def profiles(result):
    return np.array([list(each["profile"].values()) for each in result["equilibria"]])


def assert_same(found, expected):
    assert len(found) == len(expected)
    for profile in expected:
        assert (abs(found - profile) <= 1e-6 * (1e-6 + np.abs(profile))).all(axis=1).sum() == 1


@pytest.mark.parametrize("name", LISTED)
def test_the_list_is_the_known_one(name):
    for seed in range(3):
        result = nash(game_path(name), "--all", "--seed", seed)
        names = list(result["equilibria"][0]["profile"])
        assert_same(profiles(result), [[pure[v] for v in names] for pure in ANSWERS[name]["pure"]])
        assert not result["continuum"]
        assert result["complete"] or name in {"tullock", "internet_switching"}


@pytest.mark.parametrize(
    ("name", "stable"),
    [
        ("five_equilibria", [True, False, True, False, True]),
        ("corners", [True, False, True]),
        ("tariff", [True]),
        ("bilinear", [False]),
        ("cournot10", [False]),
    ],
)
def test_stability(name, stable):
    assert [each["stable"] for each in nash(game_path(name), "--all")["equilibria"]] == stable


@pytest.mark.parametrize("name", ["rosen", "river_basin"])
def test_a_shared_limit_makes_a_continuum_led_by_the_variational_equilibrium(name):
    result = nash(game_path(name), "--all")
    assert result["continuum"]
    assert not result["complete"]
    assert 2 <= len(result["equilibria"]) <= 8
    assert result["equilibria"][0]["profile"] == pytest.approx(ANSWERS[name]["pure"][0])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("-(x - y)^2", "-(y - x)^2"),
        ("2*min(x, y) - x", "2*min(x, y) - y"),
        ("if(x + y <= 1, x, -1)", "if(x + y <= 1, y, -1)"),
        ("y", "-(y - x/2)^2"),
    ],
)
def test_a_continuum_is_told(first, second, tmp_path):
    result = nash(write(tmp_path, [("x", [0, 1], first), ("y", [0, 1], second)]), "--all")
    assert result["continuum"]
    assert not result["complete"]
    assert 2 <= len(result["equilibria"]) <= 10


def test_close_and_narrow_equilibria_are_told_apart(tmp_path):
    bump = "y + 100*(y - 3)*(y - 3.001)*(y - 7)"
    game = write(tmp_path, [("x", [0, 10], f"-(x - ({bump}))^2"), ("y", [0, 10], "-(y - x)^2")])
    result = nash(game, "--all")
    assert_same(profiles(result), [[x, x] for x in (0, 3, 3.001, 7, 10)])
    assert result["complete"]


def test_responses_that_touch_make_one_equilibrium_and_no_continuum(tmp_path):
    players = [("x", [-1, 1], "-(x - y + y^3)^2"), ("y", [-1, 1], "-(y - x)^2")]
    result = nash(write(tmp_path, players), "--all")
    assert profiles(result) == pytest.approx(np.zeros((1, 2)), abs=1e-4)
    assert not result["continuum"]


def test_integers_and_reals_together(tmp_path):
    players = [("n", "{ integer = [0, 4] }", "-(n - y)^2"), ("y", [0, 9], "-(y - 0.8*n - 0.05)^2")]
    result = nash(write(tmp_path, players), "--all")
    assert_same(profiles(result), [[n, 0.8 * n + 0.05] for n in range(3)])
    assert result["complete"]


@pytest.mark.parametrize("seeds", SEEDS)
def test_quadratic_games_against_every_active_set(seeds, tmp_path):
    for seed in seeds:
        random = np.random.default_rng(seed)
        n = 2 + seed % 4
        pull = random.normal(0, 1.2, (n, n)) * (1 - np.eye(n))
        aim = random.normal(0, 0.5, n)
        expected = []
        for held in map(np.array, itertools.product([-1, 0, 1], repeat=n)):
            x = np.linalg.solve(np.eye(n) - pull * (held == 0)[:, None], np.where(held, held, aim))
            if np.allclose(x, np.clip(aim + pull @ x, -1, 1), rtol=0, atol=1e-12):
                expected.append(x)
        targets = [" + ".join(f"{pull[i, j]}*x{j}" for j in range(n)) for i in range(n)]
        players = [(f"x{i}", [-1, 1], f"x{i}*({aim[i]} + {targets[i]} - x{i}/2)") for i in range(n)]
        result = nash(write(tmp_path, players), "--all", "--seed", seed)
        assert_same(profiles(result), expected)
        assert result["complete"]


class Quartic:
    """A payoff with two humps in its own variable, which the rival's tilts."""

    def __init__(self, random):
        self.humps = random.uniform(-1, 1.5)
        self.tilt = Polynomial(random.normal(0, [0.3, 1.5, 1, 1.5]))

    def text(self, own, rival):
        tilt = " + ".join(f"{c}*{rival}^{k}" for k, c in enumerate(self.tilt.coef))
        return f"{self.humps}*{own}^2 - {own}^4 + {own}*({tilt})"

    def response(self, rival):
        tilt = self.tilt(rival)
        tries = np.clip(np.roots([-4, 0, 2 * self.humps, tilt]).real, -1, 1)
        return tries[np.argmax(self.humps * tries**2 - tries**4 + tries * tilt)]


@pytest.mark.parametrize("seeds", SEEDS)
def test_games_that_are_not_concave_against_their_composed_responses(seeds, tmp_path):
    for seed in seeds:
        random = np.random.default_rng(seed)
        one, two = Quartic(random), Quartic(random)

        def gap(x, one=one, two=two):
            return one.response(two.response(x)) - x

        grid = np.linspace(-1, 1, 801)
        gaps = np.array([gap(x) for x in grid])
        roots = [brentq(gap, *grid[i : i + 2]) for i in np.flatnonzero(gaps[1:] * gaps[:-1] < 0)]
        fixed = [x for x in (-1, *roots, 1) if abs(gap(x)) < 1e-9]
        players = [("x", [-1, 1], one.text("x", "y")), ("y", [-1, 1], two.text("y", "x"))]
        game = write(tmp_path, players)
        done = run("nash", game, "--all", "--strategies", "pure", "--seed", seed, "--json")
        result = json.loads(done.stdout)
        found = [each["profile"]["x"] for each in result["equilibria"]]
        # The grid misses a root that is close to a jump, so those are checked one by one.
        missed = [x for x in found if abs(gap(x)) < 1e-9 and not np.isclose(x, fixed).any()]
        fixed = sorted(fixed + missed)
        assert_same(profiles(result), [[x, two.response(x)] for x in fixed])
        assert result["complete"]
        for x, each in zip(fixed, result["equilibria"], strict=True):
            step = 1e-6 if x < 0 else -1e-6
            assert each["stable"] == (abs((gap(x + step) - gap(x)) / step + 1) < 1)
