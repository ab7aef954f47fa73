"""Test functions, as problem files and as NumPy."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from harness import Floats


def problem_file(
    objectives: str | list[str], bounds: tuple[float, float], n: int, **parameters: object
) -> str:
    """Its variables are `x`. JSON's strings, numbers and lists are TOML's too."""
    lines = [f"minimize = {json.dumps(objectives)}", "[parameters]", f"n = {n}"]
    lines += [f"{name} = {json.dumps(value)}" for name, value in parameters.items()]
    lines += ["[variables]", f'x = {{ bounds = {list(bounds)}, size = "n" }}']
    return "\n".join(lines) + "\n"


@dataclass
class Function:
    """Its least value is 0. `numpy` takes a point in each row."""

    bounds: tuple[float, float]
    formula: str
    numpy: Callable[[Floats], Floats]

    def file(self, n: int) -> str:
        return problem_file(self.formula, self.bounds, n)


def places(x: Floats) -> Floats:
    return np.arange(1.0, x.shape[1] + 1)


FUNCTIONS = {
    "Ellipsoid": Function(
        (-5, 5),
        "sum(i in 1..n, 1e6^((i - 1)/(n - 1)) * x[i]^2)",
        lambda x: x**2 @ 1e6 ** ((places(x) - 1) / (x.shape[1] - 1)),
    ),
    "Rosenbrock": Function(
        (-5, 10),
        "sum(i in 1..n - 1, 100*(x[i + 1] - x[i]^2)^2 + (x[i] - 1)^2)",
        lambda x: (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (x[:, :-1] - 1) ** 2).sum(1),
    ),
    "Ackley": Function(
        (-32, 32),
        "20 + exp(1) - 20*exp(-0.2*sqrt(sum(i in 1..n, x[i]^2)/n))"
        " - exp(sum(i in 1..n, cos(2*pi*x[i]))/n)",
        lambda x: (
            20
            + np.e
            - 20 * np.exp(-0.2 * np.sqrt((x**2).mean(1)))
            - np.exp(np.cos(2 * np.pi * x).mean(1))
        ),
    ),
    "Griewank": Function(
        (-600, 600),
        "1 + sum(i in 1..n, x[i]^2)/4000 - prod(i in 1..n, cos(x[i]/sqrt(i)))",
        lambda x: 1 + (x**2).sum(1) / 4000 - np.cos(x / np.sqrt(places(x))).prod(1),
    ),
    "Rastrigin": Function(
        (-5.12, 5.12),
        "10*n + sum(i in 1..n, x[i]^2 - 10*cos(2*pi*x[i]))",
        lambda x: (10 + x**2 - 10 * np.cos(2 * np.pi * x)).sum(1),
    ),
}


def rotated(name: str, n: int, seed: int) -> tuple[str, Callable[[Floats], Floats], float]:
    """The function of `turn @ (x - shift)`: its file, its NumPy, and the bound of its box."""
    plain = FUNCTIONS[name]
    half = abs(plain.bounds[0])
    random = np.random.default_rng(seed)
    shift = random.uniform(-half / 2, half / 2, n)
    turn = np.linalg.qr(random.normal(size=(n, n)))[0]
    if name == "Rosenbrock":  # It is least where all are 1.
        shift -= turn.sum(0)
    text = problem_file(
        re.sub(r"x\[(.*?)\]", r"sum(j in 1..n, turn[\1][j]*(x[j] - shift[j]))", plain.formula),
        (-half, half),
        n,
        shift=shift.tolist(),
        turn=turn.tolist(),
    )
    return text, lambda x: plain.numpy((x - shift) @ turn.T), half


def zdt(g: str, first: str) -> list[str]:
    return [first, f"({g})*(1 - sqrt({first}/({g})))"]


ZDT1 = problem_file(zdt("1 + 9*sum(i in 2..n, x[i])/(n - 1)", "x[1]"), (0, 1), 30)
ZDT4 = problem_file(zdt("1 + sum(i in 1..n, 10 + x[i]^2 - 10*cos(4*pi*x[i]))", "t"), (-5, 5), 9)
ZDT4 += "t = [0, 1]\n"
DTLZ2 = problem_file(
    [
        f"(1 + sum(i in 3..n, (x[i] - 0.5)^2))*{angles}"
        for angles in (
            "cos(pi/2*x[1])*cos(pi/2*x[2])",
            "cos(pi/2*x[1])*sin(pi/2*x[2])",
            "sin(pi/2*x[1])",
        )
    ],
    (0, 1),
    12,
)
