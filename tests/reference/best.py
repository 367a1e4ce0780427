"""Best play. The manual leaves some choices open, so the program's `policy` is taken as a claim, and is proved
or refuted in fractions: no player may gain by another move, nor by keeping the game going for ever."""

import math
from fractions import Fraction

from answers import Skip
from chain import Chain, reached
from rulebook import BROKEN, START, End, Scope


class Refuted(Exception):
    pass


def broken(state):
    return isinstance(state, End) and state.winner == BROKEN


class Table:
    """A game, its graph, and the moves that each player's strategy leaves open."""

    def __init__(self, game):
        self.game, self.graph = game, game.graph()
        self.ways = [way for options in self.graph.values() for ways in options.values() for way in ways]
        self.breakable = any(map(broken, (way.to for way in self.ways)))
        self.open = {state: list(options) for state, options in self.graph.items()}
        self.choices = [state for state, moves in self.open.items() if len(moves) > 1]
        self.free = [state for state in self.choices if game.strategy[state.mover] == "best"]
        for state in self.choices:
            if game.strategy[state.mover] == "own":
                self.open[state] = [game.own_move(state, self.open[state])]
        self.live = reached(START, lambda state: self.after(state, self.open[state]))
        self.breaks = any(broken(to) for state in self.live for to in self.after(state, self.open[state]))
        self.best_seats = [seat for seat in range(game.players) if game.strategy[seat] == "best"]
        self.opposed, self.shared = self.interests()
        self.mixed = len(self.best_seats) > 1 and not (self.opposed or self.shared)

    def after(self, state, moves):
        return [way.to for move in moves for way in self.graph[state][move]]

    def leads_to_cycle(self, state):
        states = set(reached(state, lambda s: self.after(s, self.graph[s])))
        while last := {s for s in states if states.isdisjoint(self.after(s, self.graph[s]))}:
            states -= last
        return bool(states)

    def interests(self):
        results = [[self.gain(way, seat) for seat in self.best_seats] for way in self.ways]
        opposed = len(self.best_seats) == 2 and all(sum(result) == 0 for result in results)
        return opposed, all(len(set(result)) == 1 for result in results)

    def gain(self, way, seat):
        """What a way adds to a player's result, which is counted so that endless play adds nothing."""
        game, ended = self.game, isinstance(way.to, End)
        match game.aim:
            case None:
                draw = Fraction(1, game.players) if game.players > 1 else 0
                if not ended or way.to.winner == "nobody":
                    return 0
                return (way.to.winner in (game.name(seat), "everyone")) - draw
            case "turns":
                return game.sign * way.turns
            case "rolls":
                return game.sign * len(way.dice)
            case "won":
                return game.sign * way.gains.get(("won", seat if game.tallies[0].each else None), 0)
        return game.sign * game.aim.run(Scope(game, way.to.values, 0)) if ended else 0

    def can_stay(self, states, policy, choosing):
        """The states of these from which the moves at `choosing` can keep play among them for ever."""
        while True:
            options = {
                s: [[move] for move in self.graph[s]] if s in choosing else [policy[s]] for s in states
            }
            kept = {s for s in states if any(states.issuperset(self.after(s, m)) for m in options[s])}
            if kept == states:
                return kept
            states = kept

    def safe_moves(self):
        """The moves after which the game can still be made to end surely."""
        safe = self.open
        while True:
            ending = set()
            while (
                more := {
                    s
                    for s in safe
                    if any(to in ending or isinstance(to, End) for to in self.after(s, safe[s]))
                }
                - ending
            ):
                ending |= more
            kept = {
                s: [
                    m
                    for m in safe[s]
                    if all(to in ending or isinstance(to, End) for to in self.after(s, [m]))
                ]
                for s in ending
            }
            if kept == safe:
                return safe
            safe = kept

    def aimless(self):
        """Whether the manual refuses the game's aim: play need not end, or no strategy is the best."""
        if self.game.aim is None or not self.best_seats:
            return False
        if self.game.players > 1:
            stalls = self.can_stay(set(self.graph), self.open, set(self.free))
            if stalls and stalls.isdisjoint(self.live):
                raise Skip("can stall only off the strategies")
            return bool(stalls)
        # Policy iteration, from a strategy that surely ends. It leaves those only for a cycle that gains.
        safe = self.safe_moves()
        if START not in safe:
            return True
        policy = self.open | safe
        while True:
            play = Play(self, policy)
            if any(play.chain.finishing(state) < 1 for state in safe):
                if all(
                    play.chain.finishing(s) == 1 for s in reached(START, lambda s: self.after(s, safe[s]))
                ):
                    raise Skip("gains without bound only after a move that may never end")
                return True
            better = {s: [max(safe[s], key=play.results(s).get)] for s in self.free if s in safe}
            better = {s: m for s, m in better.items() if play.results(s)[m[0]] > play.result(s, 0)}
            if not better:
                return False
            policy |= better


class Play:
    """A game under one choice of moves."""

    def __init__(self, table, policy):
        self.table, self.policy, self.chain, self.sums = table, policy, Chain(table.graph, policy), {}

    def result(self, state, seat):
        if self.table.game.aim is not None and self.chain.finishing(state) < 1:
            return -math.inf
        if seat not in self.sums:
            self.sums[seat] = self.chain.expected(lambda way: self.table.gain(way, seat), self.policy)
        return self.sums[seat](state)

    def results(self, state):
        """The mover's result after each legal move."""
        return {
            move: sum(
                w.chance * (self.table.gain(w, state.mover) + self.result(w.to, state.mover)) for w in ways
            )
            for move, ways in self.table.graph[state].items()
        }

    def prove(self):
        table, firsts = self.table, {}
        for state in table.free:
            results = self.results(state)
            firsts[state] = [max(results, key=results.get)]
            if results[firsts[state][0]] > self.result(state, state.mover):
                raise Refuted(f"{self.policy[state]} is not the best of {results} at {state}")
        if table.game.aim is None:
            for seat in table.best_seats:
                team = {state for state in table.free if state.mover == seat or table.shared}
                losing = {state for state in table.graph if self.result(state, seat) < 0}
                if stalls := table.can_stay(losing, self.policy, team):
                    raise Refuted(f"seat {seat + 1} gains by endless play among {stalls}")
        elif table.best_seats and any(self.chain.finishing(state) < 1 for state in table.safe_moves()):
            raise Refuted("play may not end, although it could be made to")
        # A tie goes to the first move, unless that could let play go on for ever. Among rivals in a game with
        # cycles, it is the ever longer games that decide.
        if late := [state for state in firsts if firsts[state] != self.policy[state]]:
            plain = Chain(table.graph, self.policy | firsts)
            for state in late:
                if plain.finishing(state) == 1 and not (table.mixed and table.leads_to_cycle(state)):
                    raise Refuted(f"the tie at {state} should go to {firsts[state]}")
