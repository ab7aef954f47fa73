"""Learns one column of src/shrink/lore.inc from a folder of programs, by asking a worker directly.

It climbs to the best module order and the best usual order for functions, notes what each word
gains on top of them, and picks further starts that win where the others do not.
"""

import argparse
import json
import random
import re
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from shrink_programs import bitcode_of, programs_in

ROOT = Path(__file__).resolve().parents[1]
LORE = ROOT / "src/shrink/lore.inc"
COLUMNS = {"x86": "x86-64", "other": "thumbv7em", "instructions": "leaderboard"}
AUDIENCES = {"x86": {"x86"}, "other": {"arm", "bare"}, "instructions": set()}
SURVEY, TRIAL, WHOLE = 1, 2, 3
FAILED = 10**9
SAMPLED_INSTRUCTIONS = 1500  # From each program.
LARGEST_WHOLE = 200_000  # Bytes of bitcode.
LEAST_GAIN = 0.0005  # Less than this may be luck.
STARTS = 7
LIKE_OZ = 2  # Among the starts after the usual one. It is not learnt.

Order = list[str]
Sizes = list[int]


class Worker:
    def __init__(self, instructions: bool) -> None:
        self.instructions = instructions
        self.start()

    def start(self) -> None:
        program = ROOT / "build/lib/skerry/skerry_llvm"
        self.process = subprocess.Popen(
            program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, task: int, path: Path, **more: object) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        subject = {"path": str(path), "instructions": self.instructions}
        print(json.dumps({"task": task, "subject": subject, **more}), file=self.process.stdin)
        self.process.stdin.flush()
        line = self.process.stdout.readline()
        if not line:
            self.start()
        reply: dict[str, Any] = json.loads(line or '{"error": "crashed"}')
        if reply["error"]:
            print(reply["error"], more)
            reply["size"] = FAILED
        return reply


def is_pass(word: str) -> bool:
    return word[0] not in "-!+"


def stem(word: str) -> str:
    return re.split("[<@]" if is_pass(word) else "=", word)[0]


def toggled(order: Order, word: str, place: int) -> Order:
    if word in order:
        return [each for each in order if each != word]
    kin = [i for i, each in enumerate(order) if stem(each) == stem(word)]
    place = kin[-1] if kin else place
    return [*order[:place], word, *order[place + bool(kin) :]]


def edits_of(order: Order, word: str) -> list[Order]:
    if not is_pass(word):
        return [toggled(order, word, len(order))]
    end = sum(map(is_pass, order))
    places = {end} if word in order else {end, end // 2}
    added = [[*order[:place], word, *order[place:]] for place in sorted(places)]
    has_kin = stem(word) in map(stem, order)
    return [toggled(order, word, end), added[-1]] if has_kin else added


def gain(before: Sizes, after: Sizes) -> float:
    """What a search keeps, which takes only the improvements."""
    return sum(max(0, a - b) for a, b in zip(before, after, strict=True)) / sum(before)


def climb(
    order: Order,
    words: Iterable[tuple[str, bool]],
    edits: Callable[[Order, str], list[Order]],
    measure: Callable[[Order], Sizes],
) -> tuple[Order, dict[str, float]]:
    """Each word comes with whether the order may take it. Returns each one's gain as well."""
    sizes = measure(order)
    gains = {}
    for word, takes in words:
        tried = [(measure(each), each) for each in edits(order, word)]
        gains[word] = sum(gain(sizes, after) for after, _ in tried) / len(tried)
        best, edited = min(tried, key=lambda pair: sum(pair[0]))
        if takes and sum(best) < sum(sizes) * (1 - LEAST_GAIN):
            print(f"{sum(best) / sum(sizes):.4f} {word}", flush=True)
            gains[word] = gain(best, sizes)
            sizes, order = best, edited
    return order, gains


class Learner:
    def __init__(self, column: str, programs: list[Path]) -> None:
        self.column = column
        self.programs = programs
        self.worker = Worker(column == "instructions")
        self.rows = [line.split(" ") for line in LORE.read_text().splitlines()]
        self.cell = 2 + list(COLUMNS).index(column)
        self.module, self.usual = (
            next(row[2:] for row in self.rows if row[:2] == [kind, column])
            for kind in ("module", "start")
        )
        self.starts = [row[2:] for row in self.rows if row[:2] == ["start", column]][1:]
        self.gains: dict[tuple[str, str], float] = {}

    def words(self, kind: str) -> list[tuple[str, bool]]:
        audiences = {"any", "tested", *AUDIENCES[self.column]}
        rows = [r for r in self.rows if r[0] == kind and r[1] in audiences and r[self.cell] != "-"]
        rows.sort(key=lambda row: -float(row[self.cell]))
        return [(row[-1], row[1] != "tested") for row in rows]

    def learn_module(self, kind: str) -> None:
        def edits(order: Order, word: str) -> list[Order]:
            turn = order.index("functions")
            front, back = order[:turn], order[turn + 1 :]
            if kind == "opening":
                return [[*toggled(front, word, turn), "functions", *back]]
            return [[*front, "functions", *toggled(back, word, 0)]]

        def measure(order: Order) -> Sizes:
            recipe = {"module": order, "usual": self.usual}
            small = [path for path in self.programs if path.stat().st_size < LARGEST_WHOLE]
            return [self.worker.ask(WHOLE, path, recipe=recipe)["size"] for path in small]

        self.module, gains = climb(self.module, self.words(kind), edits, measure)
        self.gains |= {(kind, word): value for word, value in gains.items()}

    def sampler(self, seed: int) -> Callable[[Order], Sizes]:
        recipe = {"module": self.module[: self.module.index("functions")]}
        sample = []
        for path in self.programs:
            functions = self.worker.ask(SURVEY, path, recipe=recipe)["functions"]
            random.Random(seed).shuffle(functions)
            room = SAMPLED_INSTRUCTIONS
            for function in functions:
                if 8 < function["size"] < min(room, 700):
                    room -= function["size"]
                    sample.append((path, function["name"]))
        return lambda order: [
            self.worker.ask(TRIAL, path, recipe=recipe, function=name, order=order)["size"]
            for path, name in sample
        ]

    def learn_functions(self, seed: int) -> None:
        self.usual, gains = climb(self.usual, self.words("function"), edits_of, self.sampler(seed))
        self.gains |= {("function", word): value for word, value in gains.items()}

    def learn_starts(self, seed: int) -> None:
        """Each is a climb for what it gains over the best of those before it."""
        measure = self.sampler(seed)
        words = [word for word, takes in self.words("function") if takes]
        words.sort(key=lambda word: -self.gains.get(("function", word), 0))
        chance = random.Random(seed)
        best = measure(self.usual)
        like_oz, self.starts = self.starts[LIKE_OZ], []
        for _ in range(STARTS):
            order, sizes = self.usual, best
            for _ in range(24):
                edited = chance.choice(edits_of(order, words[int(40 * chance.random() ** 1.5)]))
                if gain(best, after := measure(edited)) > gain(best, sizes) + LEAST_GAIN / 2:
                    order, sizes = edited, after
            print(f"start: {gain(best, sizes):.4f}", flush=True)
            best = list(map(min, best, sizes))
            self.starts.append(order)
        self.starts.insert(LIKE_OZ, like_oz)

    def write(self) -> None:
        lines = []
        for line in LORE.read_text().splitlines():
            row = line.split(" ")
            if row[:2] == ["module", self.column]:
                lines.append([*row[:2], *self.module])
                lines += [["start", self.column, *order] for order in [self.usual, *self.starts]]
            elif row[:2] != ["start", self.column]:
                if (row[0], row[-1]) in self.gains:
                    row[self.cell] = f"{1000 * self.gains[row[0], row[-1]]:.1f}"
                lines.append(row)
        LORE.write_text("".join(" ".join(row) + "\n" for row in lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path)
    parser.add_argument("column", choices=COLUMNS)
    usual = ["functions", "opening", "closing", "functions", "starts"]
    parser.add_argument("--steps", nargs="+", choices=usual, default=usual)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, default=ROOT / "build/shrink-learn")
    options = parser.parse_args()
    target = COLUMNS[options.column]
    programs = [bitcode_of(each, target, options.cache) for each in programs_in(options.programs)]
    learner = Learner(options.column, programs)
    for seed, step in enumerate(options.steps, options.seed):
        print(step, flush=True)
        if step == "functions":
            learner.learn_functions(seed)
        elif step == "starts":
            learner.learn_starts(seed)
        else:
            learner.learn_module(step)
        learner.write()


if __name__ == "__main__":
    main()
