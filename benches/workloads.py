"""The scripts that the benchmark runs, each with an answer worked out here in Python."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial


@dataclass(frozen=True)
class Problem:
    script: str
    answer: str
    """All that the script must print."""


@dataclass(frozen=True)
class Workload:
    name: str
    unit: str
    size: int
    generate: Callable[[int], Problem]
    scales: bool = True
    """Whether it also runs at a tenth of its size."""

    def meets_target(self, cpu_seconds: float, peak_bytes: int) -> bool:
        """A script of 10 MB may take 6 seconds and 600 MB. Workloads that are not sized in bytes have no target."""
        share = self.size / 10_000_000
        return self.unit != "bytes" or (cpu_seconds <= 6 * share and peak_bytes <= 600 * 2**20 * share)


def small(_: int) -> Problem:
    """One question to each kind of game, so that starting up is most of the work."""
    script = """
        shells street { actions: "1n121n31" }
        board small { last: 10, teleporters: [3 -> 1, 5 -> 10, 8 -> 2] }
        supersix duel { players: 2, sticks: 1 }
        show street.ball, small.landings, duel.play(dice: [6]).winner
    """
    return Problem(script, "1 [1, 2, 4, 6, 10] Player 1")


def statements(size: int) -> Problem:
    """Short lines, each of which gives a new name to a sum on the one before."""
    lines, length, value = ["let v0 = 0\n"], 0, 0
    while length < size:
        n = len(lines)
        lines.append(f"let v{n} = (v{n - 1} * 3 + {n}) mod 1000\n")
        length += len(lines[-1])
        value = (value * 3 + n) % 1000
    return Problem("".join(lines) + f"show v{len(lines) - 1}\n", str(value))


def numbers(size: int) -> Problem:
    """One list of three-digit numbers on one line."""
    items = random.Random(1).choices(range(100, 1000), k=size // 5)
    return Problem(f"show sum({items})\n", str(sum(items)))


def digits(size: int) -> Problem:
    """The list with the most items for its size: single digits, and no spaces."""
    items = random.Random(1).choices(range(10), k=size // 2)
    return Problem(f"show sum([{','.join(map(str, items))}])\n", str(sum(items)))


def teleporters(size: int) -> Problem:
    """One board with a teleporter on each line."""
    count = size // 20
    lines = "".join(f"{1_000_000 + 2 * n} -> {1_000_001 + 2 * n},\n" for n in range(count))
    script = (
        f"board b {{ last: {1_000_000 + 2 * count}, teleporters: [\n{lines}] }}\nshow b.step(999999, 1)\n"
    )
    return Problem(script, "1000001")


def swaps(count: int) -> tuple[list[tuple[int, int]], str]:
    """Random swaps of three shells, and where they take a ball that starts under the first."""
    pairs = random.Random(1).choices([(1, 2), (1, 3), (2, 3)], k=count)
    ball = 1
    for a, b in pairs:
        ball = b if ball == a else a if ball == b else ball
    return pairs, str(ball)


def shorthand(size: int) -> Problem:
    pairs, ball = swaps(size - 1)
    actions = "".join(f"{a}{b}" for a, b in pairs)
    return Problem(f'shells s {{ actions: "1b{actions}" }}\nshow s.ball\n', ball)


def actions(size: int) -> Problem:
    """The same actions, each written out as a call."""
    pairs, ball = swaps(size - 1)
    calls = "".join(f"swap({a},{b}),\n" for a, b in pairs)
    return Problem(f"shells s {{ actions: [ball(1),\n{calls}] }}\nshow s.ball\n", ball)


def comprehension(size: int) -> Problem:
    """As many actions, made by a comprehension."""
    ball = 1
    for n in range(1, size):
        a, b = n % 3 + 1, (n + 1) % 3 + 1
        ball = b if ball == a else a if ball == b else ball
    made = f"[swap(n mod 3 + 1, (n + 1) mod 3 + 1) for n in 1..{size - 1}]"
    return Problem(f"shells s {{ actions: [ball(1)] + {made} }}\nshow s.ball\n", str(ball))


def chain(size: int) -> Problem:
    """One sum of three-digit numbers."""
    terms = random.Random(1).choices(range(100, 1000), k=size // 4)
    return Problem(f"show {'+'.join(map(str, terms))}\n", str(sum(terms)))


def varied(size: int) -> Problem:
    """Lines that each name a sum of ten numbers, with random signs and lengths."""
    rng, lines, length, value = random.Random(1), [""], 0, 0
    while length < size:
        terms = [rng.choice([-1, 1]) * rng.randrange(10 ** rng.randint(1, 4)) for _ in range(10)]
        written = "".join(f" {'-' if term < 0 else '+'} {abs(term)}" for term in terms)
        lines.append(f"let v{len(lines)} = 0{written}\n")
        length += len(lines[-1])
        value = sum(terms)
    return Problem("".join(lines) + f"show v{len(lines) - 1}\n", str(value))


def wide_die(size: int) -> Problem:
    """A die with a tenth as many faces as the board has squares."""
    script = f"board b {{ last: {size}, die: d{size // 10} }}\nshow length(b.shortest_dice), b.traps\n"
    return Problem(script, "10 []")


def shortest_dice(size: int) -> Problem:
    """Chutes only, none of them on a multiple of 6, so that rolling sixes is a shortest game."""
    chutes = f"[600 * n + 1 -> 600 * n - 500 for n in 1..{size // 600 - 1}]"
    script = f"board b {{ last: {size}, teleporters: {chutes} }}\nshow length(b.shortest_dice)\n"
    return Problem(script, str(-(-size // 6)))


def boxed(players: int, sticks: int) -> Problem:
    """Best play with so many sticks each. There is no other program to ask, so the chances must only add up."""
    game = f'supersix g {{ players: {players}, sticks: {sticks}, rules: "boxed" }}'
    return Problem(f"{game}\nshow sum([g.winner.chance(name) for name in g.players]) ~= 1\n", "true")


def advice(positions: int) -> Problem:
    """Ever larger positions of three players, so that each adds to what is solved. On an empty lid, rolling is safe."""
    script = f"""
        supersix g {{ players: 3, sticks: 6, rules: "boxed" }}
        let best(n) = g.with(sticks: [1 + n div 10, 1 + n mod 10, 6]).advice[1].move
        show every([best(n) == "roll" for n in 0..{positions - 1}])
    """
    return Problem(script, "true")


def table_file(extension: str, reader: str | None, rows: int) -> Problem:
    """A table of three columns, saved and, where there is a `reader`, read back."""
    table = f'{reader}("table.{extension}")' if reader else "table"
    script = f"""
        let table = [{{ a: n, b: n / 8, c: "x" }} for n in 1..{rows}]
        save table to "table.{extension}"
        show sum([row.a for row in {table}])
    """
    return Problem(script, str(rows * (rows + 1) // 2))


WORKLOADS = [
    Workload("small", "script", 1, small, scales=False),
    Workload("statements", "bytes", 10_000_000, statements),
    Workload("numbers", "bytes", 10_000_000, numbers),
    Workload("digits", "bytes", 10_000_000, digits),
    Workload("teleporters", "bytes", 10_000_000, teleporters),
    Workload("varied", "bytes", 10_000_000, varied),
    Workload("chain", "bytes", 10_000_000, chain),
    Workload("shorthand", "actions", 2_000_000, shorthand),
    Workload("actions", "actions", 2_000_000, actions),
    Workload("comprehension", "actions", 2_000_000, comprehension),
    Workload("wide_die", "squares", 1_000_000, wide_die),
    Workload("shortest_dice", "squares", 10_000_000, shortest_dice),
    Workload("csv", "rows", 500_000, partial(table_file, "csv", "read")),
    Workload("json", "rows", 500_000, partial(table_file, "json", "read_json")),
    Workload("xlsx", "rows", 500_000, partial(table_file, "xlsx", None)),
    Workload("boxed-2", "sticks each", 18, partial(boxed, 2), scales=False),
    Workload("boxed-3", "sticks each", 8, partial(boxed, 3), scales=False),
    Workload("boxed-4", "sticks each", 6, partial(boxed, 4), scales=False),
    Workload("boxed-5", "sticks each", 4, partial(boxed, 5), scales=False),
    Workload("boxed-6", "sticks each", 3, partial(boxed, 6), scales=False),
    Workload("advice", "positions", 100, advice, scales=False),
]
