"""Finite games, judged with Python's own fractions."""

import itertools
import json
import math
import os
import random
import re
import signal
import subprocess
import time
from fractions import Fraction as F
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, TARIFF, nash, run

DATA = Path(os.environ.get("SKERRY_TEST_DATA", "/nonexistent")) / "games/nfg"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs SKERRY_TEST_DATA")
INSPECTION = ROOT / "examples/inspection.toml"


class Game:
    def __init__(self, sizes, payoffs_at):
        self.sizes = sizes
        profiles = (p[::-1] for p in itertools.product(*map(range, sizes[::-1])))
        self.cells = {profile: [F(x) for x in payoffs_at(profile)] for profile in profiles}

    def save(self, folder):
        players = " ".join(f'"p{i}"' for i in range(len(self.sizes)))
        payoffs = " ".join(str(x) for cell in self.cells.values() for x in cell)
        sizes = " ".join(map(str, self.sizes))
        (folder / "game.nfg").write_text(f'NFG 1 R "" {{ {players} }} {{ {sizes} }}\n{payoffs}\n')
        return folder / "game.nfg"

    def earnings(self, profile, player):
        earned = [F(0)] * self.sizes[player]
        for cell, payoffs in self.cells.items():
            chances = [profile[p][s] for p, s in enumerate(cell) if p != player]
            if all(chances):
                earned[cell[player]] += math.prod(chances) * payoffs[player]
        return earned

    def regret(self, profile):
        earned = [self.earnings(profile, player) for player in range(len(profile))]
        return max(max(e) - dot(e, own) for e, own in zip(earned, profile, strict=True))

    def verify(self, entry):
        """Gives the exact profile."""
        profile = tuple(tuple(map(F, own)) for own in entry["fractions"])
        assert all(sum(own) == 1 and min(own) >= 0 for own in profile)
        assert entry["profile"] == [[float(x) for x in own] for own in profile]
        regret = self.regret(profile)
        assert (entry["evidence"], entry["regret"]) == ("proved", float(regret))
        assert regret <= entry["bound"] <= regret * (1 + F(1, 10**15))
        greatest = max(abs(x) for cell in self.cells.values() for x in cell)
        assert regret <= (0 if len(self.sizes) < 3 else greatest / 10**12)
        assert F(entry["payoff_fractions"][0]) == dot(self.earnings(profile, 0), profile[0])
        return profile

    def solve(self, folder):
        (entry,) = nash(self.save(folder))["equilibria"]
        return self.verify(entry)

    def list(self, folder):
        result = nash(self.save(folder), "--all")
        profiles = [self.verify(entry) for entry in result["equilibria"]]
        assert len(set(profiles)) == len(profiles)
        return set(profiles), result


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def bimatrix(a, b=None):
    b = b or [[-x for x in row] for row in a]
    return Game([len(a), len(a[0])], lambda s: (a[s[0]][s[1]], b[s[0]][s[1]]))


def random_game(seed, sizes, draw, opposed=False):
    rng = random.Random(seed)

    def payoffs(_):
        cell = [F(draw(rng)) for _ in sizes]
        return [cell[0] - sum(cell) + rng.choice(opposed), *cell[1:]] if opposed else cell

    return Game(sizes, payoffs)


def read_nfg(path):
    tokens = re.findall(r'"(?:\\.|[^"\\])*"|[{}]|[^\s,{}"]+', path.read_text())[4:]
    stack = [[]]
    for token in tokens:
        if token == "{":
            stack.append([])
        else:
            item = stack.pop() if token == "}" else token
            stack[-1].append(item)
    players, strategies, *body = [item for item in stack[0] if item[:1] != '"']
    sizes = [len(own) if isinstance(own, list) else int(own) for own in strategies]
    if isinstance(body[0], list):
        outcomes = [[0] * len(players)] + [outcome[1:] for outcome in body[0]]
        body = [x for number in body[1:] for x in outcomes[int(number)]]
    numbers = iter(body)
    return Game(sizes, lambda _: [next(numbers) for _ in players])


def solve_linear(rows):
    for k in range(len(rows)):
        pivot = next((row for row in rows[k:] if row[k]), None)
        if pivot is None:
            return None
        rows.pop(rows.index(pivot, k))
        rows = [
            [x - y * row[k] / pivot[k] for x, y in zip(row, pivot, strict=True)] for row in rows
        ]
        rows.insert(k, [x / pivot[k] for x in pivot])
    return [row[-1] for row in rows]


def vertices(game, player):
    """By brute force: the mixtures at which enough strategies are unused or tie for the rival."""
    size, rival = game.sizes[player], 1 - player
    cell = lambda s, t: game.cells[(s, t) if player == 0 else (t, s)]  # noqa: E731
    planes = [[F(s == t) for s in range(size)] + [F(0), F(0)] for t in range(size)]
    planes += [
        [-cell(s, t)[rival] for s in range(size)] + [F(1), F(0)] for t in range(game.sizes[rival])
    ]
    total = [F(1)] * size + [F(0), F(1)]
    points = (solve_linear([total, *rows]) for rows in itertools.combinations(planes, size))
    return {tuple(x[:-1]) for x in points if x and all(dot(p[:-1], x) >= 0 for p in planes)}


def test_a_zero_sum_game_with_an_unused_strategy(tmp_path):
    game = bimatrix([[0, -1, 1, 1], [1, 0, -1, -1], [-1, 1, 0, -1], [-1, 1, 1, 0]])
    assert game.solve(tmp_path) == ((F(1, 3), F(1, 3), 0, F(1, 3)),) * 2


def test_all_lists_the_mixed_equilibria_of_an_oblong_game(tmp_path):
    found, result = bimatrix([[3, 3], [2, 5], [0, 6]], [[3, 2], [2, 6], [3, 1]]).list(tmp_path)
    assert ((F(4, 5), F(1, 5), 0), (F(2, 3), F(1, 3))) in found
    assert [entry["stable"] for entry in result["equilibria"]] == [True, False, False]
    assert result["complete"] and not result["continuum"]


def test_a_continuum_is_named_and_given_by_its_ends(tmp_path):
    game = bimatrix([[-3, 3], [-3, 5]], [[2, 7], [4, 2]])
    found, result = game.list(tmp_path)
    assert found == {((0, 1), (1, 0)), ((F(2, 7), F(5, 7)), (1, 0))}
    assert result["continuum"] and result["corners"] and not result["complete"]
    assert "continuum" in run("nash", game.save(tmp_path), "--all").stdout


@pytest.mark.parametrize("sizes", [[2], [1, 4], [3, 3], [2, 2, 2], [2, 1, 3]])
def test_a_game_of_zeros_has_equilibria_everywhere(sizes, tmp_path):
    game = Game(sizes, lambda _: [0] * len(sizes))
    assert game.regret(game.solve(tmp_path)) == 0
    found, result = game.list(tmp_path)
    assert len(found) >= math.prod(sizes) and result["continuum"] and not result["complete"]


@pytest.mark.parametrize("sizes", [[90, 90], [16, 16, 16]])
def test_a_search_that_is_cut_short_claims_nothing(sizes, tmp_path):
    game = random_game(1, sizes, lambda rng: rng.randrange(999), opposed=range(99))
    result = nash(game.save(tmp_path), "--time", 1e-9, code=1)
    assert (result["equilibria"], result["stop"]) == ([], "time")
    best = [list(map(F, own)) for own in result["best"]["fractions"]]
    assert result["best"]["regret"] == float(game.regret(best)) > 0
    done = run("nash", tmp_path / "game.nfg", "--time", 1e-9, "--all")
    assert done.returncode == 1 and "No equilibrium found" in done.stdout


def test_ctrl_c_leaves_a_list_that_is_not_called_complete(tmp_path):
    path = random_game(1, [30, 30], lambda rng: rng.randrange(999)).save(tmp_path)
    command = [PROGRAM, "nash", path, "--all", "--json", "--time", "100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        status = Path(f"/proc/{process.pid}/status")
        while not int(re.search(r"SigCgt:\s*(\w+)", status.read_text())[1], 16) & 2:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate()[0])
    assert (process.returncode, result["stop"], result["complete"]) == (130, "interrupted", False)


DRAWS = {
    "generic": lambda rng: rng.randrange(10**6),
    "degenerate": lambda rng: rng.randrange(3),
    "fractions": lambda rng: F(rng.randrange(-50, 50), rng.randrange(1, 50)),
    "tiny": lambda rng: F(rng.randrange(100), 10**120),
    "offset": lambda rng: 10**25 + rng.randrange(100),
    "penalties": lambda rng: -(10**12) if rng.random() < 0.05 else rng.randrange(9),
    "near ties": lambda rng: rng.randrange(3) + F(rng.randrange(9), 10 ** rng.randrange(6, 22)),
}


@pytest.mark.parametrize("draw", DRAWS)
@pytest.mark.parametrize("sizes", [[2, 7], [14, 11], [4, 1, 5], [4, 3, 4], [2, 3, 2, 3]])
def test_random_games_are_solved(draw, sizes, tmp_path):
    for seed in range(6):
        random_game(seed, sizes, DRAWS[draw], [None, [0], [0, 1]][seed % 3]).solve(tmp_path)


@pytest.mark.parametrize("draw", DRAWS)
def test_two_players_get_every_extreme_equilibrium(draw, tmp_path):
    for seed, sizes in enumerate([[2, 2], [2, 5], [3, 3], [4, 3], [3, 4], [4, 4]]):
        game = random_game(seed, sizes, DRAWS[draw])
        pairs = itertools.product(vertices(game, 0), vertices(game, 1))
        wanted = {pair for pair in pairs if game.regret(pair) == 0}
        found, result = game.list(tmp_path)
        shared = any(len({pair[i] for pair in wanted}) < len(wanted) for i in (0, 1))
        assert (found, result["continuum"], result["complete"]) == (wanted, shared, not shared)


@pytest.mark.parametrize("sizes", [[8, 8], [2, 2, 2], [3, 3, 3], [4, 2, 2], [2, 2, 2, 2]])
def test_a_generic_game_has_an_odd_number_of_equilibria(sizes, tmp_path):
    for seed in range(6):
        found, result = random_game(seed, sizes, DRAWS["generic"]).list(tmp_path)
        assert result["complete"] and len(found) % 2 == 1


def test_a_seed_gives_one_answer_on_any_number_of_threads(tmp_path):
    path = random_game(2, [60, 60], DRAWS["generic"], range(0, 10**6, 7)).save(tmp_path)
    one, four = (nash(path, "--threads", n)["equilibria"] for n in (1, 4))
    assert one == four


@needs_data
def test_each_of_gambits_games_gives_checked_equilibria():
    counts = {}
    for path in sorted(DATA.glob("*.nfg")):
        game = read_nfg(path)
        (one,) = nash(path)["equilibria"]
        game.verify(one)
        result = nash(path, "--all")
        found = {game.verify(entry) for entry in result["equilibria"]}
        counts[path.stem] = len(found) if result["complete"] else result["continuum"]
    assert counts["vonstengel1999_6x6_game_with_75_eq"] == 75
    assert counts["vonstengel1999_6x6_game_with_75_eq_small_payoffs"] == 75
    assert counts["2x2x2"] == 9
    assert counts["nau2004_sec5"] is True and counts["nau2004_sec6"] is True


def saved(folder, name, text):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


HEAD = 'NFG 1 R "t" { "a" "b" } { 2 2 }\n'
ROW = "[players.a]\npayoffs = [[1, 2], [3, 4]]\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.nfg", HEAD + "2 3 0 -1/2 2 4 5 -5"),
        ("a.txt", "\ufeff" + HEAD + '"a \\"note\\""\r\n+2. .3E1 0e9 -5e-1\t4/2 4.000 5 −5\r\n'),
        (
            "a.nfg",
            'NFG 1 D "" {"" ""} {{"x" "x"} {"y" "z"}} {{"" 5,-5} {"" 0 -0.5} {"o" 2, 3,}'
            '{"" 2 4}} 3 2 4 1',
        ),
        ("a.toml", INSPECTION.read_text()),
    ],
)
def test_each_spelling_gives_the_same_game(name, text, tmp_path):
    (entry,) = nash(saved(tmp_path, name, text))["equilibria"]
    assert entry["fractions"] == [["9/11", "2/11"], ["3/5", "2/5"]]
    assert entry["payoff_fractions"] == ["2", "26/11"]


def test_toml_has_a_zero_sum_shorthand_and_any_number_of_players(tmp_path):
    result = nash(saved(tmp_path, "a.toml", 'zero_sum = [[0.1, 0], [0, "1/3"]]'))
    assert result["equilibria"][0]["payoff_fractions"] == ["1/13", "-1/13"]
    game = random_game(3, [2, 3, 4], DRAWS["generic"], [0])
    text = "".join(
        f"[players.{name}]\npayoffs = "
        f"{[[[int(game.cells[i, j, k][p]) for k in range(4)] for j in range(3)] for i in (0, 1)]}\n"
        for p, name in enumerate("zyx")
    )
    result = nash(saved(tmp_path, "a.toml", text))
    game.verify(result["equilibria"][0])
    assert result["players"] == ["z", "y", "x"]


@pytest.mark.parametrize("text", [HEAD + "1 " * 8, INSPECTION.read_text(), TARIFF.read_text()])
def test_a_game_of_any_kind_may_come_through_a_pipe(text):
    assert nash("/dev/stdin", input=text)["equilibria"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.nfg", "", "1:1: expected NFG"),
        ("a.nfg", 'EFG 2 R ""', "is a tree"),
        ("a.nfg", HEAD + "1 2 3 4 5 6 7", "2:14: expected payoff 8 of 8"),
        ("a.nfg", HEAD + "1 2 3 4 5 6 7 8 9", "2:17: expected the end of the file"),
        ("a.nfg", HEAD + "1 2 3 4/0 5 6 7 8", "2:7: expected payoff 4"),
        ("a.nfg", HEAD + "1 2 3 4,5 6 7 8", "a decimal is written 0.5"),
        ("a.nfg", HEAD + "1 2 3 1e999 5 6 7 8", "2:7: a payoff must be"),
        ("a.nfg", HEAD + '{ { "" 1 2 } } 1 0 2 1', "2:20: expected the outcome of profile 3"),
        ("a.nfg", HEAD + '{ { "" 1 } } 1 1 1 1', "player 2's payoff"),
        ("a.nfg", 'NFG 1 R "t" { "a" "b" } { 2 0 } 1', "strategies is 0"),
        ("a.nfg", 'NFG 1 R "t" { "a" "b" } { 99999 99999 } 1', "limit of 32,000,000"),
        ("a.nfg", 'NFG 1 R "t" { "a" "b" } { 3000 3000 } 1', "too short"),
        ("a.nfg", 'NFG 1 R "t', "never closed"),
        ("a.nfg", HEAD.replace("t", "é").encode("latin-1"), "UTF-8"),
        ("a.nfg", HEAD.encode("utf-16"), "UTF-8"),
        ("a.toml", "zero_sum = [[1, 2], [3]]", "1:21: expected a list of 2"),
        ("a.toml", "zero_sum = true", "1:12: expected a list"),
        ("a.toml", "zero_sum = [[1, nan]]", "1:17: a payoff is nan"),
        ("a.toml", 'zero_sum = [[1, "x"]]', "expected a number"),
        ("a.toml", "payoffs = [[1]]", "[players.NAME]"),
        ("a.toml", ROW + "[players.b]", "b has no payoffs"),
        ("a.toml", ROW + "[players.b]\npayoff = 1", "payoffs"),
        ("a.toml", ROW + 'strategies = ["x"]\n' + ROW.replace("s.a", "s.b"), "names 1 strategies"),
    ],
)
def test_a_faulty_file_gets_its_place_and_cause(name, text, message, tmp_path):
    done = run("nash", saved(tmp_path, name, text))
    assert done.returncode == 2 and message in done.stderr, done.stderr


def test_check_gives_the_exact_regret_and_the_best_deviation(tmp_path):
    result = nash(INSPECTION, "--check", '[[1, 0], ["1/3", "2/3"]]', code=1)
    assert (result["equilibrium"], result["regret"]) == (False, 4 / 3)
    assert [deviation["strategy"] for deviation in result["deviations"]] == ["shirk", "trust"]
    whole = saved(tmp_path, "answer.json", json.dumps(nash(INSPECTION)))
    assert nash(INSPECTION, "--check", whole)["bound"] == 0
    rounded = nash(INSPECTION, "--check", "[[0.8181818182, 0.1818181818], [0.6, 0.4]]")
    assert rounded["equilibrium"] and 0 < rounded["bound"] < 1e-10
    assert not nash(INSPECTION, "--check", "[[0.818, 0.182], [0.6, 0.4]]", code=1)["equilibrium"]


def test_a_penalty_does_not_loosen_the_check(tmp_path):
    path = bimatrix([[0, 0], [1, 1], [-(10**15), 10**15]], [[0, 0]] * 3).save(tmp_path)
    assert nash(path, "--check", "[[1, 0, 0], [0.5, 0.5]]", code=1)["regret"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--check", "[[1, 0]]"], "each of 2 players"),
        (["--check", "[[1], [1, 0]]"], "2 strategies"),
        (["--check", "[[0.5, 0.4], [1, 0]]"], "sum to 0.9"),
        (["--check", "[[2, -1], [1, 0]]"], "from 0 to 1"),
        (["--check", '{"x": 1}'], "list of probabilities"),
        (["--check", "[[1, 0], [1, 0]]", "--all"], "--all"),
        (["--device", "cuda"], "GPU"),
        (["--islands", 3], "islands"),
        (["--evaluations", 9], "evaluations"),
    ],
)
def test_a_wrong_profile_or_option_is_refused(options, message):
    done = run("nash", INSPECTION, *options)
    assert done.returncode == 2 and message in done.stderr, done.stderr


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_text_and_page_show_fractions_and_keep_names_as_text(options, tmp_path):
    game = saved(tmp_path, "a.toml", INSPECTION.read_text().replace('"work"', '"<b>work"'))
    done = run("nash", game, "--report", tmp_path / "a.html", *options)
    page = (tmp_path / "a.html").read_text()
    assert "9/11" in done.stdout and "Proved" in done.stdout
    assert "9/11" in page and "&#60;b&#62;work" in page and "<b>" not in page


def test_mixed_strategies_can_be_left_out(tmp_path):
    done = run("nash", INSPECTION, "--strategies", "pure")
    assert done.returncode == 1 and "has no pure equilibrium" in done.stdout
    path = bimatrix([[2, 0], [0, 1]], [[1, 0], [0, 2]]).save(tmp_path)
    result = nash(path, "--all", "--strategies", "pure")
    assert [entry["stable"] for entry in result["equilibria"]] == [True, True]
