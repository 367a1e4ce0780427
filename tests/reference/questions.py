"""Random questions about a game, with their answers. In their text, `@` stands for the game."""

import math
import re

from answers import Error, Estimate, Skip, Unordered, gather, normalised
from dice import mapped, summaries
from rulebook import START, STUCK, End, Scope
from terms import spell

SIMULATED = 2000


class Asker:
    def __init__(self, author, play):
        self.rng, self.terms, self.text = author.rng, author.terms, "\n".join(author.text)
        self.play, self.chain, self.table = play, play.chain, play.table
        self.game, self.graph = play.table.game, play.table.graph
        self.starts = self.game.starts(self.game.tallies)
        self.finishing = self.chain.finishing(START)
        self.brief = self.finishing == 1 and self.chain.expected(lambda _: 1, self.chain.played)(START) < 50

    def value(self, expression, state, seat=0):
        return expression.run(Scope(self.game, state.values, seat))

    def final(self, key):
        return f"final.{key[0]}" + ("" if key[1] is None else f"[{key[1] + 1}]")

    def sums(self):
        """What adds up over a game: its query, its start, and what each way adds."""
        sums = [("rolls", 0, lambda way: len(way.dice)), ("turns", 0, lambda way: way.turns)]
        return sums + [
            (self.final(k), x, lambda way, k=k: way.gains.get(k, 0)) for k, x in self.starts.items()
        ]

    def simulated(self, query, mean, variance):
        if self.brief:
            # The last term allows for rare games, whose share of a sample is far from normal.
            slack = 5 * math.sqrt(variance / SIMULATED) + 20 / SIMULATED
            yield f"@.simulate({SIMULATED}, seed: {self.rng.randrange(1000)}).{query}", Estimate(mean, slack)

    def means(self):
        first = self.chain.winner(START).get("Player 1", 0)
        yield "@.winner", self.chain.winner(START)
        yield from self.simulated('winner.chance("Player 1")', first, first * (1 - first))
        for query, start, gain in self.sums():
            tally, prefix = query.startswith("final"), f"@.{query}"
            if self.finishing < 1:
                yield f"{prefix}.mean", Error("eval::value") if tally else math.inf
                prefix += ".finished"
            if self.finishing:
                mean, variance = self.chain.moments(gain)
                yield f"{prefix}.mean", start + mean
                yield f"{prefix}.variance", variance
                yield f"{prefix}.min", start + self.chain.least(gain)
                yield f"{prefix}.max", start - self.chain.least(lambda way, gain=gain: -gain(way))
                yield from self.simulated(f"{query}.mean", start + mean, variance)

    def small_sums(self):
        query, start, gain = self.rng.choice(self.sums()[self.rng.choice([0, -1]) :])
        most = self.rng.randint(1, 4)
        if all(gain(way) >= 0 for state in self.chain.played for way in self.chain.ways[state]):
            totals = self.chain.follow(0, lambda n, _, w: (n + gain(w), n + gain(w) > most), lambda _, n: n)
            within = sum(p for n, p in totals.items() if n != "unfinished" and n <= most)
            yield f"@.{query}.chance({start + most})", totals.get(most, 0)
            yield f"@.{query}.at_most({start + most})", within
        totals = self.chain.follow(start, lambda n, _, way: (n + gain(way), False), lambda _, n: n)
        if self.finishing == 1:
            yield f"@.{query}", totals
            yield from (question[:2] for question in summaries(self.rng, f"@.{query}", totals))

    def large_sums(self):
        query, start, gain = self.sums()[-1]
        if self.brief:
            totals, bound = self.chain.spread(gain), self.rng.randint(-2, 5)
            yield (
                f"@.{query}.at_least({start + bound})",
                float(sum(p for n, p in totals.items() if n >= bound)),
            )

    def ends(self):
        ends = self.chain.follow(None, lambda *_: (None, False), lambda end, _: end)

        def at_end(value):
            return mapped(ends, lambda end: value(end) if isinstance(end, End) else end)

        at = self.rng.randrange(len(self.game.cells) - len(self.starts))
        yield f"@.{self.final(self.game.cells[at])}", at_end(lambda end: end.values[at])
        outcome, number = self.terms.outcome(), self.terms.number()
        yield f"@.at_end({outcome.text})", at_end(lambda end: self.value(outcome, end))
        if self.brief:
            chances = at_end(lambda end: self.value(number, end))
            x = self.rng.choice(list(chances))
            yield f"@.after_turns(10 ^ 18, {number.text}).chance({x})", float(chances[x])
        if self.finishing:
            finished = normalised((self.value(number, e), p) for e, p in ends.items() if isinstance(e, End))
            yield from (q[:2] for q in summaries(self.rng, f"@.at_end({number.text}).finished", finished))

    def after_turns(self):
        turns, outcome = self.rng.randint(0, 4), self.terms.outcome()
        key = next(iter(self.starts), None) if self.rng.random() < 0.5 else None

        def step(memory, _, way):
            done, won = memory[0] + way.turns, memory[1] + way.gains.get(key, 0)
            return (done, won), done == turns

        def value(state, memory):
            return memory[1] if key else self.value(outcome, state)

        if key:
            # A tally that has no bound anywhere in the game may be refused.
            self.chain.follow(0, lambda n, _, way: (n + way.gains.get(key, 0), False), lambda *_: None)
        answer = self.chain.follow((0, self.starts.get(key, 0)), step, value)
        yield f"@.after_turns({turns}, {'won' if key else outcome.text})", answer

    def course(self):
        test, outcome = self.terms.truth(), self.terms.outcome()

        def step(_, state, way):
            hit = state != START and STUCK not in self.graph[state] and self.value(test, way.to, state.mover)
            return hit, hit

        ever = self.chain.follow(False, step, lambda _, hit: hit).get(True, 0)
        yield f"@.ever({test.text})", ever
        yield from self.simulated(f"ever({test.text})", ever, ever * (1 - ever))
        yield f"@.long_run({outcome.text})", self.chain.long_run(lambda state: self.value(outcome, state))
        depth, fewest = {START: -1}, Error("eval::value")
        for state, options in self.graph.items():  # The graph was found breadth first.
            for way in (way for ways in options.values() for way in ways):
                depth.setdefault(way.to, depth[state] + 1)
                if isinstance(fewest, Error) and step(None, state, way)[0]:
                    fewest = depth[state] + 1
        if not self.table.breakable:
            yield f"length(@.example({test.text}).moves)", fewest

    def usage(self):
        possible = {mark for way in self.table.ways for mark in way.marks}
        marks, times = map(int, re.findall(r"# rule (\d+)", self.text)), self.chain.usage()
        if not self.table.breakable:
            yield (
                "[[r.reachable, r.times] for r in @.usage]",
                [(m in possible, times.get(m, 0)) for m in marks],
            )

    def worth(self, state, moves, head_start=0):
        """The last column of `advice` and `policy`."""
        game, ways = self.game, [way for move in moves for way in self.graph[state][move]]
        if game.aim is not None:
            results = self.play.results(state)
            mean = game.sign * sum(results[move] for move in moves) / len(moves) + head_start
            # Play that may not end ranks last, but under a fixed strategy its mean is always `infinity`.
            return {"mean": abs(mean) if math.isinf(mean) and not self.table.best_seats else mean}
        names = (game.name(state.mover), "everyone")
        wins = sum(way.chance * self.chain.winner(way.to).get(name, 0) for way in ways for name in names)
        return {"chance": wins / len(moves)}

    def advice(self, state, setup=()):
        game, results = self.game, self.play.results(state)
        first = self.play.policy[state] if game.strategy[state.mover] == "best" else []
        head_start = sum(way.chance * game.sign * self.table.gain(way, state.mover) for way in setup)
        if game.aim == "won":
            head_start += self.starts["won", state.mover if game.tallies[0].each else None]
        moves = sorted(results, key=lambda move: (move not in first, -results[move]))
        return [{"move": move} | self.worth(state, [move], head_start) for move in moves]

    def choices(self):
        game, table, setup = self.game, self.table, self.graph[START]["setup"]
        if table.breakable or not table.choices:
            return
        for seat in range(game.players):
            rows = Unordered(
                game.record(state.values)
                | {"move": "random" if game.strategy[seat] == "random" else self.play.policy[state][0]}
                | self.worth(state, self.play.policy[state])
                for state in table.choices
                if state.mover == seat
            )
            yield f"@.policy({seat + 1})", rows
        start = setup[0].to
        if all(way.to == start for way in setup) and start in table.choices and start.mover == game.first:
            yield "@.advice", self.advice(start, setup)
        for state in self.rng.sample(table.choices, min(3, len(table.choices))):
            skipped = game.skip and self.value(game.skip, state, state.mover)
            hopeless = game.aim is not None and self.chain.finishing(state) < 1
            if not (table.mixed or skipped or hopeless):
                values = "".join(f", {name}: {spell(x)}" for name, x in game.record(state.values).items())
                there = f"@.with(setup: false, first: {state.mover + 1}{values})"
                yield f"{there}.advice", self.advice(state)
                yield f"{there}.winner", self.chain.winner(state)

    def replay(self):
        """A play whose first moves are given, and whose others are left to the strategies."""
        game, state, tallies = self.game, START, self.starts
        given = 30 if "random" in game.strategy else self.rng.randint(0, 4)
        dice, moves, log, turns = [], [], [], 0
        for _ in range(30):
            move = self.rng.choice(list(self.graph[state]) if len(moves) < given else self.play.policy[state])
            way = self.rng.choice(self.graph[state][move])
            tallies = gather([*tallies.items(), *way.gains.items()])
            final = game.record((*way.to.values, *(tallies.get(key, 0) for key in self.starts)))
            if move != STUCK and (state != START or game.setup):
                turn, mover = (0, game.first) if state == START else (turns + 1, state.mover)
                log.append(
                    {"turn": turn, "player": game.name(mover), "move": move, "rolled": way.dice} | final
                )
            moves += [move] * (state != START and move != STUCK)
            dice, turns, state = dice + list(way.dice), turns + way.turns, way.to
            if isinstance(state, End):
                break
        if isinstance(state, End) and not self.table.breakable:
            play = f"@.play(dice: {spell(dice)}, moves: {spell(moves[:given])})"
            text = f"[[p.winner, p.rolls, p.turns, p.moves, p.final, p.log] for p in [{play}]][1]"
            yield text, [state.winner, len(dice), turns, moves, final, log]

    def all(self, skipped):
        kinds = self.means, self.small_sums, self.ends, self.after_turns, self.course, self.usage
        for kind in (*kinds, self.large_sums, self.choices, self.replay):
            try:
                yield from kind()
            except Skip as skip:
                skipped[str(skip)] += 1
