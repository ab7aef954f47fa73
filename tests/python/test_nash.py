import ctypes
import pickle
import tomllib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import LinearConstraint, NonlinearConstraint

import skerry
from skerry import Player

EXAMPLES = Path(__file__).parents[2] / "examples"
TARIFF = EXAMPLES / "tariff.toml"
BOX = [(0, 20), (0, 20)]


def home(x):
    return -x[0] * (x[0] - x[1] - 2)


def abroad(x):
    return -x[1] * (x[1] - x[0] - 8)


compiled = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.POINTER(ctypes.c_double))


@pytest.mark.parametrize(
    ("game", "options", "evidence"),
    [
        (TARIFF, {}, "proved"),
        (TARIFF.read_text(), {}, "proved"),
        (tomllib.loads(TARIFF.read_text()), {}, "proved"),
        (["-a*(a - b - 2)", "-b*(b - a - 8)"], {"bounds": {"a": (0, 20), "b": (0, 20)}}, "proved"),
        ([home, abroad], {"bounds": BOX}, "searched"),
        ([home, abroad], {"bounds": BOX, "vectorized": True}, "searched"),
        ([compiled(home), abroad], {"bounds": BOX, "costly": True}, "searched"),
        ([Player(home, (0, 20)), Player(abroad, {"t": (0, 20)}, name="abroad")], {}, "searched"),
    ],
)
def test_the_tariff_game_in_every_form(game, options, evidence):
    result = skerry.nash(game, **options)
    assert result.success and result.evidence == evidence and len(result.equilibria) == 1
    assert_allclose(result.x, [4, 6], atol=1e-5)
    assert_allclose(result.payoffs, [16, 36], atol=1e-4)


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_family_with_costs_and_a_shared_limit(vectorized):
    def loss(q, me, costs):
        return q[me] * (costs[me] - 100 + q.sum(axis=0))

    firms = Player(loss, {"q": (0, 100)}, name="firm", count=3, minimize=True)
    total = LinearConstraint(np.ones(3), -np.inf, 30)
    result = skerry.nash(firms, args=([10, 12, 14],), constraints=total, vectorized=vectorized)
    assert_allclose(result.profile["q"], [12, 10, 8], atol=1e-4)
    assert result.variational and result.shadow_prices[0]["price"] == pytest.approx(48, abs=1e-3)
    assert (result.payoffs < 0).all()


def test_players_have_several_variables_whole_numbers_and_limits_of_their_own():
    circle = NonlinearConstraint(lambda x: x[0] ** 2 + x[1] ** 2, 0, 2)
    first = Player(lambda x: x[0] + x[1], [(0, 5), (0, 5)], constraints=circle)
    second = Player(lambda x: -((x[2] - 2.8 * x[0]) ** 2), (0, 9), integrality=True)
    assert_allclose(skerry.nash([first, second]).x, [1, 1, 3], atol=1e-5)


def test_formulas_take_parameters_and_constraints():
    firms = Player(
        "q[me]*(a - sum(j in 1..3, q[j]))", {"q": (0, 99)}, count=3, constraints="q[me] <= 6*me"
    )
    result = skerry.nash(firms, parameters={"a": 42}, constraints="q[3] <= 10")
    assert result.evidence == "proved"
    assert_allclose(result.x, [6, 12, 10])


def test_a_game_with_no_pure_equilibrium_gets_a_mixed_one():
    def match(x):
        return x[0] == x[1]

    players = [Player(match, (0, 1), integrality=1, minimize=low) for low in (False, True)]
    result = skerry.nash(players)
    assert result.success and result.mixed
    assert_allclose([p for p, _ in result.profile["player0"]], 0.5, atol=1e-6)
    assert skerry.nash(players, check=result.profile).success
    assert not skerry.nash(players, strategies="pure").success


def test_all_equilibria_and_a_check():
    game = EXAMPLES.parent / "tests/games/five_equilibria.toml"
    found = skerry.nash(game, all=True)
    assert len(found.equilibria) == 5 and found.complete
    assert all(skerry.nash(game, check=each.x).success for each in found.equilibria)
    wrong = skerry.nash(TARIFF, check={"t1": 5, "t2": 6})
    assert not wrong.success and wrong.equilibria == [] and wrong.regret == pytest.approx(1)
    assert wrong.deviations["home"]["strategy"] == pytest.approx({"t1": 4})


def test_finite_games_are_exact():
    sexes = skerry.nash([[3, 0], [0, 2]], np.array([[2, 0], [0, 3]]), all=True)
    assert sexes.complete and sexes.equilibria[2].fractions == [["3/5", "2/5"], ["2/5", "3/5"]]
    for third, exact in ((Fraction(1, 3), "3/4"), (np.float32(0.1), "10/11")):
        matrix = np.array([[third, 0], [0, 1]], dtype=np.asarray(third).dtype)
        result = skerry.nash(matrix)
        assert result.fractions[0][0] == exact and skerry.nash(matrix, check=result.x).success
    assert skerry.nash(np.diag([-128, -128]).astype(np.int8)).payoffs.tolist() == [-64, 64]
    assert skerry.nash(np.array([[1, 0], [0, 1]], np.uint8)).payoffs.tolist() == [0.5, -0.5]


def test_each_axis_of_a_table_is_a_player():
    payoffs = np.random.default_rng(1).random((3, 2, 3, 4))
    result = skerry.nash(payoffs)
    a, b, c = result.x
    assert_allclose(np.einsum("pijk,i,j,k->p", payoffs, a, b, c), result.payoffs)
    assert np.einsum("ijk,i,k->j", payoffs[1], a, c).max() < result.payoffs[1] + 1e-9


def test_a_sweep_gives_arrays_with_an_axis_for_each_parameter():
    game = {
        "parameters": {"a": 2, "b": 8},
        "players": {
            "home": {"variables": {"s": (0, 20)}, "maximize": "-s*(s - t - a)"},
            "abroad": {"variables": {"t": (0, 20)}, "maximize": "-t*(t - s - b)"},
        },
    }
    result = skerry.sweep(game, {"a": (1, 3, 3), "b": (5, 8, 4)})
    a, b = np.meshgrid(*result.parameters.values(), indexing="ij")
    assert result.success and result.equilibrium.all() and (result.evidence == "proved").all()
    assert_allclose(result.variables["s"], (2 * a + b) / 3)
    assert_allclose(result.payoffs, result.x**2)
    assert "12 of 12" in repr(result) and "svg" in result._repr_html_()


def test_a_game_of_functions_draws_itself_and_pickles():
    result = skerry.nash([home, abroad], BOX)
    assert "Best responses" in result._repr_html_() and "x[1] = 6" in repr(result)
    assert pickle.loads(pickle.dumps(result)).equilibria[0].profile == result.profile


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"game": [home, abroad]}, "needs bounds"),
        ({"game": [home, abroad], "bounds": BOX[:1]}, "each of 2 players"),
        ({"game": [home, "b"], "bounds": BOX}, "all be formulas"),
        ({"game": [home, lambda x: x], "bounds": BOX}, "payoff of player1 returned shape"),
        ({"game": [home, abroad], "bounds": BOX, "check": [1]}, "2 variables"),
        ({"game": [[[1, 2]], [[1], [2]]]}, "same shape"),
        ({"game": np.zeros((3, 2, 2))}, "an axis for each player"),
        ({"game": [[np.nan, 1]]}, "payoff is nan"),
        ({"game": ["x[1]", "x[2]"], "bounds": BOX}, "named variables"),
        ({"game": 7}, "must be a file"),
        ({"game": "missing.toml"}, "missing.toml"),
        ({"game": TARIFF, "all": True, "check": [4, 6]}, "one of them"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises((TypeError, skerry.Error), match=message):
        skerry.nash(**call)
