"""Random `game` declarations. Every number is kept in a small range, so that positions are few."""

import itertools
import operator
from fractions import Fraction

from dice import even, mapped, thrown
from rulebook import BROKEN, Game, Move, Over, Variable
from terms import Bag, Node, Terms, apply, constant, each_binding, either, local, serials, spell

TRUE = constant(True)
GOAL = Node("goal", lambda s: s.game.goal)
SEAT = Node("seat", lambda s: s.seat + 1)
MOVER = Node("", lambda s: s.seat)
NEXT, PREVIOUS = Node("next.", lambda s: s.seat + 1), Node("previous.", lambda s: s.seat - 1)
AGAIN = Node("again", lambda s: setattr(s, "again", True))
DICE = {
    "d2": even([1, 2]),
    "d3": even([1, 2, 3]),
    "d2 - 1": even([0, 1]),
    "die([0, 2], chances: [30%, 70%])": {0: Fraction(3, 10), 2: Fraction(7, 10)},
    "2d2.lowest": mapped(thrown([even([1, 2])] * 2), min),
}


def cell(scope, variable, who):
    return variable.name, who.run(scope) % scope.game.players if variable.each else None


def read(variable, who=MOVER):
    return Node(who.text + variable.name, lambda s: s.cells[cell(s, variable, who)])


def assign(variable, value, who=MOVER, sign="=", join=lambda old, new: new):
    def run(scope):
        new, key = value.run(scope), cell(scope, variable, who)  # The target is read after the right side.
        scope.cells[key] = join(scope.cells[key], new)

    return Node(f"{who.text}{variable.name} {sign} {value.text}", run)


def draw(variable, count=None):
    def run(scope):
        key = cell(scope, variable, MOVER)
        bag = scope.cells[key]
        drawn = scope.roll(even(itertools.combinations(bag, count) if count else bag))
        scope.cells[key] = bag.without(drawn if count else [drawn])
        return drawn

    return Node(f"draw({variable.name}{f', count: {count}' if count else ''})", run)


def steps(*statements):
    return Node("\n".join(s.text for s in statements), lambda scope: [s.run(scope) for s in statements])


def marked(statement):
    """A rule that `usage` counts. A comment numbers it, so that the text gives the order of the rows."""
    mark = next(serials)
    return Node(f"# rule {mark}\n{statement.text}", lambda s: (s.marks.append(mark), statement.run(s)))


def branch(test, yes, no=None):
    yes, no = marked(yes), no and marked(no)
    text = f"if {test.text} {{\n{yes.text}\n}}" + (f" else {{\n{no.text}\n}}" if no else "")
    return Node(text, lambda s: yes.run(s) if test.run(s) else no and no.run(s))


def let(name, value):
    return Node(f"let {name.text} = {value.text}", lambda s: s.names.update({name.text: value.run(s)}))


def fail(_):
    raise Over(BROKEN)


class Author:
    """Writes one game. An `alike` one invites the savings for large games: no rule knows a seat's number, and
    what a turn works with is set back at its end."""

    def __init__(self, rng):
        self.rng, self.alike, self.cards_last = rng, rng.random() < 0.45, rng.random() < 0.3
        self.game = game = Game(rng.choice([1, 2, 2, 2] if self.alike else [1, 1, 2, 2, 3, 3]))
        self.settings(game)
        self.seats = [MOVER] * 3 + [NEXT, PREVIOUS]
        if not self.alike:
            self.seats.append(Node(f"player({game.players}).", lambda _: game.players - 1))
        self.procedures, self.text = [], []
        self.declare_variables()
        self.declare_helpers()
        self.declare_moves()
        self.declare_endings()
        self.declare_aim()

    def maybe(self, chance):
        return self.rng.random() < chance

    def settings(self, game):
        game.first, game.goal = self.rng.randrange(game.players), self.rng.randint(2, 3)
        game.strategy = self.rng.choices(["best", "best", "random", "own"], k=game.players)
        if self.maybe(0.6 if self.alike else 0.3):
            game.strategy = game.strategy[:1] * game.players
        return f"first: {game.first + 1}, strategy: {spell(game.strategy)}"

    def who(self, variable):
        return self.rng.choice(self.seats) if variable.each else MOVER

    def anyones(self, variable):
        return lambda: read(variable, self.who(variable))

    def declare_variables(self):
        rng, game = self.rng, self.game
        start = apply("{} mod 2", lambda n: n % 2, SEAT if not self.alike else GOAL)
        self.score = Variable("score", self.maybe(0.85), constant(0))
        if self.score.each and self.maybe(0.2):
            self.score = self.score._replace(start=start)
        self.pot = Variable("pot", self.maybe(0.15), constant(0))
        self.deck = Variable("deck", False, constant(Bag(rng.choices([1, 2, 3], k=rng.randint(2, 4)))))
        self.hand = Variable("hand", self.maybe(0.4), constant(Bag()))
        self.row = Variable("row", self.maybe(0.2), constant((0, 1)))
        self.mood = Variable("mood", self.maybe(0.3), constant(rng.choice([False, "calm"])))
        extras = [[self.pot], [self.pot], [self.deck, self.hand], [self.row], [self.pot, self.mood]]
        game.variables = [self.score, *rng.choice([*extras, [self.pot, self.deck, self.hand], []])]
        if self.maybe(0.6):
            each = self.maybe(0.15 if self.alike else 0.5)
            game.tallies = [Variable("won", each, constant(rng.choice([0, 0, 5, Fraction(-1, 2)])))]
        game.cells = [(v.name, seat) for v in game.variables + game.tallies for seat in game.seats(v)]
        self.text += [f"players: {game.players}, {self.settings(game)}", f"param goal = {game.goal}"]
        for v in game.variables + game.tallies:
            kind = ("tally", "each tally") if v in game.tallies else ("shared", "each")
            self.text.append(f"{kind[v.each]} {v.name} = {v.start.text}")
        self.terms = terms = Terms(rng, [self.anyones(v) for v in (self.score, self.pot) if self.has(v)] * 3)
        terms.lists = [self.anyones(v) for v in (self.deck, self.hand, self.row) if self.has(v)]
        if self.has(self.mood):
            terms.truths = [apply("({} == {})", operator.eq, read(self.mood), self.mood.start)]
        if not self.alike:
            terms.numbers.append(SEAT)
            if self.score.each and self.maybe(0.4):
                terms.lists.append(Node("all.score", lambda s: game.record(s.cells.values())["score"]))

    def has(self, variable):
        return variable in self.game.variables

    def declare_helpers(self):
        name = local()
        value = self.terms.plus([name] * 3).number()
        self.text.append(f"let worth({name.text}) = {value.text}")
        plain = self.terms.plus()

        def worth():
            who, argument = self.rng.choice(self.seats), plain.number(0)
            return Node(
                f"{who.text}worth({argument.text})",
                lambda s: (let(name, argument).run(s), s.seen_from(who.run(s), value.run))[1],
            )

        def everyones(scope):
            scope.names[name.text] = 1
            return tuple(scope.seen_from(seat, value.run) for seat in range(self.game.players))

        self.terms.numbers.append(worth)
        if not self.alike and self.maybe(0.2):
            self.terms.lists.append(Node("all.worth(1)", everyones))
        if self.maybe(0.4):
            parameter = local()
            body = self.block(self.terms.plus([parameter] * 3), 1)
            self.text.append(f"procedure act({parameter.text}) {{\n{body.text}\n}}")
            self.procedures.append((parameter, body))
        if self.maybe(0.25):
            self.game.setup = self.block(self.terms, 1)
            self.text.append(f"setup {{\n{self.game.setup.text}\n}}")

    def roll(self):
        text, dice = self.rng.choice(list(DICE.items()))
        if self.has(self.deck) and self.maybe(0.3):
            return either(apply("length({}) > 0", bool, read(self.deck)), draw(self.deck), constant(0))
        return Node(f"roll({text})", lambda s: s.roll(dice))

    def amount(self, terms):
        return self.roll() if self.maybe(0.5) else terms.plus([self.roll] * 2).number()

    def advance(self, terms):
        who, amount = self.who(self.score) if self.maybe(0.2) else MOVER, self.amount(terms)
        rising = ("min({} + abs({}), {})", lambda old, n, goal: min(old + abs(n), goal))
        circling = ("({} + {}) mod ({} + 1)", lambda old, n, goal: (old + n) % (goal + 1))
        form = rising if self.maybe(0.85 if self.alike else 0.5) else circling
        return assign(self.score, apply(*form, read(self.score, who), amount, GOAL), who)

    def add_to_tally(self, terms):
        tally, sign = self.game.tallies[0], self.rng.choice([1, 1, 1, -1])
        amount = self.rng.choice([self.amount(terms), constant(1), constant(Fraction(3, 2))])

        def add(who, sign, amount):
            def run(scope):
                gain, key = sign * amount.run(scope), cell(scope, tally, who)
                scope.gains[key] = scope.gains.get(key, 0) + gain

            return Node(f"{who.text}won {'+=' if sign > 0 else '-='} {amount.text}", run)

        if tally.each and self.maybe(0.4):
            stake = local()
            return steps(let(stake, amount), add(MOVER, sign, stake), add(NEXT, -sign, stake))
        return add(self.who(tally), sign, amount)

    def deal(self, _):
        deck, hand, count = self.deck, self.hand, self.rng.choice([None, None, 1, 2])
        put = ("+=", lambda bag, new: Bag(bag + (new if isinstance(new, tuple) else (new,))))
        if self.maybe(0.2):
            pair = thrown([DICE["d2"]] * 2)
            throw = assign(hand, Node("roll(d2, count: 2)", lambda s: s.roll(pair)), MOVER, *put)
            return branch(apply("length({}) == 0", operator.not_, read(hand)), throw)
        enough = apply("length({}) >= {}", lambda bag, n: len(bag) >= n, read(deck), constant(count or 1))
        target = self.rng.choice([hand, hand, hand, deck])
        back = steps(assign(deck, read(hand), MOVER, *put), assign(hand, constant(Bag())))
        take = assign(target, draw(deck, count), self.who(target), *put)
        return branch(enough, take, back if self.maybe(0.5) else None)

    def change_pot(self, terms):
        value = apply("({} + {}) mod 3", lambda a, b: (a + b) % 3, read(self.pot), self.amount(terms))
        return assign(self.pot, value, MOVER if self.alike else self.who(self.pot))

    def change_row(self, terms):
        if self.maybe(0.4):
            pair = thrown([even([0, 1])] * 2)
            return assign(self.row, Node("roll(d2 - 1, count: 2)", lambda s: s.roll(pair)))
        at, value = self.rng.randrange(2), apply("{} mod 2", lambda n: n % 2, self.amount(terms))
        change = assign(self.row, value, join=lambda row, new: (*row[:at], new, *row[at + 1 :]))
        return Node(f"row[{at + 1}] = {value.text}", change.run)

    def change_mood(self, terms):
        other = constant(True if self.mood.start.text == "false" else "wild")
        return assign(self.mood, either(terms.plus([self.roll]).truth(0), other, self.mood.start))

    def call(self, terms):
        (parameter, body), argument = self.procedures[0], self.amount(terms)
        return Node(f"act({argument.text})", steps(let(parameter, argument), body).run)

    def check(self, terms):
        test = terms.truth() if self.maybe(0.3) else apply("{} <= {}", operator.le, read(self.score), GOAL)
        return Node(f"expect {test.text}", lambda s: test.run(s) or fail(s))

    def loop(self, terms, depth):
        name, stride = local(), self.rng.choice([constant(1), Node("roll(d2)", lambda s: s.roll(DICE["d2"]))])
        body = self.block(terms.plus([name]), depth)
        if self.maybe(0.4):
            items = terms.leaf(terms.lists) if terms.lists else constant((1, 2))
            text = f"for {name.text} in {items.text} {{\n{body.text}\n}}"
            return Node(text, lambda s: [body.run(s) for _ in each_binding(s, name, items.run(s))])

        def run(scope):
            scope.names[name.text] = 0
            while name.run(scope) < 2:
                scope.names[name.text] += stride.run(scope)
                body.run(scope)

        n = name.text
        return Node(f"let {n} = 0\nwhile {n} < 2 {{\n{n} += {stride.text}\n{body.text}\n}}", run)

    def block(self, terms, depth):
        kind, statements = self.rng.random(), []
        if depth and kind < 0.25:
            name = local()
            return steps(let(name, self.roll()), self.block(terms.plus([name] * 6), depth))
        if depth and kind < 0.5:
            otherwise = self.block(terms, depth - 1) if self.maybe(0.6) else None
            statements.append(
                branch(terms.plus([self.roll]).truth(), self.block(terms, depth - 1), otherwise)
            )
        elif depth and kind < 0.6:
            return self.loop(terms, depth - 1)
        makers = {
            self.advance: 1 if self.alike else 4,
            self.change_pot: 5 * self.has(self.pot),
            self.deal: 5 * self.has(self.deck),
            self.change_row: 5 * self.has(self.row),
            self.change_mood: 3 * self.has(self.mood),
            self.add_to_tally: 4 * len(self.game.tallies),
            self.call: 3 * len(self.procedures),
            self.check: 0.3,
            lambda terms: self.ending(terms, terms.plus([self.roll] * 4).truth(0)): 0.8,
        }
        chosen = self.rng.choices(list(makers), list(makers.values()), k=self.rng.randint(1, 1 + depth))
        return steps(*statements, *(make(terms) for make in chosen))

    def whose_turn(self, terms):
        test = terms.plus([self.roll] * 3).truth(0)
        if self.alike:
            lasting = (self.score, self.hand, self.deck) if self.cards_last else (self.score,)
            scratch = [v for v in self.game.variables if v not in lasting]
            bank = steps(self.advance(terms), *(assign(v, v.start) for v in scratch))
            return self.rng.choice([bank, AGAIN, branch(test, AGAIN, bank), branch(test, bank, AGAIN)])
        seat = apply(f"1 + {{}} mod {self.game.players}", lambda n: n % self.game.players, terms.number(0))
        hand_on = Node(f"pass to {seat.text}", lambda s: vars(s).update(again=False, next=seat.run(s)))
        orders = [[], [], [AGAIN], [branch(test, AGAIN)], [hand_on], [AGAIN, branch(test, hand_on)]]
        return steps(*self.rng.choice([*orders, [hand_on, branch(test, AGAIN)]]))

    def declare_moves(self):
        rng, fallbacks = self.rng, []
        for name in ["go", "try", "rest"][: rng.choice([1, 2, 2, 2, 2, 2, 3, 3])]:
            terms, argument, choices, first, kind = self.terms, local(), constant((None,)), [], rng.random()
            condition = terms.truth() if self.maybe(0.35) else TRUE
            guess, every = terms.number(0), [constant(n) for n in (1, 2, 3)]
            if self.has(self.hand) and kind < 0.25:
                choices = apply("parts({})", Bag.parts, read(self.hand))
                terms, first = terms.plus(lists=[argument]), [assign(self.hand, argument)]
                guess, every = read(self.hand), [constant(Bag())]
            elif self.has(self.hand) and kind < 0.5:
                choices = apply("{}", lambda bag: sorted(set(bag)), read(self.hand))
                terms = terms.plus([argument] * 4)
                first = [assign(self.hand, argument, MOVER, "-=", lambda bag, card: bag.without([card]))]
            elif kind < 0.2:
                choices = apply("1..2 - {} mod 2", lambda n: range(1, 3 - n % 2), terms.number(0))
                terms = terms.plus([argument] * 6)
                condition = terms.truth() if self.maybe(0.3) else TRUE
            else:
                argument, guess, every = None, None, [None]
            progress = [self.advance(terms)] if not self.alike and self.maybe(0.5) else []
            body = marked(steps(*first, self.block(terms, 1), *progress, self.whose_turn(terms)))
            self.game.moves.append(Move(name, argument, choices, condition, body))
            head = f"{name}({argument.text} in {choices.text})" if argument else name
            guard = "" if condition is TRUE else f" if {condition.text}"
            self.text.append(f"move {head}{guard} {{\n{body.text}\n}}")
            self.game.lines.insert(0, (name, guess, self.terms.truth()))
            fallbacks += [(name, value, TRUE) for value in every]
        self.game.lines += fallbacks
        lines = [f"{name}{f'({x.text})' if x else ''} if {test.text}" for name, x, test in self.game.lines]
        self.text.append(f"strategy own {{ {'; '.join(lines)} }}")

    def ending(self, terms, test, anyone=False):
        game, measure, mark = self.game, terms.number(0), next(serials)

        def extreme(scope, best):
            values = [scope.seen_from(seat, measure.run) for seat in range(game.players)]
            return game.name(values.index(best(values))) if values.count(best(values)) == 1 else "nobody"

        winners = [(who.text[:-1] or "mover", lambda s, who=who: game.name(who.run(s))) for who in self.seats]
        winners += [(word, lambda _, word=word: word) for word in ("everyone", "nobody")]
        winners += [(f"highest ({measure.text})", lambda s: extreme(s, max))]
        winners += [(f"lowest ({measure.text})", lambda s: extreme(s, min))]
        word, winner = ("anyone", winners[0][1]) if anyone else self.rng.choice(winners)

        def run(scope):
            for seat in range(scope.seat, scope.seat + (game.players if anyone else 1)):
                if scope.seen_from(seat, test.run):
                    scope.marks.append(mark)
                    raise Over(scope.seen_from(seat, winner))

        return Node(f"# rule {mark}\n{word} wins if {test.text}", run)

    def declare_endings(self):
        game, arrived = self.game, apply("{} >= {}", operator.ge, read(self.score), GOAL)
        for test in [self.terms.truth()] * self.maybe(0.2) + [arrived] * self.maybe(0.85):
            game.endings.append(self.ending(self.terms, test, anyone=self.maybe(0.3)))
        game.stuck = self.ending(self.terms, Node("stuck", TRUE.run))
        self.text += [ending.text for ending in [*game.endings, game.stuck]]
        if self.maybe(0.15):
            game.skip = self.terms.truth()
            self.text.append(f"skip if {game.skip.text}")

    def declare_aim(self):
        game = self.game
        aims = ["turns", "rolls", self.terms.number()] * (game.players == 1) + ["won"] * 2 * len(game.tallies)
        if aims and self.maybe(0.7):
            game.aim, game.sign = self.rng.choice(aims), self.rng.choice([1, -1])
            self.text.append(
                f"{'maximise' if game.sign > 0 else 'minimise'} {getattr(game.aim, 'text', game.aim)}"
            )

    def declaration(self, name):
        lines, depth = [], 1
        for line in filter(None, "\n".join(self.text).split("\n")):
            depth -= line.startswith("}")
            lines.append("  " * depth + line)
            depth += line.endswith("{")
        return "\n".join([f"game {name} {{", *lines, "}"])
