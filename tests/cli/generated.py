"""Families of random games, as text that both skerry and the independent checker read."""

import numpy as np


def number(value):
    return f"({float(value):.6g})"


def toml(players, shared=()):
    """A player is (bounds by name, payoff) and perhaps a list of constraints."""
    lines = [f"shared_constraints = {list(shared)!r}"] if shared else []
    for i, (variables, payoff, *own) in enumerate(players):
        ranges = ", ".join(f"{v} = [{lo:.6g}, {hi:.6g}]" for v, (lo, hi) in variables.items())
        lines += [f"[players.p{i}]", f"variables = {{ {ranges} }}", f'maximize = "{payoff}"']
        lines += [f"constraints = {limits!r}" for limits in own]
    return "\n".join(lines) + "\n"


def polynomial_in(rng, names, degree):
    terms = []
    for _ in range(3 * len(names) + degree):
        factors = rng.choice(names, rng.integers(1, degree + 1))
        terms.append("*".join([number(rng.normal()), *factors]))
    return " + ".join(terms)


def polynomial(rng):
    """Seldom concave, so that many have only mixed equilibria."""
    names = [f"x{i}" for i in range(rng.integers(2, 4))]
    degree = rng.integers(3, 6)
    payoffs = [polynomial_in(rng, names, degree) for _ in names]
    if len(names) == 2 and rng.random() < 0.5:
        payoffs[1] = f"-({payoffs[0]})"
    return toml([({x: (-1, 1)}, payoff) for x, payoff in zip(names, payoffs, strict=True)])


def oligopoly(rng):
    names = [f"q{i}" for i in range(rng.integers(2, 9))]
    total = " + ".join(names)
    price = rng.choice(
        [
            f"({number(rng.uniform(50, 150))} - ({total}))",
            f"max(0, {number(rng.uniform(50, 150))} - ({total}))",
            f"{number(rng.uniform(200, 900))}*({total})^{number(-rng.uniform(0.5, 0.95))}",
            f"{number(rng.uniform(50, 150))}*exp(-({total})/{number(rng.uniform(20, 80))})",
        ]
    )
    entry = rng.uniform(0, 150) * (rng.random() < 0.3)
    players = []
    for q in names:
        cost = f"{number(rng.uniform(1, 30))}*{q} + {number(rng.uniform(0, 0.5))}*{q}^2"
        payoff = f"{q}*{price} - ({cost}) - if({q} > 0.01, {number(entry)}, 0)"
        players.append(({q: (0.01, rng.uniform(10, 120))}, payoff))
    return toml(players)


def contest(rng):
    """With a power above about 2, the equilibrium is mixed."""
    names = [f"e{i}" for i in range(rng.integers(2, 5))]
    power = number(rng.uniform(0.3, 2.6 if len(names) == 2 else 1.3))
    total = " + ".join(f"{e}^{power}" for e in names)
    return toml(
        [
            ({e: (1e-6, 200)}, f"{number(rng.uniform(60, 140))}*{e}^{power}/({total}) - {e}")
            for e in names
        ]
    )


def kinked(rng):
    names = [f"x{i}" for i in range(rng.integers(2, 5))]

    def line():
        return " + ".join([number(rng.normal()), *(f"{number(rng.normal())}*{x}" for x in names)])

    players = []
    for x in names:
        shape = rng.choice(["-abs({} - ({}))", "min({}, {})", "-max({}, {})"]).format(x, line())
        payoff = f"{shape} - {number(rng.uniform(0, 1))}*abs({line()})"
        payoff += f" - {number(rng.uniform(0, 0.5))}*{x}^2"
        players.append(({x: (-3, 3)}, payoff))
    return toml(players)


def badly_scaled(rng):
    count = rng.integers(2, 5)
    units = 10.0 ** rng.integers(-7, 8, count)
    plain = [f"(x{i}/{number(unit)})" for i, unit in enumerate(units)]
    players = []
    for i, x in enumerate(plain):
        pull = " + ".join(f"{number(rng.normal())}*{y}" for y in plain if y != x)
        payoff = f"{x}*({number(rng.uniform(1, 5))} + {pull}) - {x}^2"
        payoff += f" - {number(rng.uniform(0, 0.1))}*{x}^4"
        reach = units[i] * 10.0 ** rng.integers(1, 4)
        players.append(({f"x{i}": (0, reach)}, f"{number(10.0 ** rng.integers(-8, 9))}*({payoff})"))
    return toml(players)


def constrained(rng):
    """Firms in several markets, with budgets of their own and limits that they share."""
    markets = range(rng.integers(1, 4))
    firms = range(rng.integers(2, 5))
    demand = rng.uniform(40, 120, len(markets))
    sold = [" - ".join(f"q{j}_{m}" for j in firms) for m in markets]
    kink = rng.random() < 0.25
    players = []
    for i in firms:
        own = [f"q{i}_{m}" for m in markets]
        payoff = " + ".join(
            f"{q}*({number(demand[m] - rng.uniform(0, 20))} - {sold[m]})" for m, q in enumerate(own)
        )
        if kink:
            payoff += (
                f" - {number(rng.uniform(5, 30))}*abs({own[0]} - {number(rng.uniform(2, 12))})"
            )
        power = rng.choice([1, 2])
        budget = " + ".join(f"{number(rng.uniform(0.5, 2))}*{q}^{power}" for q in own)
        limits = [f"{budget} <= {number(rng.uniform(10, 60) ** power)}"] * (rng.random() < 0.7)
        players.append((dict.fromkeys(own, (0, 100)), payoff, limits))
    everything = [q for variables, *_ in players for q in variables]
    shared = [
        " + ".join(f"{number(rng.uniform(0.2, 2))}*{q}" for q in everything)
        + f" <= {number(rng.uniform(20, 120))}"
        for _ in range(rng.integers(0, 3))
    ]
    return toml(players, shared)


FAMILIES = [polynomial, oligopoly, contest, kinked, badly_scaled, constrained]


def game(family, seed):
    return family(np.random.default_rng([FAMILIES.index(family), seed]))
