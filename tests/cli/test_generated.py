"""Random games that nothing was tuned to. Run with -s to see the share that is solved."""

import json

import generated
import pytest
import regret
from conftest import run


@pytest.mark.parametrize("count", [4, pytest.param(170, marks=pytest.mark.slow)])
@pytest.mark.parametrize("family", generated.FAMILIES)
def test_no_equilibrium_is_false(family, count, game):
    exact = approximate = 0
    for seed in range(1000, 1000 + count):
        path = game(generated.game(family, seed))
        done = run("nash", path, "--json")
        assert done.returncode in (0, 1), (seed, done.stderr)
        for found in json.loads(done.stdout)["equilibria"]:
            players = regret.regrets(path, found["profile"]).values()
            if found["approximate"]:
                assert max(p["absolute"] for p in players) <= 1.01 * found["regret"], seed
                approximate += 1
            else:
                assert max(p["relative"] for p in players) <= 1e-7, seed
                exact += 1
    print(f"{family.__name__}: {exact} exact and {approximate} approximate, of {count}")
    assert exact + approximate >= 0.95 * count
