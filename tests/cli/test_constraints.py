"""Games with constraints, and with whole numbers."""

import itertools
import json

import numpy as np
import pytest
import regret
from conftest import ROOT, game_path, nash, only, run

ANSWERS = json.loads((ROOT / "tests/games/answers.json").read_text())


def duopoly(shared="", own="", extra="", variable="[0, 100]"):
    return f"""shared_constraints = [{shared}]
[players.firm]
count = 2
variables = {{ q = {variable} }}
maximize = "q[me]*(100 - q[1] - q[2] - 10*me){extra}"
constraints = [{own}]
"""


def prices(equilibrium):
    return [entry["price"] for entry in equilibrium["shadow_prices"]]


def test_shared_limits_have_one_price_for_all(device):
    found = only(nash(game_path("river"), "--device", device))
    assert found["variational"]
    assert found["profile"]["x"] == pytest.approx(list(ANSWERS["river_basin"]["pure"][0].values()))
    assert prices(found) == pytest.approx([0.57436, 0], abs=1e-5)


def test_own_limits_have_their_own_prices():
    found = only(nash(game_path("two_firms_three_markets")))
    assert prices(found) == pytest.approx([30, 40])
    assert [entry["player"] for entry in found["shadow_prices"]] == ["firm_x", "firm_y"]


@pytest.mark.parametrize("name", ["river_basin", "rosen"])
def test_other_points_on_a_shared_limit_are_equilibria_but_not_variational(name):
    for profile in ANSWERS[name]["other_gne_samples"]:
        result = nash(game_path(name), "--check", json.dumps(profile))
        assert result["variational"] is False
        assert "shadow_prices" not in result


@pytest.mark.parametrize(
    ("shared", "quantities", "price"),
    [
        ("q[1] + q[2] <= 30", [20, 10], 40),
        ("q[1] + q[2] < 30", [20, 10], 40),
        ("sum(j in 1..2, q[j]) == 80", [45, 35], -35),
        ("q[1] + q[2] >= 80", [45, 35], 35),
        ("1e-9*(q[1] + q[2]) <= 3e-8", [20, 10], 4e10),
        ("(q[1] + q[2])^2 <= 900", [20, 10], 2 / 3),
        ("all(j in 1..2, q[j] <= 10)", [10, 10], [60, 50]),
        ("q[1] <= 10", [10, 35], 35),
    ],
)
def test_shared_limits_of_every_form(game, device, shared, quantities, price):
    found = only(nash(game(duopoly(f'"{shared}"')), "--device", device))
    assert found["profile"]["q"] == pytest.approx(quantities, abs=1e-9)
    assert prices(found)[0] == pytest.approx(price, rel=1e-7)


def test_a_kink_leaves_the_equilibrium_variational(game):
    # The first firm sits on its kink, so the price is the second's margin: 100 - 20 - 12 - 2*18.
    found = only(
        nash(game(duopoly('"q[1] + q[2] <= 30"', extra=" - (me == 1)*30*abs(q[me] - 12)")))
    )
    assert found["variational"]
    assert found["profile"]["q"] == pytest.approx([12, 18], abs=1e-5)
    assert prices(found) == pytest.approx([32], rel=1e-5)


def test_a_large_bystander_makes_no_other_point_variational(game):
    bystander = '[players.big]\nvariables = { z = [0, 1e8] }\nmaximize = "1e8*z"'
    path = game(duopoly('"q[1] + q[2] <= 30"') + bystander)
    assert nash(path, "--check", '{"q": [15, 15], "z": 1e8}')["variational"] is False
    assert prices(nash(path, "--check", '{"q": [20, 10], "z": 1e8}')) == pytest.approx([40])


@pytest.mark.parametrize(
    ("payoff", "limits"),
    [("10*min(x, 20) - 2*x", '"x <= 20"'), ("sqrt(x)", '"x <= 0"'), ("x", '"x <= 5", "2*x <= 10"')],
)
def test_a_price_that_has_no_one_value_is_left_out(game, payoff, limits):
    path = game(
        f'[players.a]\nvariables.x = [0, 50]\nmaximize = "{payoff}"\nconstraints = [{limits}]'
    )
    assert "shadow_prices" not in only(nash(path))


@pytest.mark.parametrize(
    ("limit", "most"), [("0.1*x <= 0.3", 3), ("0.1*x == 0.3", 3), ("0.7 + 0.1*x < 0.8", 0)]
)
def test_decimals_are_forgiven_their_rounding_among_whole_numbers(game, limit, most):
    path = game(
        f'[players.a]\nvariables.x.integer = [0, 9]\nmaximize = "x"\nconstraints = ["{limit}"]'
    )
    assert only(nash(path))["profile"] == {"x": most}


def test_an_own_limit_may_depend_on_rivals(game):
    found = only(nash(game(duopoly(own='"q[me] <= 5 + q[3 - me]/2"'))))
    assert found["profile"]["q"] == pytest.approx([10, 10])


def test_budgets_spent_in_full(game, device):
    path = game("""[parameters]
worth = [1, 2, 5]
[players.side]
count = 2
variables = { x = { bounds = [0.001, 30], size = 3 } }
maximize = "sum(k in 1..3, worth[k]*x[me][k]/(x[1][k] + x[2][k]))"
constraints = ["sum(k in 1..3, x[me][k]) == 8*me"]
""")
    found = only(nash(path, "--device", device))
    assert np.array(found["profile"]["x"]) == pytest.approx(np.outer([1, 2], [1, 2, 5]))
    wrong = nash(path, "--check", '{"x": [[2, 2, 4], [2, 4, 10]]}', "--device", device, code=1)
    gain = 1 / 3 + 2 / 3 + 5 / 3 - (1 / 2 + 2 / 3 + 5 * 4 / 14)
    assert wrong["deviations"]["side"][0]["gain"] == pytest.approx(gain)


def test_a_deviation_across_a_gap_in_the_feasible_set_is_found(game, device):
    path = game("""[players.a]
variables = { x = [0, 10], y = [0, 10] }
maximize = "x + y"
constraints = ["x^2 + y^2 <= 4 or (x - 7)^2 + (y - 7)^2 <= 0.25"]
""")
    result = nash(
        path, "--check", json.dumps({"x": 2**0.5, "y": 2**0.5}), "--device", device, code=1
    )
    assert result["regret"] == pytest.approx(14 + 0.5**0.5 - 8**0.5)


def test_a_thousand_firms_under_a_quota(game):
    path = game("""shared_constraints = ["sum(j in 1..1000, q[j]) <= 2000"]
[players.firm]
count = 1000
variables = { q = [0, 50] }
maximize = "q[me]*(5000 - sum(j in 1..1000, q[j]) - me/500)"
""")
    found = only(nash(path))
    cost = np.arange(1, 1001) / 500
    assert found["profile"]["q"] == pytest.approx(2 + cost.mean() - cost, abs=1e-8)


def test_a_profile_that_breaks_a_constraint_is_told_which():
    arguments = [game_path("rosen"), "--check", '{"x": 0.5, "y": 0.25}']
    assert nash(*arguments, code=1)["broken"] == {"constraint": "x + y >= 1", "by": 0.25}
    assert "breaks x + y >= 1 by 0.25" in run("nash", *arguments).stdout


def test_constraints_that_nothing_meets(game):
    result = nash(game(duopoly('"q[1] + q[2] <= 10", "q[1] >= 11"')), code=1)
    assert result["equilibria"] == []
    assert result["best"]["broken"]["by"] > 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (duopoly('"q[me] <= 1"'), "me is"),
        (duopoly('"q[1] + q[2]"'), "a constraint is a test"),
        (duopoly('"1 <= 2"'), "no variable"),
        (duopoly(own='"1 <= 2"'), "none of firm's variables"),
        (duopoly() + 'shared_constraints = ["q[1] <= 1"]', "above the first heading"),
        ('constraints = ["q[1] <= 1"]\n' + duopoly(), "shared_constraints"),
        (duopoly(variable="{ integer = [0, 2.5] }"), "whole numbers"),
        (duopoly(variable='{ choice = ["a", "b"] }', extra=" + (q[me] == b)"), "place in the list"),
        (
            duopoly(variable='{ choice = ["a", "b"] }, r = { choice = ["b", "a"] }'),
            "another order",
        ),
        (duopoly(variable="{ permutation = 3 }"), "integers or choices"),
    ],
)
def test_faults_in_a_file_are_named(game, text, message):
    done = run("nash", game(text))
    assert done.returncode == 2
    assert message in done.stderr


def best_by_brute_force(payoff, strategies, profile, player):
    return max(payoff(player, [*profile[:player], s, *profile[player + 1 :]]) for s in strategies)


@pytest.mark.parametrize(
    ("variable", "strategies"),
    [
        ("{ integer = [0, 100] }", range(101)),
        ("{ integer = [-3, 1000000] }", range(-3, 200)),
        ("{ choice = [50, 0.5, 31.5, 7, 22] }", [50, 0.5, 31.5, 7, 22]),
    ],
)
def test_whole_numbers_and_choices(game, device, variable, strategies):
    def payoff(i, q):
        return q[i] * (100 - sum(q) - 10 * (i + 1))

    found = only(nash(game(duopoly(variable=variable)), "--device", device))
    q = found["profile"]["q"]
    assert all(value in strategies for value in q)
    assert found["evidence"] == "proved" or len(strategies) > 101
    assert all(payoff(i, q) == best_by_brute_force(payoff, strategies, q, i) for i in range(2))


def test_whole_numbers_under_a_shared_equality(game):
    path = game(duopoly('"3*q[1] + 7*q[2] == 101"', variable="{ integer = [0, 100] }"))
    q = only(nash(path))["profile"]["q"]
    assert 3 * q[0] + 7 * q[1] == 101


def test_words_whole_numbers_and_reals_together(device):
    found = only(nash(game_path("airlines"), "--device", device))
    p = found["profile"]
    kinds = {"regional": (100, 5000), "narrowbody": (180, 8000)}
    for me, rival in [(0, 1), (1, 0)]:
        best = -np.inf
        for (seats, cost), flights in itertools.product(kinds.values(), range(1, 13)):
            base = 1500 + 2 * p["fare"][rival] + 40 * flights - 20 * p["flights"][rival]
            fare = max(base / 12, (base - flights * seats) / 6)
            best = max(best, fare * (base - 6 * fare) - flights * cost)
        assert found["payoffs"]["airline"][me] == pytest.approx(best, rel=1e-9)
    assert nash(game_path("airlines"), "--check", json.dumps(p))["equilibrium"]


def test_many_whole_numbers_under_a_budget(game, device):
    weight = np.random.default_rng(0).integers(3, 30, 24)
    worth = weight + np.random.default_rng(1).integers(0, 12, 24)
    path = game(f"""[parameters]
weight = {weight.tolist()}
worth = {worth.tolist()}
[players.packer]
variables = {{ x = {{ integer = [0, 1], size = 24 }} }}
maximize = "sum(k in 1..24, worth[k]*x[k])"
constraints = ["sum(k in 1..24, weight[k]*x[k]) <= 120"]
""")
    table = np.zeros(121)
    for w, v in zip(weight, worth, strict=True):
        table[w:] = np.maximum(table[w:], table[:-w] + v)
    assert only(nash(path, "--device", device))["payoffs"]["packer"] == table[-1]


def test_all_the_equilibria_of_whole_numbers(game):
    result = nash(game(duopoly(variable="{ integer = [0, 60] }").replace("10*me", "10")), "--all")
    assert result["complete"]
    assert sorted(e["profile"]["q"] for e in result["equilibria"]) == [[29, 31], [30, 30], [31, 29]]


@pytest.mark.parametrize(
    ("profile", "message"),
    [('{"q": [1.5, 2]}', "a whole number"), ('{"q": [1, 200]}', "from 0 to 100")],
)
def test_a_profile_outside_its_domain_is_refused(game, profile, message):
    done = run("nash", game(duopoly(variable="{ integer = [0, 100] }")), "--check", profile)
    assert done.returncode == 2
    assert message in done.stderr


def test_the_checker_agrees_on_the_gain_under_own_limits():
    profile = {"x1": 10, "x2": 10, "x3": 10, "y1": 5, "y2": 5, "y3": 20}
    path = game_path("two_firms_three_markets")
    ours = nash(path, "--check", json.dumps(profile), code=1)["deviations"]
    for player, theirs in regret.regrets(path, profile).items():
        assert ours[player]["gain"] == pytest.approx(theirs["absolute"], rel=1e-9)
