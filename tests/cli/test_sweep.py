"""Sweeps: every row is that of the game with its values typed in."""

import csv
import io
import re
import signal
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import regret
from conftest import PROGRAM, game_path, nash, only, run, until

OLIGOPOLY = game_path("oligopoly")

COURNOT = """
[parameters]
n = 5
a = 100
tax = 0
cost = [10, 12, 15, 20, "30 + tax"]
capacity = 100

[players.firm]
count = "n"
variables = { q = [0, "capacity"] }
maximize = "q[me]*(a - sum(j in 1..n, q[j]) - cost[me])"
"""


def pair(first, second="-(y - 0.5)^2", x="[0, 1]", y="[0, 1]", top=""):
    return f"""{top}
[parameters]
a = 0

[players.one]
variables = {{ x = {x} }}
maximize = "{first}"

[players.two]
variables = {{ y = {y} }}
maximize = "{second}"
"""


def flags(axes):
    return [part for axis in axes for part in ("--sweep", axis)]


def sweep(file, *axes, options=(), code=0):
    done = run("nash", file, *flags(axes), *options)
    assert done.returncode == code, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))


def column(rows, name):
    return np.array([float(row[name] or "nan") for row in rows])


def cournot(a, costs, capacity):
    """By bisection on the price."""
    a = np.atleast_1d(a)[:, None]
    low, high = np.full_like(a, -1e3), a
    for _ in range(80):
        price = (low + high) / 2
        q = np.clip(price - costs, 0, capacity)
        over = price + q.sum(axis=1, keepdims=True) > a
        low, high = np.where(over, low, price), np.where(over, price, high)
    return q


@pytest.mark.parametrize(
    "axes",
    [
        ["a=5:200:3001"],
        ["capacity=0:40:1000"],
        ["tax=30:-30:777"],
        ["cost[2]=0:60:70", "capacity=1:50:45"],
        ["a=50:60:2", "tax=0:9:1000"],
        ["a=50:90:5000", "tax=1:1:1"],
    ],
)
def test_linear_cournot_is_exact_as_firms_enter_and_fill_up(game, axes, device):
    result = nash(game(COURNOT), *flags(axes), "--device", device)
    rows = result["sweep"]
    assert len(rows) == result["games"]
    assert (result["alone"], result["device"]) == (1, device)
    defaults = {"a": 100, "tax": 0, "cost[2]": 12, "capacity": 100}
    given = {
        k: np.array([r["parameters"].get(k, v) for r in rows], float) for k, v in defaults.items()
    }
    costs = np.stack(np.broadcast_arrays(10, given["cost[2]"], 15, 20, 30 + given["tax"]), axis=1)
    exact = cournot(given["a"], costs, given["capacity"][:, None])
    assert np.array([r["profile"]["q"] for r in rows]) == pytest.approx(exact, abs=1e-10)
    profits = exact * ((given["a"] - exact.sum(axis=1))[:, None] - costs)
    assert np.array([r["payoffs"]["firm"] for r in rows]) == pytest.approx(profits, abs=1e-8)
    assert all(r["equilibrium"] and r["evidence"] == "proved" and r["bound"] < 1e-8 for r in rows)


@pytest.mark.parametrize(
    ("name", "old", "new", "values"),
    [
        ("cournot5_murphy", "b1/(b1 + 1)*L^(-1/b1)", "a*b1/(b1 + 1)*L^(-1/b1)", "0.5:9"),
        ("cournot5_murphy", "(1/gamma) - c1", "(1/gamma/a) - c1", "1:1.3"),
        ("tullock", "v3*", "a*v3*", "0.2:3"),
        ("river_basin", "4.125*x3 <= 100", "4.125*x3 <= a", "10:600"),
        ("two_firms_three_markets", "y3 <= 30", "y3 <= a", "1:100"),
        ("rosen", ">= 1", ">= a", "0.1:5"),
        ("kinks", "0.5*y - 1", "0.5*y - a", "-2:2"),
    ],
)
def test_rows_pass_an_independent_check(game, name, old, new, values, device):
    text = game_path(name).read_text()
    assert old in text
    text = text.replace(old, new) + ("" if "[parameters]" in text else "[parameters]\n")

    def at(a):
        return game(text.replace("[parameters]", f"[parameters]\na = {a}"))

    result = nash(at(1), "--sweep", f"a={values}:2000", "--device", device)
    assert result["alone"] < 20
    assert all(row["equilibrium"] for row in result["sweep"])
    for row in result["sweep"][333::666]:
        assert regret.max_regret(at(row["parameters"]["a"]), row["profile"]) <= 1e-7


@pytest.mark.parametrize(
    ("payoff", "bounds", "best"),
    [
        # A spike that is the higher only in a sliver of the sweep.
        (
            "max(-(x - 0.2)^2, 1e-4 - abs(a - 0.6005) + 1e-9 - 1e6*abs(x - 0.9))",
            "[0, 1]",
            lambda a: np.where(abs(a - 0.6005) < 1.01e-4, 0.9, 0.2),
        ),
        # A far bound that moves out to where the payoff is higher.
        ("x*(x - 0.5)^2*(x - 0.1) - x/10", '[0.25, "0.6 + a"]', None),
        # A far hill that overtakes the near one.
        ("-((x - 0.2)*(x - 0.8))^2 + (a - 0.7001)*x/100", "[0, 1]", None),
        # A prize in doubles: 0.3*10 is 3, which in real numbers it is not.
        ("-(x - floor(a*10)/10)^2", "[0, 1]", lambda a: np.floor(a * 10) / 10),
    ],
)
def test_no_block_hides_a_better_strategy(game, payoff, bounds, best, device):
    rows = sweep(game(pair(payoff, x=bounds)), "a=0:1:4001", options=["--device", device])
    a, x = column(rows, "a"), column(rows, "x")
    if best:
        assert x == pytest.approx(best(a), abs=1e-7)
        return
    lower, upper = (0.25, 0.6 + a) if "a" in bounds else (0, 1 + 0 * a)
    trials = lower + (upper - lower) * np.linspace(0, 1, 501)[:, None]
    formula = regret.compile_expression(payoff, ["x", "a"], {})
    assert (formula(trials, a).max(axis=0) <= formula(x, a) + 1e-12).all()
    assert np.abs(np.diff(x)).max() > 0.1


def random_payoff(rng, me, rival):
    shapes = [
        "{c}*sin({k}*{me} + a)",
        "{c}*{me}*{rival}",
        "{c}*a*{me}^3",
        "{c}*abs({me} - a*{rival})",
        "{c}*exp(-{k}0*({me} - a)^2)",
        "{c}*max({me}, {rival}/{k})",
        "{c}*log(1.1 + {me})*{rival}",
        "{c}*if({me} > a/{k}, {me}, 0)",
    ]
    terms = [
        shape.format(c=f"({rng.uniform(-1, 1):.2f})", k=rng.integers(2, 9), me=me, rival=rival)
        for shape in rng.choice(shapes, 3)
    ]
    return " + ".join([f"-{me}^2", *terms])


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(s, marks=pytest.mark.slow) for s in range(6, 60))]
)
def test_no_row_of_a_generated_game_is_a_false_equilibrium(game, seed, device):
    rng = np.random.default_rng(seed)
    payoffs = random_payoff(rng, "x", "y"), random_payoff(rng, "y", "x")
    file = game(pair(*payoffs, x="[-1, 1]", y="[-1, 1]"))
    options = ["--strategies", "pure", "--evaluations", "1e4", "--device", device]
    done = run("nash", file, "--sweep", "a=-1:1:600", *options)
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert len(rows) == 600, done.stderr
    rows = [row for row in rows if row["equilibrium"] == "true"]
    a, x, y = (column(rows, name) for name in "axy")
    one, two = (regret.compile_expression(payoff, ["x", "y", "a"], {}) for payoff in payoffs)
    trials = np.linspace(-1, 1, 2001)[:, None]
    assert (one(trials, y, a).max(axis=0) <= one(x, y, a) + 1e-7).all()
    assert (two(x, trials, a).max(axis=0) <= two(x, y, a) + 1e-7).all()


@pytest.mark.parametrize("steps", [21, 2001])
def test_a_branch_is_followed_until_it_ends(game, steps):
    # Equilibria solve x = tanh(2x + a), and there are three while |a| < 0.533.
    file = game(pair("-(x - tanh(2*y + a))^2", "-(y - x)^2", "[-1, 1]", "[-1, 1]"))
    for start in (-1, 1):
        rows = sweep(file, f"a={start}:{-start}:{steps}")
        a, x = start * column(rows, "a"), start * column(rows, "x")
        assert (x[a > -0.5325] > 0.7).all()
        assert (x[a < -0.5335] < -0.9).all()


def test_a_coarse_grid_keeps_off_the_repelling_branch_near_a_fork(game):
    text = pair("-(x - tanh(b*y + a))^2 + x/100", "-(y - x)^2", "[-1, 1]", "[-1, 1]")
    rows = sweep(game(text.replace("a = 0", "a = 0\nb = 0")), "a=-1:1:200", "b=0:3:60")
    assert (np.abs(column(rows, "x")[column(rows, "b") > 2]) > 0.7).all()


def test_the_first_row_is_what_nash_gives_and_threads_change_no_bit(device):
    axes = ["tax=0:8:90", "returns[1]=1.2:0.6:70"]
    one, three = (
        sweep(OLIGOPOLY, *axes, options=["--threads", n, "--device", device]) for n in (1, 3)
    )
    assert one == three
    assert [float(one[0][f"q[{i}]"]) for i in range(1, 6)] == only(nash(OLIGOPOLY))["profile"]["q"]


def test_values_are_those_that_a_person_would_type(game):
    rows = sweep(game(pair("-(x - a)^2")), "a=-0.1:0.7:9")
    assert [row["a"] for row in rows] == ["-0.1", "0", *(f"0.{i}" for i in range(1, 8))]


def test_shadow_prices_are_those_of_the_variational_equilibrium(game):
    file = game(pair("-(x - 1)^2", "-(y - 1)^2", top='shared_constraints = ["x + y <= a"]'))
    rows = sweep(file, "a=0.1:3:300")
    a = column(rows, "a")
    assert column(rows, "x") == pytest.approx(np.minimum(a / 2, 1))
    assert column(rows, "price x + y <= a") == pytest.approx(np.maximum(2 - a, 0), abs=1e-12)
    last = nash(file, "--sweep", "a=0.1:1:99")["sweep"][-1]
    assert last["variational"]
    assert last["shadow_prices"] == [{"constraint": "x + y <= a", "price": pytest.approx(1)}]


def test_a_swept_count_gives_the_columns_of_the_largest_game(game):
    rows = sweep(game(COURNOT), "n=1:5:5")
    assert [row["q[3]"] != "" for row in rows] == [False, False, True, True, True]
    for n, row in enumerate(nash(game(COURNOT), "--sweep", "n=1:5:5")["sweep"], 1):
        exact = cournot(100.0, np.array([10, 12, 15, 20, 30][:n]), 100)[0]
        assert row["profile"]["q"] == pytest.approx(exact)
        assert len(row["payoffs"]["firm"]) == n


def test_whole_numbers_and_words_follow_too(game):
    text = pair(
        "-(x - a)^2", "y*(x - 4.5)", "{ integer = [0, 9] }", '{ choice = ["low", "=high"] }'
    )
    rows = sweep(game(text), "a=0.01:9.01:200")
    assert (column(rows, "x") == np.round(column(rows, "a"))).all()
    assert all(row["y"] == ("'=high" if int(row["x"]) > 4 else "low") for row in rows)


PENNIES = pair("if(x == y, 1 + a*x, 0)", "if(x == y, 0, 1)", *["{ integer = [0, 1] }"] * 2)


def test_a_mixed_row_has_means_and_its_mixtures(game):
    rows = sweep(game(PENNIES), "a=-2:2:3")
    assert (rows[0]["mixtures"], rows[0]["equilibrium"]) == ("", "true")
    assert float(rows[2]["y"]) == pytest.approx(0.25)
    assert re.fullmatch(
        r"one: 0\.5\d* \(x = \d\) \+ .*; two: .*0\.7\d* \(y = 0\).*", rows[2]["mixtures"]
    )
    last = nash(game(PENNIES), "--sweep", "a=-2:2:3")["sweep"][2]
    assert {atom["y"]: p for p, atom in last["profile"]["two"]} == pytest.approx({0: 0.75, 1: 0.25})


def test_a_game_with_no_equilibrium_keeps_its_row(game):
    rows = sweep(game(PENNIES), "a=-2:2:3", options=["--strategies", "pure"], code=1)
    assert [row["equilibrium"] for row in rows] == ["true", "false", "false"]
    assert float(rows[1]["regret"]) == 1


def test_a_game_that_cannot_be_read_keeps_its_row(game):
    file = game(pair("-x^2", x='[0, "abs(a - 0.5) - 0.01"]'))
    done = run("nash", file, "--sweep", "a=0:1:11")
    assert done.returncode == 1
    assert "where a = 0.5" in done.stderr and "lower bound" in done.stderr
    assert done.stdout.splitlines()[6] == "0.5,,,,,,,unchecked,false"


def command_game(game, tmp_path, script):
    (tmp_path / "model.sh").write_text(script)
    top = '[command]\nrun = ["sh", "model.sh"]\noutputs = ["gain"]'
    return game(pair("gain - (x - a)^2", "-y", *["{ integer = [0, 2] }"] * 2, top=top))


def test_a_command_is_swept_game_by_game(game, tmp_path):
    rows = sweep(command_game(game, tmp_path, "echo 7"), "a=0:2:3")
    assert [(row["x"], row["payoff one"]) for row in rows] == [("0", "7"), ("1", "7"), ("2", "7")]


def test_ctrl_c_ends_a_slow_game_and_prints_what_is_done(game, tmp_path):
    file = command_game(game, tmp_path, "touch started; sleep 600")
    with subprocess.Popen(
        [PROGRAM, "nash", file, "--sweep", "a=0:2:3"], stdout=-1, stderr=-1, text=True
    ) as process:
        until((tmp_path / "started").exists)
        process.send_signal(signal.SIGINT)
        out, errors = process.communicate(timeout=20)
    assert process.returncode == 130
    assert out.startswith("a,x,y,") and "after 0 of 3 games" in errors


def test_a_time_limit_keeps_the_rows_done(game):
    file = game(pair("-(x - 1)^2", x='{ integer = [0, "ceil(a) + 1"] }'))
    rows = sweep(file, "a=0:1:1e6", options=["--time", 0.5], code=1)
    assert 0 < len(rows) < 1e6
    assert all((row["x"], row["equilibrium"]) == ("1", "true") for row in rows)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("capacty=0:1:5", "did you mean 'capacity'?"),
        ("q=0:1:5", "not under [parameters]"),
        ("cost=0:1:5", "from cost[1] to cost[5]"),
        ("cost[6]=0:1:5", "from cost[1] to cost[5]"),
        ("cost[=0:1:5", "from cost[1] to cost[5]"),
        ("a[1]=0:1:5", "takes no subscript"),
        ("a=0:1", "NAME=FROM:TO:STEPS"),
        ("a", "NAME=FROM:TO:STEPS"),
        ("a=0,5:1:5", "FROM is '0,5'"),
        ("a=0:nan:5", "TO for a is nan"),
        ("a=0:1:0.1", "whole number"),
        ("a=0:1:1", "both ends included"),
        ("a=0:1:1e9", "10000000"),
        ("a=0:1:1e4 --sweep tax=0:1:1e4", "the limit is 10000000"),
        ("a=0:1:5 --sweep a=0:2:5", "swept twice"),
        ("a=0:1:5 --sweep tax=0:1:5 --sweep n=1:2:2", "one or two parameters"),
        ("a=0:1:5 --all", "--all is for one game"),
        ("a=0:1:5 --check {}", "--check is for one game"),
        ("n=1:2:3", "where n = 1.5"),
        ("capacity=5:-5:100", "where capacity = -5"),
        ("n=1:2:2 --device cuda", "needs the CPU"),
    ],
)
def test_a_bad_sweep_is_refused_with_its_cause(game, arguments, message):
    done = run("nash", game(COURNOT), "--sweep", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_table_of_payoffs_cannot_be_swept(tmp_path):
    (tmp_path / "game.nfg").write_text('NFG 1 R "" { "A" "B" } { 1 1 }\n1 1\n')
    done = run("nash", tmp_path / "game.nfg", "--sweep", "a=0:1:5")
    assert done.returncode == 2 and "--sweep" in done.stderr


@pytest.mark.parametrize(("axes", "figures"), [(["a=0:1:3000"], 2), (["a=0:1:300", "b=0:1:9"], 4)])
def test_a_report_draws_the_sweep_and_keeps_names_as_text(game, tmp_path, axes, figures):
    text = pair("-(x - a*b)^2 + a").replace("a = 0", "a = 0\nb = 1")
    file = game(text.replace("players.one", 'players."<b>, \\"x\\""'))
    rows = sweep(file, *axes, options=["--report", tmp_path / "page.html"])
    assert 'payoff <b>, "x"' in rows[0]
    page = (tmp_path / "page.html").read_text()
    pictures = [ElementTree.fromstring(svg) for svg in re.findall("<svg.*?</svg>", page, re.DOTALL)]
    assert len(pictures) == figures
    assert "<b>" not in page and "nan" not in page
    assert run("nash", file, *flags(axes), "--report", file).returncode == 2
