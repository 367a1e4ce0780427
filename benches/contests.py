"""The scripts in `games/`, which check their own answers, each with the peer that it is held against."""

from dataclasses import dataclass

from peer import Peer


@dataclass(frozen=True)
class Contest:
    name: str
    peer: Peer
    faster: float
    """The target: how many times less CPU time than the peer's."""
    smaller: float = 0
    """The same for peak memory; 0 sets none."""


def storm(arguments: str, answer: str) -> Peer:
    return Peer("Storm", "storm_supersix.py", arguments, answer)


def scipy(arguments: str, answer: str) -> Peer:
    return Peer("SciPy", "scipy_board.py", arguments, answer)


def c_loop(arguments: str, answer: str) -> Peer:
    return Peer("C loop", "simulate.c", arguments, answer)


def pool(name: str, answer: str) -> Contest:
    return Contest(f"pool-{name}", Peer("icepool", "icepool_pools.py", name, answer, "icepool"), 30)


CONTESTS = [
    Contest("six-4x9", storm("4 9 ii", "0.29503 0.25623 0.23208 0.21666 70.93044"), 30, 10),
    Contest("six-5x7", storm("5 7 ovi", "0.25650 0.21603 0.19058 0.17386 0.16303 53.72085"), 30, 20),
    Contest("six-6x6", storm("6 6 ovi", "0.23178 0.19082 0.16494 0.14775 0.13618 0.12853 46.18565"), 30, 20),
    Contest("six-3x7-exact", storm("3 7 exact", "0.38885 0.32425 0.28691 39.34382"), 5, 1),
    Contest("board-far", scipy("far", "262037.48"), 2, 2),
    Contest("board-near", scipy("near", "289961.07"), 4, 3),
    Contest("simulate-supersix", c_loop("supersix 10000000", "first player 0.377255, mean rolls 59.5860"), 3),
    Contest("simulate-chutes", c_loop("chutes 10000000", "first player 1.000000, mean rolls 39.2246"), 2),
    Contest("pig", Peer("PAYNT", "paynt_pig.py", "100", "0.53059", "paynt"), 30, 15),
    Contest("rules-4x9", storm("4 9 ii", "0.29503 0.25623 0.23208 0.21666 70.93044"), 5),
    Contest("rules-simulate", c_loop("supersix 10000000", "first player 0.377255, mean rolls 59.5860"), 0.5),
    Contest("yahtzee", Peer("C program", "yahtzee.c", "full", "254.589609481963"), 1 / 100, 1 / 100),
    Contest("ur-4", Peer("C program", "ur.c", "4", "0.516159233557 2602822"), 1 / 3, 1 / 3),
    Contest("ur-5", Peer("C program", "ur.c", "5", "0.516026115570 14669769"), 1 / 3, 1 / 3),
    pool("highest", "772.108086"),
    pool("exploding", "0.236271"),
    pool("opposed", "0.253072"),
    pool("run", "6.637011"),
    pool("set", "6.465304"),
    pool("mixed", "505.380063"),
]

WITHOUT_PEER = ["risk", "tug", "plane", "cards-simulate"]

ON_REQUEST = ["ur-7"]
"""These have no peer either, and take so long that they are only run by name."""
