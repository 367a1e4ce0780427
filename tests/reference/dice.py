"""Random questions about dice, pools and bags, answered by listing every hand."""

import itertools
import operator
from collections import Counter
from fractions import Fraction
from types import SimpleNamespace

from answers import Error, Question, gather, normalised
from terms import Bag, Terms, apply, constant, local, spell

# Endless dice are followed in floats until less than this is left, which is far below the promised 1e-10.
NEGLIGIBLE = 1e-16


def even(faces):
    return normalised((face, 1) for face in faces)


def mapped(dice, function):
    return gather((function(x), p) for x, p in dice.items())


def combined(a, b, function):
    pairs = ((x, y, p * q) for x, p in a.items() for y, q in b.items())
    return gather((function(x, y), p) for x, y, p in pairs if not isinstance(p, float) or p > NEGLIGIBLE)


def thrown(members):
    hands = {(): Fraction(1)}
    for die in members:
        hands = combined(hands, die, lambda hand, face: tuple(sorted((*hand, face))))
    return hands


def rerolled(die, faces, times):
    kept = [(x, p) for x, p in die.items() if x not in faces]
    if times is None:
        return normalised(kept)
    if times == 0:
        return die
    again = sum(p for x, p in die.items() if x in faces)
    return gather(kept + [(x, again * p) for x, p in rerolled(die, faces, times - 1).items()])


def chained(die, worth, again, times):
    """The total worth of a die and of those that it adds by showing one of `again`."""
    going, ended = {0: 1.0 if times is None else 1}, []
    for depth in itertools.count():
        steps = [(t + worth(x), p * q, x in again) for t, p in going.items() for x, q in die.items()]
        ended += [(t, p) for t, p, more in steps if not more or depth == times]
        going = gather((t, p) for t, p, more in steps if more and depth != times)
        if sum(going.values()) < NEGLIGIBLE:
            return gather(ended)


def longest_run(hand):
    return max((n for x in hand for n in range(1, 9) if set(range(x, x + n)) <= set(hand)), default=0)


def sets(hand):
    return tuple(sorted(Counter(hand).values(), reverse=True))


def beats(mine, theirs):
    return sum(a > b for a, b in zip(reversed(mine), reversed(theirs), strict=False))


def random_die(rng):
    if rng.random() < 0.5:
        sides = rng.randint(3, 6)
        return f"d{sides}", even(range(1, sides + 1))
    faces = rng.sample(range(-2, 7), rng.randint(3, 4))
    weights = [rng.randint(2, 3) for _ in faces]
    die = normalised(zip(faces, weights, strict=True))
    odds = rng.choice([f"weights: {spell(weights)}", f"chances: {spell(list(die.values()))}"])
    return f"die({spell(faces)}, {odds})", die


def random_members(rng, most):
    """A pool of independent dice, as its text and its cases: (chance, members)."""
    (text, die), count, kind = random_die(rng), rng.randint(0, most), rng.random()
    if kind < 0.4:
        text, cases = f"pool({count}, {text})", [(1, [die] * count)]
    elif kind < 0.55:
        text, cases = f"pool(d{most} - 1, {text})", [(Fraction(1, most), [die] * n) for n in range(most)]
    else:
        others = [random_die(rng), ("pool(1, 2d3)", mapped(thrown([even([1, 2, 3])] * 2), sum))]
        other, second = rng.choice(others)
        count = min(count, most - 1)
        text, cases = f"pool([{other}, pool({count}, {text})])", [(1, [second] + [die] * count)]
    if rng.random() < 0.3:
        faces, times = rng.sample(range(1, 5), rng.randint(1, 2)), rng.choice([0, 1, 2, None])
        text += f".reroll({spell(faces)}, times: {'infinity' if times is None else times})"
        cases = [(p, [rerolled(die, faces, times) for die in members]) for p, members in cases]
    return text, cases


def hands_of(cases, change=lambda die: die):
    return gather((hand, p * q) for p, dice in cases for hand, q in thrown(map(change, dice)).items())


def kept(rng, text, hands):
    for _ in range(rng.choice([0, 1, 1, 2])):
        k, high = rng.randint(1, 3), rng.random() < 0.5
        text += f".{'highest' if high else 'lowest'}({k})"
        hands = mapped(hands, operator.itemgetter(slice(-k, None) if high else slice(k)))
    return text, hands


def exploding(rng, times):
    text, cases = random_members(rng, 2 if times is None else 3)
    face = rng.choice([None, None, 1, 3])
    # A die that nearly always explodes would have to be followed too far.
    if any(die.get(face or max(die), 0) > 0.45 for _, members in cases for die in members):
        return exploding(rng, times)
    arguments = [str(face)] * (face is not None) + [f"times: {times}"] * (times is not None)
    hands = hands_of(cases, lambda die: chained(die, int, [face or max(die)], times))
    return kept(rng, f"{text}.explode({', '.join(arguments)})", hands)


def random_pool(rng, most=4):
    kind = rng.random()
    if kind < 0.25:
        items, copies = rng.sample(range(-1, 6), 3), [rng.randint(1, 3) for _ in range(3)]
        deck = [item for item, n in zip(items, copies, strict=True) for _ in range(n)]
        count = rng.randint(0, min(most, len(deck)))
        hands = even(itertools.combinations(sorted(deck), count))
        return kept(rng, f"bag({spell(items)}, copies: {spell(copies)}).deal({count})", hands)
    if kind < 0.45 and most > 2:
        return exploding(rng, rng.randint(0, 2))
    text, cases = random_members(rng, most)
    return kept(rng, text, hands_of(cases))


def counted(rng, times):
    text, cases = random_members(rng, 3)
    faces, again = rng.sample(range(1, 6), rng.randint(1, 3)), [rng.randint(1, 5)]
    if any(die.get(again[0], 0) > 0.6 for _, members in cases for die in members):
        return counted(rng, times)
    hands = hands_of(cases, lambda die: chained(die, lambda x: int(x in faces), again, times))
    limit = "" if times is None else f", times: {times}"
    return f"{text}.count({spell(faces)}, again: {spell(again)}{limit})", mapped(hands, sum)


def random_numbers(rng):
    """Any dice whose outcomes are whole numbers."""
    if rng.random() < 0.15:
        return counted(rng, rng.randint(0, 3))
    (text, hands), (other, theirs) = random_pool(rng), random_pool(rng, 2)
    queries = [("", sum), (".largest_set", lambda hand: max(sets(hand), default=0))]
    queries += [("", sum), (".longest_run", longest_run)]
    if "explode" not in text:
        queries.append((".count(2..3)", lambda hand: hand.count(2) + hand.count(3)))
    if rng.random() < 0.2:
        return f"{text}.beats({other})", combined(hands, theirs, beats)
    query, function = rng.choice(queries)
    if rng.random() < 0.7:
        return text + query, mapped(hands, function)
    sign, join = rng.choice([("+", operator.add), ("-", operator.sub), ("*", operator.mul)])
    return f"({text}{query} {sign} {other})", combined(mapped(hands, function), mapped(theirs, sum), join)


def summaries(rng, text, dice, exact=True):
    """The queries that any distribution of numbers answers."""
    mean, x = sum(x * p for x, p in dice.items()), rng.choice(sorted(dice, key=dice.get)[-6:])
    answers = {
        "mean": mean,
        "variance": sum((x - mean) ** 2 * p for x, p in dice.items()),
        f"chance({x})": dice[x],
        f"at_least({x})": sum(p for y, p in dice.items() if y >= x),
        f"at_most({x})": sum(p for y, p in dice.items() if y <= x),
    }
    if not isinstance(mean, float):
        below = itertools.accumulate(dice[x] for x in sorted(dice))
        answers["median"] = next(x for x, p in zip(sorted(dice), below, strict=True) if 2 * p >= 1)
        answers |= {"min": min(dice), "max": max(dice), "mode": max(sorted(dice), key=dice.get)}
    return [Question(f"{text}.{query}", answers[query], exact) for query in rng.sample(list(answers), 3)]


def endless(rng):
    if rng.random() < 0.4:
        text, dice = counted(rng, None)
    else:
        text, hands = exploding(rng, None)
        dice = mapped(hands, sum)
        if rng.random() < 0.3:
            other, theirs = random_pool(rng, 2)
            text, dice = f"{text}.beats({other})", combined(hands, theirs, beats)
    if rng.random() < 0.3:
        text, dice = f"(d4.explode - 2 * {text})", mapped(dice, lambda x: -2 * x)
        dice = combined(chained(even([1, 2, 3, 4]), int, [4], None), dice, operator.add)
    return summaries(rng, text, {x: float(p) for x, p in dice.items()}, exact=False)


def comprehension(rng):
    """`die(… for … if …)` and `chance(…)`, in which later clauses use earlier names."""
    terms, clauses, cases = Terms(rng), [], [(SimpleNamespace(names={}), 1)]
    for _ in range(rng.randint(1, 3)):
        name, (text, hands) = local(), random_pool(rng, 2)
        sources = [
            apply(text, lambda hands=hands: mapped(hands, sum)),
            apply("d(1 + {} mod 3)", lambda n: even(range(1, 2 + n % 3)), terms.number()),
            apply("bag([1, 1]) + {}", lambda n: even([1, 1, n]), terms.number()),
            apply(text + ".sorted", lambda hands=hands: hands),
        ]
        source = rng.choice(sources[1:3] if len(cases) > 30 else sources)
        terms = terms.plus(lists=[name]) if source is sources[3] else terms.plus([name])
        clauses.append(f"for {name.text} in {source.text}")
        cases = [
            (SimpleNamespace(names=scope.names | {name.text: x}), p * q)
            for scope, p in cases
            for x, q in source.run(scope).items()
        ]
        if rng.random() < 0.3:
            test = terms.truth()
            clauses.append(f"if {test.text}")
            cases = [(scope, p) for scope, p in cases if test.run(scope)]
    tail, outcome, test, number = " ".join(clauses), terms.outcome(), terms.truth(), terms.number()
    if not cases:
        return [Question(f"die({outcome.text} {tail})", Error("eval::value"))]
    outcomes, tests, numbers = (normalised((e.run(s), p) for s, p in cases) for e in (outcome, test, number))
    return [
        Question(f"die({outcome.text} {tail})", outcomes),
        Question(f"chance({test.text} {tail})", tests.get(True, 0)),
        Question(f"die(d2 + {number.text} {tail})", combined(even([1, 2]), numbers, operator.add)),
    ]


def tables(rng):
    (a, first), (b, second) = random_numbers(rng), random_die(rng)
    query, fits = rng.choice([("chance", operator.eq), ("at_least", operator.ge), ("at_most", operator.le)])
    columns = {"a": first, "b": second}
    rows = [
        {"outcome": x}
        | {name: sum(p for y, p in dice.items() if fits(y, x)) for name, dice in columns.items()}
        for x in sorted(first | second)
    ]
    cells = f"[{{ r: x, c: y, p: {b}.chance(x - y) }} for x in [3, 1, 2] for y in -1..x]"
    grid = {(x, y): second.get(x - y, 0) for x in (1, 2, 3) for y in range(-1, x + 1)}
    return [
        Question(f'tabulate({{ a: {a}, b: {b} }}, "{query}")', rows),
        Question(f'grid({cells}, rows: "r", columns: "c", cell: "p")', grid),
    ]


def dice_questions(rng):
    (text, dice), (pool, hands) = random_numbers(rng), random_pool(rng)
    items = [rng.randint(-1, 3) for _ in range(rng.randint(0, 5))]
    bag, size = Bag(items), rng.randint(0, len(items))
    words = ["cabde"[item] for item in items]
    listed = Terms(rng, lists=[constant(tuple(items)), constant(bag)]).items(3)
    return [
        Question(text, dice),
        *summaries(rng, text, dice),
        Question(f"{pool}.sorted", hands),
        Question(f"{pool}.sets", mapped(hands, sets)),
        Question(f"parts({spell(bag)})", bag.parts()),
        Question(f"parts({spell(bag)}, size: {size})", [part for part in bag.parts() if len(part) == size]),
        Question(f"{spell(bag)} - {spell(items[:size])}", Bag(items[size:])),
        Question(listed.text, listed.run(SimpleNamespace(names={}))),
        Question(
            f"bag({spell(words)}).deal({size}).sorted", even(itertools.combinations(sorted(words), size))
        ),
        Question(
            f"pool(3, die({spell([*words, 'b'])})).sets", mapped(thrown([even([*words, "b"])] * 3), sets)
        ),
        *rng.choice([endless, tables])(rng),
        *comprehension(rng),
    ]
