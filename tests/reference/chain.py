"""A game in which every choice is settled, as a Markov chain that is solved in fractions."""

import functools
import math
from typing import NamedTuple

from answers import Skip, gather, normalised
from rulebook import START, End

MOST_STATES = 250


class Loop(NamedTuple):
    """Endless play, named by one of the states that it keeps coming back to."""

    state: object


def substitute(row, unknown, value):
    if weight := row.pop(unknown, 0):
        for key, amount in value.items():
            row[key] = row.get(key, 0) + weight * amount


def solve(rows, everywhere=True):
    """Gaussian elimination. Each row is a weighted sum of other rows' states and of labels, and becomes one
    of labels alone. Also returns, for each `Loop`, the labels that one lap of it collects."""
    waiting, laps = list(rows), {}
    while waiting:
        state = waiting.pop()
        stay = rows[state].pop(state, 0)
        if stay == 1:
            laps[Loop(state)], rows[state] = rows[state], {Loop(state): 1}
        elif stay:
            rows[state] = {key: weight / (1 - stay) for key, weight in rows[state].items()}
        for other in waiting:
            substitute(rows[other], state, rows[state])
    for state in rows if everywhere else []:
        for key in [key for key in rows[state] if key in rows]:
            substitute(rows[state], key, rows[key])
    return rows, laps


def reached(start, successors):
    states, seen = [start], {start}
    for state in states:
        for other in successors(state):
            if other not in seen and not isinstance(other, End):
                seen.add(other)
                states.append(other)
    return states


class Chain:
    def __init__(self, graph, policy):
        """`policy` has for each state the moves among which the mover picks evenly."""
        self.ways = {
            state: [w._replace(chance=w.chance / len(moves)) for move in moves for w in graph[state][move]]
            for state, moves in policy.items()
        }
        self.played = reached(START, lambda state: (way.to for way in self.ways[state]))

    def totals(self, labels, states):
        """For each state, the expected sum over all later ways of what `labels(way)` gives each label."""
        return solve(
            {
                state: gather(
                    (key, way.chance * amount)
                    for way in self.ways[state]
                    for key, amount in [*labels(way), *[(way.to, 1)] * (way.to in self.ways)]
                )
                for state in states
            }
        )

    @functools.cached_property
    def winners(self):
        rows, _ = self.totals(lambda way: [(way.to.winner, 1)] if isinstance(way.to, End) else [], self.ways)
        return {
            state: gather(("unfinished" if isinstance(key, Loop) else key, p) for key, p in row.items())
            for state, row in rows.items()
        }

    def winner(self, state):
        return {state.winner: 1} if isinstance(state, End) else self.winners[state]

    def finishing(self, state):
        return 1 - self.winner(state).get("unfinished", 0)

    def expected(self, gain, states):
        rows, _ = self.totals(lambda way: [("sum", gain(way))], states)
        return lambda state: rows[state].get("sum", 0) if state in rows else 0

    def moments(self, gain):
        """The mean and variance of a sum over the ways of a game, given that it ends."""
        first = self.expected(lambda w: gain(w) * self.finishing(w.to), self.played)
        second = self.expected(
            lambda w: gain(w) * (gain(w) * self.finishing(w.to) + 2 * first(w.to)), self.played
        )
        mean = first(START) / self.finishing(START)
        return mean, second(START) / self.finishing(START) - mean**2

    def least(self, gain):
        """The least such sum, by Bellman and Ford."""
        edges = [(s, w.to, gain(w)) for s in self.played for w in self.ways[s] if self.finishing(w.to)]
        best = {START: 0}
        for _ in range(len(self.played) + 2):
            before = dict(best)
            for state, to, amount in edges:
                if state in best:
                    best[to] = min(best.get(to, math.inf), best[state] + amount)
            if best == before:
                return min(total for state, total in best.items() if isinstance(state, End))
        return -math.inf

    def follow(self, blank, step, outcome):
        """The distribution of `outcome(state, memory)` when the game ends or is stopped. The memory starts as
        `blank`, and `step(memory, state, way)` gives the next one and whether to stop."""
        rows, states = {}, [(START, blank)]
        numbers = {states[0]: 0}
        for state, memory in states:
            pairs = []
            for way in self.ways[state]:
                after, stop = step(memory, state, way)
                if stop or isinstance(way.to, End):
                    pairs.append((("outcome", outcome(way.to, after)), way.chance))
                    continue
                if (way.to, after) not in numbers:
                    numbers[way.to, after] = len(states)
                    states.append((way.to, after))
                pairs.append((numbers[way.to, after], way.chance))
            rows[len(rows)] = gather(pairs)
            if len(states) > MOST_STATES:
                raise Skip("question too large")
        row = solve(rows, everywhere=False)[0][0]
        return gather(("unfinished" if isinstance(key, Loop) else key[1], p) for key, p in row.items())

    def spread(self, gain):
        """The distribution of a sum without a bound, in floats, for a game that is soon over."""
        ways = {
            s: gather(((w.to, float(gain(w))), float(w.chance)) for w in self.ways[s]) for s in self.played
        }
        going, ended, work = {(START, 0): 1.0}, [], 0
        while sum(going.values()) > 1e-15:
            steps = [((to, n + m), p * q) for (s, n), p in going.items() for (to, m), q in ways[s].items()]
            ended += [(n, p) for (to, n), p in steps if isinstance(to, End)]
            going = gather(step for step in steps if not isinstance(step[0][0], End))
            if (work := work + len(steps)) > 30_000:
                raise Skip("question too large")
        return gather(ended)

    def long_run(self, value):
        def labels(way):
            return [(("end" if isinstance(way.to, End) else "turn", value(way.to)), 1)]

        rows, laps = self.totals(lambda w: labels(w) if w.turns or isinstance(w.to, End) else [], self.played)
        pairs = [(key[1], p) for key, p in rows[START].items() if key not in laps and key[0] == "end"]
        for loop, lap in laps.items():
            shares = normalised((key[1], times) for key, times in lap.items()) or {"unfinished": 1}
            pairs += [(outcome, rows[START][loop] * share) for outcome, share in shares.items()]
        return gather(pairs)

    def usage(self):
        rows, laps = self.totals(lambda way: [(mark, 1) for mark in way.marks], self.played)
        return rows[START] | {mark: math.inf for lap in laps.values() for mark in lap}
