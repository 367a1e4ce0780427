"""What the rules of a `game` mean: its legal moves, and every way that each of them can go."""

import itertools
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from answers import Skip
from terms import Node, each_binding, spell

START = "start"  # The place before `setup`, which is treated as its only move.
STUCK = "stuck"  # The only "move" of a player who has none.
BROKEN = "broken"  # The "winner" where an `expect` fails.
MOST_POSITIONS, MOST_WAYS = 80, 1200


class Position(NamedTuple):
    values: tuple
    mover: int


class End(NamedTuple):
    values: tuple
    winner: str


class Way(NamedTuple):
    chance: Fraction
    to: Position | End
    dice: tuple
    turns: int  # 1 if it ends a turn.
    gains: dict  # What it adds to each tally.
    marks: list  # The rules that it passes, for `usage`.


class Variable(NamedTuple):
    name: str
    each: bool
    start: Node


class Move(NamedTuple):
    name: str
    argument: Node | None
    choices: Node
    condition: Node
    body: Node


class Over(Exception):
    """Ends the game on the spot, with the winner."""


class Scope:
    """A body or an expression at work. Seats count from 0, and a shared cell has the seat None."""

    def __init__(self, game, values, seat, path=()):
        self.game, self.seat, self.cells = game, seat, dict(zip(game.cells, values, strict=False))
        self.names, self.gains, self.marks, self.dice = {}, {}, [], []
        self.path, self.forks, self.chance = path, [], Fraction(1)
        self.next, self.again = seat + 1, False

    def roll(self, dice):
        """Follows `path`, and beyond it takes the first outcome and notes the others."""
        first, *others = dice
        if len(self.dice) < len(self.path):
            first = self.path[len(self.dice)]
        else:
            self.forks += [(*self.dice, other) for other in others]
        self.dice.append(first)
        self.chance *= dice[first]
        return first

    def seen_from(self, seat, function):
        mover, self.seat = self.seat, seat % self.game.players
        value = function(self)
        self.seat = mover
        return value


@dataclass
class Game:
    players: int
    first: int = 0
    strategy: list = field(default_factory=list)
    goal: int = 0
    variables: list = field(default_factory=list)
    tallies: list = field(default_factory=list)
    moves: list = field(default_factory=list)
    endings: list = field(default_factory=list)
    lines: list = field(default_factory=list)  # Of the strategy "own": (move, argument, condition).
    setup: Node | None = None
    skip: Node | None = None
    stuck: Node | None = None
    aim: Node | str | None = None  # An expression, "turns", "rolls" or the name of a tally.
    sign: int = 1  # -1 under `minimise`.
    cells: list = field(default_factory=list)  # (name, seat) of the variables, and then of the tallies.

    def name(self, seat):
        return f"Player {seat % self.players + 1}"

    def seats(self, variable):
        return range(self.players) if variable.each else [None]

    def starts(self, variables):
        scope = Scope(self, (), 0)
        for variable in variables:
            for seat in self.seats(variable):
                scope.cells[variable.name, seat] = scope.seen_from(seat or 0, variable.start.run)
        return scope.cells

    def record(self, values):
        """The values by name, as tables show them."""
        fields = {}
        for (name, seat), value in zip(self.cells, values, strict=False):
            fields[name] = value if seat is None else (*fields.get(name, ()), value)
        return fields

    def begin_turn(self, scope, seat):
        for offset in range(self.players):
            if not (self.skip and scope.seen_from(seat + offset, self.skip.run)):
                return (seat + offset) % self.players
        scope.seen_from(seat, self.stuck.run)

    def ways(self, values, mover, body, names=(), setup=False):
        ways, paths = [], [()]
        while paths:
            scope = Scope(self, values, mover, paths.pop())
            scope.names.update(names)
            try:
                if body:
                    body.run(scope)
                for ending in [] if setup else self.endings:
                    ending.run(scope)
                seat = mover if scope.again else self.begin_turn(scope, mover if setup else scope.next)
                to = Position(tuple(scope.cells.values()), seat)
            except Over as over:
                to = End(tuple(scope.cells.values()), over.args[0])
            turns = int(not setup and (isinstance(to, End) or not scope.again))
            ways.append(Way(scope.chance, to, tuple(scope.dice), turns, scope.gains, scope.marks))
            paths += scope.forks
            if len(ways) > 60:
                raise Skip("too large")
        return ways

    def options(self, position):
        scope, options = Scope(self, *position), {}
        for move in self.moves:
            name = move.argument or Node("", None)
            for _ in each_binding(scope, name, move.choices.run(scope)):
                if move.condition.run(scope):
                    value = scope.names[name.text]
                    text = f"{move.name}({spell(value)})" if move.argument else move.name
                    options[text] = self.ways(*position, move.body, {name.text: value})
        return options or {STUCK: self.ways(*position, self.stuck)}

    def graph(self):
        """Every position that any moves can reach, with the ways of each legal move."""
        values = tuple(self.starts(self.variables).values())
        graph = {START: {"setup": self.ways(values, self.first, self.setup, setup=True)}}
        ways = list(graph[START]["setup"])
        for way in ways:
            if isinstance(way.to, Position) and way.to not in graph:
                graph[way.to] = self.options(way.to)
                ways += itertools.chain(*graph[way.to].values())
                if len(graph) > MOST_POSITIONS or len(ways) > MOST_WAYS:
                    raise Skip("too large")
        return graph

    def own_move(self, position, legal):
        scope = Scope(self, *position)
        for name, argument, condition in self.lines:
            text = f"{name}({spell(argument.run(scope))})" if argument else name
            if condition.run(scope) and text in legal:
                return text
        raise AssertionError("the last lines of a strategy name every move")
