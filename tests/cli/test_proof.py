"""Which answers are proved, and what the bounds find that searches miss."""

import json

import numpy as np
import pytest
from conftest import ROOT, game_path, nash

ANSWERS = json.loads((ROOT / "tests/games/answers.json").read_text())
EXACT = sorted(set(ANSWERS) - {"all_pay"})


def duel(folder, first, second, bounds="[0, 10]"):
    path = folder / "game.toml"
    path.write_text(
        f'[players.one]\nvariables = {{ x = {bounds} }}\nmaximize = "{first}"\n'
        f'[players.two]\nvariables = {{ y = {bounds} }}\nmaximize = "{second}"\n'
    )
    return path


@pytest.mark.parametrize("name", [*EXACT, "cournot1000"])
def test_every_exact_equilibrium_is_proved(name):
    for seed in range(3):
        (found,) = nash(game_path(name), "--seed", seed)["equilibria"]
        assert found["evidence"] == "proved"
        size = abs(np.hstack(list(found["payoffs"].values()))).max()
        assert found["regret"] <= found["bound"] <= 1e-8 * max(size, 1e-3)


def test_an_approximation_has_its_regret_proved():
    (found,) = nash(game_path("all_pay"))["equilibria"]
    assert found["evidence"] == "proved"
    assert 0 < found["regret"] <= found["bound"] <= 2 * found["regret"]


SPIKES = {
    "smooth": "3*exp(-((x - {at})/1e-9)^2)",
    "kinked": "3*max(0, 1 - abs(x - {at})/1e-9)",
    "step": "if(abs(x - {at}) < 5e-10, 3, 0)",
    "rational": "3/(1 + ((x - {at})/1e-9)^2)",
}


@pytest.mark.parametrize("shape", SPIKES)
def test_a_spike_refutes_the_broad_hill(shape, tmp_path):
    spike = SPIKES[shape].format(at=7.123456789)
    game = duel(tmp_path, f"exp(-(x - 2)^2/8) + {spike}", "-(y - 0.5*x - 1)^2")
    result = nash(game, "--check", '{"x": 2, "y": 2}', code=1)
    assert result["deviations"]["one"]["gain"] == pytest.approx(2.0376, abs=1e-3)
    assert result["deviations"]["one"]["strategy"]["x"] == pytest.approx(7.123456789, abs=1e-9)


@pytest.mark.parametrize("shape", SPIKES)
@pytest.mark.parametrize("slope", [0, 0.1])
def test_the_equilibrium_on_a_spike_is_found(shape, slope, tmp_path):
    spike = SPIKES[shape].format(at=f"7.123456789 - {slope}*y")
    game = duel(tmp_path, f"exp(-(x - 2)^2/8) + {spike}", "-(y - 0.5*x - 1)^2")
    x = (7.123456789 + slope) / (1 - slope / 2)
    for seed in range(3):
        (found,) = nash(game, "--seed", seed)["equilibria"]
        assert found["profile"] == pytest.approx({"x": x, "y": x / 2 + 1}, abs=1e-8)
        assert found["payoffs"]["one"] > 3


def test_a_bound_that_does_not_close_leaves_the_search(tmp_path):
    flat = "sin(1e4*x)^2 + cos(1e4*x)^2"
    result = nash(duel(tmp_path, flat, "-(y - 1)^2"), "--check", '{"x": 2, "y": 1}')
    assert result["evidence"] == "searched"
    assert "bound" not in result


def test_a_game_too_long_to_write_out_at_once_is_proved_in_parts(tmp_path):
    game = tmp_path / "pairs.toml"
    game.write_text(
        "[players.p]\ncount = 300\nvariables = { x = [0, 10] }\n"
        'minimize = """sum(j in 1..300, (x[me] - x[j])^2)/300 + (x[me] - 2)^2\n'
        '    - if(me == 290, 99*exp(-((x[me] - 7)/1e-9)^2), 0)"""'
    )
    result = nash(game, "--check", json.dumps({"x": [2] * 300}), code=1)
    assert result["evidence"] == "proved"
    gains = [deviation["gain"] for deviation in result["deviations"]["p"]]
    assert gains == pytest.approx(np.eye(300)[289] * (74 - 25 * 299 / 300))


def test_a_player_with_many_variables_is_searched(tmp_path):
    game = tmp_path / "wide.toml"
    game.write_text(
        "[players.p]\nvariables = { x = { bounds = [0, 2], size = 17 } }\n"
        'minimize = "sum(k in 1..17, (x[k] - 1)^2)"'
    )
    assert nash(game)["equilibria"][0]["evidence"] == "searched"
