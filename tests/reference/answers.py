"""What the program must answer, and how its JSON is held against that."""

import math
from fractions import Fraction
from typing import NamedTuple

from terms import Bag


class Question(NamedTuple):
    text: str
    answer: object
    exact: bool = True


class Error(NamedTuple):
    code: str


class Estimate(NamedTuple):
    mean: Fraction
    slack: float


class Unordered(list):
    """The rows of a table whose order the manual leaves open."""


class Skip(Exception):
    """A script or a question that is not worth asking, with the reason."""


def gather(pairs):
    """Adds up (outcome, weight) pairs to a distribution."""
    sums = {}
    for outcome, weight in pairs:
        if weight:
            sums[outcome] = sums[outcome] + weight if outcome in sums else weight
    return sums


def normalised(pairs):
    sums = gather(pairs)
    total = sum(sums.values())
    return {outcome: Fraction(weight) / total for outcome, weight in sums.items()}


def decode(value):
    if isinstance(value, list):
        return tuple(map(decode, value))
    if not isinstance(value, dict):
        return value
    match value.get("$type"):
        case "exact":
            return Fraction(value["text"])
        case "infinity":
            return -math.inf if value.get("negative") else math.inf
        case "bag":
            return Bag(value["items"])
        case "estimate":
            return value["value"]
        case "distribution":
            return {decode(row["outcome"]): decode(row["chance"]) for row in value["chances"]}
        case "grid":
            return {(cell["row"], cell["column"]): decode(cell["value"]) for cell in value["cells"]}
    return {name: decode(field) for name, field in value.items()}


def agrees(want, got, exact):
    if isinstance(want, Error) or isinstance(got, Error):
        return want == got
    if isinstance(want, Estimate):
        return abs(got - want.mean) <= want.slack
    if isinstance(want, dict):
        same_keys = isinstance(got, dict) and want.keys() == got.keys()
        return same_keys and all(agrees(want[key], got[key], exact) for key in want)
    if isinstance(want, list | tuple):
        if not isinstance(got, tuple) or len(want) != len(got):
            return False
        if isinstance(want, Unordered):
            return all(any(agrees(row, other, exact) for other in got) for row in want)
        return all(agrees(a, b, exact) for a, b in zip(want, got, strict=True))
    if isinstance(want, bool | str) or isinstance(got, bool | str | tuple | dict):
        return type(want) is type(got) and want == got
    if math.isinf(want):
        return want == got
    if exact:
        return want == got and not isinstance(got, float)
    return abs(got - want) <= 1e-10 * max(1, abs(want))
