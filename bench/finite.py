"""One equilibrium of random finite games, beside every method of pygambit that applies."""

import multiprocessing
import statistics
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
import pygambit
from harness import Bench, Floats, heading, ms, row, timed

# Each player's strategies, the payoffs' correlation (None: uniform), and how many games.
FAMILIES: list[tuple[list[int], float | None, int]] = [
    ([100, 100], None, 20),
    ([5] * 5, None, 20),
    ([20] * 3, None, 8),
    ([3] * 8, None, 8),
    ([100, 100], -0.7, 5),
    ([100, 100], -1, 3),
    ([5] * 5, -0.2, 5),
    ([200, 200], None, 3),
]
# A method is stopped at this many seconds. It is left out after two such runs and no answer.
LIMIT = 2.0
PEER_REGRET = 1e-4

Method = Callable[[Any], Any]


def random_payoffs(sizes: list[int], correlation: float | None, seed: int) -> Floats:
    rng = np.random.default_rng(seed)
    players = len(sizes)
    if correlation is None:
        return rng.random((players, *sizes)).round(6)
    draws = rng.standard_normal((players, *sizes))
    mean = draws.mean(axis=0)
    common = np.sqrt(1 + (players - 1) * correlation) * mean
    return np.asarray(np.sqrt(1 - correlation) * (draws - mean) + common).round(6)


def as_nfg(payoffs: Floats) -> str:
    players = " ".join(f'"{player}"' for player in range(len(payoffs)))
    sizes = " ".join(map(str, payoffs.shape[1:]))
    numbers = " ".join(f"{x:.6f}" for x in payoffs.ravel(order="F"))
    return f'NFG 1 R "" {{ {players} }} {{ {sizes} }}\n{numbers}\n'


def regret(payoffs: Floats, profile: list[list[float]]) -> float:
    gains = []
    for player, earnings in enumerate(payoffs):
        for rival in reversed(range(len(payoffs))):
            if rival != player:
                earnings = np.tensordot(earnings, profile[rival], (rival, 0))
        gains.append(earnings.max() - earnings @ profile[player])
    return float(np.max(gains))


def methods(players: int, zero_sum: bool) -> dict[str, Method]:
    nash = pygambit.nash
    found: dict[str, Method] = {
        "enumpure": nash.enumpure_solve,
        "ipa": nash.ipa_solve,
        "gnm": nash.gnm_solve,
        "logit": nash.logit_solve,
        "enumpoly": partial(nash.enumpoly_solve, stop_after=1),
        "liap": lambda game: nash.liap_solve(game.mixed_strategy_profile()),
        "simpdiv": lambda game: nash.simpdiv_solve(game.mixed_strategy_profile(rational=True)),
    }
    if players == 2:
        found["lcp"] = partial(nash.lcp_solve, rational=False, stop_after=1)
        found["enummixed"] = partial(nash.enummixed_solve, rational=False)
    if players == 2 and zero_sum:
        found["lp"] = partial(nash.lp_solve, rational=False)
    return found


def attempt(method: Method, game: Any, pipe: Connection) -> None:
    try:
        result, seconds = timed(lambda: method(game))
        if seconds < LIMIT / 4:  # The first run also pays for the fork, and fills caches.
            seconds = min(seconds, timed(lambda: method(game))[1])
    except (RuntimeError, ValueError):
        pipe.send((0, []))
        return
    players = [list(player.strategies) for player in game.players]
    found = result.equilibria[:3]
    pipe.send((seconds, [[[float(e[s]) for s in own] for own in players] for e in found]))


def peer_seconds(method: Method, game: Any, payoffs: Floats) -> float | None:
    """None if it gave no equilibrium, and infinite if it was stopped."""
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("fork").Process(target=attempt, args=(method, game, theirs))
    child.start()
    seconds, profiles = ours.recv() if ours.poll(LIMIT) else (np.inf, None)
    child.kill()
    child.join()
    answered = profiles is None or any(regret(payoffs, p) <= PEER_REGRET for p in profiles)
    return seconds if answered else None


def family(bench: Bench, sizes: list[int], correlation: float | None, games: int) -> None:
    peers = methods(len(sizes), correlation == -1)
    times: dict[str, list[float | None]] = {name: [] for name in peers}
    ours, reading = [], []
    for seed in range(games):
        payoffs = random_payoffs(sizes, correlation, 1000 + seed)
        path = bench.scratch / "game.nfg"
        path.write_text(as_nfg(payoffs))
        ours.append(bench.median(3, "skerry", "nash", path, "--json"))
        if regret(payoffs, ours[-1]["equilibria"][0]["profile"]) > 1e-12:
            raise SystemExit(f"skerry is wrong on {sizes} with seed {seed}")
        game, seconds = timed(partial(pygambit.read_nfg, str(path)))
        reading.append(seconds)
        for name, past in times.items():
            hopeless = past.count(np.inf) >= 2 and set(past) <= {np.inf, None}
            past.append(np.inf if hopeless else peer_seconds(peers[name], game, payoffs))

    answers = {name: [t for t in past if t and t < np.inf] for name, past in times.items()}
    fastest = [min(LIMIT, *filter(None, game)) for game in zip(*times.values(), strict=True)]
    warm = [result["warm"] for result in ours]
    ratios = [theirs / own for theirs, own in zip(fastest, warm, strict=True)]
    shape = " x ".join(map(str, sizes)) if len(sizes) == 2 else f"{len(sizes)} players x {sizes[0]}"
    row(
        shape + ("" if correlation is None else f", correlation {correlation}"),
        games,
        ms(statistics.mean(warm)),
        ("over " if LIMIT in fastest else "") + ms(statistics.mean(fastest)),
        f"{min(ratios):,.1f}x",
        ms(statistics.mean(result["process"] for result in ours)),
        ms(statistics.mean(reading)),
        ", ".join(
            f"{name} {len(t)} in {ms(statistics.mean(t))}" for name, t in answers.items() if t
        ),
    )


def finite(bench: Bench) -> None:
    heading(
        "Strategies",
        "Games",
        "skerry",
        "pygambit",
        "Least ratio",
        "skerry, process",
        "pygambit, reading",
        "Games that each method answered, and its mean",
    )
    for sizes, correlation, games in [([3, 3], None, 2)] if bench.quick else FAMILIES:
        family(bench, sizes, correlation, games)
