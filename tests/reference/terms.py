"""Random expressions, as trees that hold both their text and their meaning, so that no parser is needed."""

import itertools
import json
import math
import operator
from collections.abc import Callable
from typing import NamedTuple

# Names are never used twice, so one table of locals serves in place of scopes.
serials = itertools.count()


class Node(NamedTuple):
    text: str
    run: Callable  # Takes an object whose `names` are the locals.


class Bag(tuple):
    def __new__(cls, items=()):
        return super().__new__(cls, sorted(items))

    def without(self, items):
        rest = list(self)
        for item in items:
            rest.remove(item)
        return Bag(rest)

    def parts(self):
        subsets = (itertools.combinations(self, size) for size in range(len(self) + 1))
        return [Bag(part) for same_size in subsets for part in sorted(set(same_size))]


def spell(value):
    if isinstance(value, Bag):
        return f"bag({spell(list(value))})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(spell, value))}]"
    return json.dumps(value) if isinstance(value, bool | str) else str(value)


def constant(value):
    return Node(spell(value), lambda _: value)


def local():
    name = f"v{next(serials)}"
    return Node(name, lambda scope: scope.names[name])


def apply(form, function, *parts):
    """An operation whose operands are all worked out, from left to right."""
    text = form.format(*(part.text for part in parts))
    return Node(text, lambda scope: function(*[part.run(scope) for part in parts]))


def either(test, yes, no):
    text = f"(if {test.text} then {yes.text} else {no.text})"
    return Node(text, lambda scope: (yes if test.run(scope) else no).run(scope))


def each_binding(scope, name, items):
    for scope.names[name.text] in items:
        yield


ARITHMETIC = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "min({}, {})": min,
    "max({}, {})": max,
    "abs({} - {})": lambda a, b: abs(a - b),
    "(({} - {}) div 2)": lambda a, b: (a - b) // 2,
    "(({} - {}) mod 3)": lambda a, b: (a - b) % 3,
    "choose(abs({}) mod 5, {})": lambda n, k: math.comb(abs(n) % 5, k) if k >= 0 else 0,
}
COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge, ">": operator.gt}
MEASURES = {
    "sum({})": sum,
    "factorial(length({}) mod 4)": lambda xs: math.factorial(len(xs) % 4),
    "length(parts(bag({})))": lambda xs: len(Bag(xs).parts()),
    "length({})": len,
    "count({}, 1)": lambda xs: xs.count(1),
    "length(unique({}))": lambda xs: len(set(xs)),
    "max(sort({}) + [0])": lambda xs: max([*xs, 0]),
    "(product({}) mod 5)": lambda xs: math.prod(xs) % 5,
    "(reverse({}) + [2])[1]": lambda xs: xs[-1] if xs else 2,
    "floor(mean(sort({}) + [1]))": lambda xs: (sum(xs) + 1) // (len(xs) + 1),
}
RESHAPINGS = {
    "sort({})": lambda xs: tuple(sorted(xs)),
    "reverse({})": lambda xs: xs[::-1],
    "unique({})": lambda xs: tuple(dict.fromkeys(xs)),
    "slice(reverse({}) + [3, 1], 1, 2)": lambda xs: (*xs[::-1], 3, 1)[:2],
    "(bag({}) + 2)": lambda xs: Bag([*xs, 2]),
    "range(length({}), 0, -2)": lambda xs: tuple(range(len(xs), -1, -2)),
}


class Terms:
    """Makes expressions over some leaves. A leaf is a node, or a function that makes one."""

    def __init__(self, rng, numbers=(), lists=(), truths=()):
        self.rng, self.numbers, self.lists, self.truths = rng, [*numbers], [*lists], [*truths]

    def plus(self, numbers=(), lists=()):
        return Terms(self.rng, [*self.numbers, *numbers], [*self.lists, *lists], self.truths)

    def leaf(self, leaves):
        leaf = self.rng.choice(leaves)
        return leaf() if callable(leaf) else leaf

    def pick(self, table, *parts):
        return apply(*self.rng.choice(list(table.items())), *parts)

    def number(self, depth=1):
        kind = self.rng.random()
        if self.lists and kind < 0.25:
            return self.pick(MEASURES, self.items(depth))
        if depth <= 0 or kind < 0.5:
            plain = not self.numbers or self.rng.random() < 0.2
            return constant(self.rng.randint(0, 3)) if plain else self.leaf(self.numbers)
        if kind < 0.6:
            return either(self.truth(depth - 1), self.number(depth - 1), self.number(depth - 1))
        return self.pick(ARITHMETIC, self.number(depth - 1), self.number(depth - 1))

    def items(self, depth=1):
        kind = self.rng.random()
        if depth <= 0 or kind < 0.5:
            return self.leaf(self.lists)
        source = self.items(depth - 1)
        if kind < 0.8:
            return self.pick(RESHAPINGS, source)
        name = local()
        inner = Terms(self.rng, [name])
        item, test = inner.number(), inner.truth(0)
        return Node(
            f"[{item.text} for {name.text} in {source.text} if {test.text}]",
            lambda s: tuple(item.run(s) for _ in each_binding(s, name, source.run(s)) if test.run(s)),
        )

    def truth(self, depth=1):
        kind = self.rng.random()
        if self.truths and kind < 0.2:
            return self.leaf(self.truths)
        if self.lists and kind < 0.3:
            return apply("({} in {})", lambda x, xs: x in xs, self.number(0), self.items(depth))
        if self.lists and kind < 0.35:
            word, function = self.rng.choice([("any", any), ("every", all)])
            form = f"{word}([item > 1 for item in {{}}])"
            return apply(form, lambda xs: function(x > 1 for x in xs), self.items(depth))
        if depth > 0 and kind < 0.5:
            a, b = self.truth(depth - 1), self.truth(depth - 1)
            if self.rng.random() < 0.5:
                return Node(f"({a.text} or {b.text})", lambda s: a.run(s) or b.run(s))
            return Node(f"({a.text} and not {b.text})", lambda s: a.run(s) and not b.run(s))
        sign, compare = self.rng.choice(list(COMPARISONS.items()))
        right = self.number(0) if self.rng.random() < 0.4 else constant(self.rng.randint(1, 2))
        return apply(f"({{}} {sign} {{}})", compare, self.number(depth), right)

    def outcome(self):
        """An expression of any kind that a distribution can hold."""
        pair = apply("[{}, {}]", lambda *xs: xs, self.number(), self.number(0))
        word = either(self.truth(), constant("yes"), constant("no"))
        return self.rng.choice([self.number(2), self.number(), self.truth(), pair, word])
