"""icepool on the questions of `games/pool-*.game`: `icepool_pools.py NAME` prints the answer."""

import sys
from collections.abc import Callable
from fractions import Fraction

from icepool import Pool, d

QUESTIONS: dict[str, Callable[[], Fraction]] = {
    "highest": lambda: d(20).highest(100, 50).mean(),
    "exploding": lambda: d(10).explode(depth=9).highest(30, 15).probability(">=", 150),
    "opposed": lambda: d(10).pool(20).sort_pair(">", d(10).pool(20)).size().probability(">=", 11),
    "run": lambda: d(40).pool(40).largest_straight().mean(),
    "set": lambda: d(40).pool(100).largest_count().mean(),
    "mixed": lambda: Pool([d(n) for n in (4, 6, 8, 10, 12) for _ in range(30)]).highest(75).sum().mean(),
}

if __name__ == "__main__":
    print(f"{float(QUESTIONS[sys.argv[1]]()):.6f}")
