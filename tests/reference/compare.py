"""Compares Croupier with a reference that was written from the manual alone, on random scripts.

    python3 tests/reference/compare.py BINARY [--scripts N] [--seed S]

Script number n of a run has the seed S + n, so `--seed` with `--scripts 1` repeats any one of them. On a
mismatch the script is printed, to be piped into `croupier --json`, and the exit status is 1.

    terms.py       random expressions, each as a text and as a function
    dice.py        questions about dice, pools and bags, with their answers
    author.py      random games
    rulebook.py    the positions and moves of a game
    chain.py       chances and means, once all choices are settled
    best.py        the proof that a policy is best play
    questions.py   questions about a game, with their answers
    answers.py     when an answer of the program counts as right

Where the two differ, the manual decides which is wrong. Never copy from the program's source to the reference.
"""

import argparse
import contextlib
import dataclasses
import json
import math
import random
import re
import subprocess
import sys
from collections import Counter

from answers import Error, Question, Skip, agrees, decode
from author import Author
from best import Play, Refuted, Table
from dice import dice_questions
from questions import Asker

# The queries that the solver for large games serves. They are also put to a twin of the game that is asked
# nothing else, since any other query has the positions listed.
SAVINGS = re.compile(r"(\.winner|\.advice|(rolls|turns|won\S*)\.mean)$|\.play\(")


class Mismatch(Exception):
    pass


def ask(binary, declarations, texts, threads=1):
    """The script and its answers. It goes through the REPL, which carries on after an error."""
    script = "\n".join([declarations, *(f"show {text}" for text in texts), ""])
    command = [binary, "--json", "--threads", str(threads), "--timeout", "20s"]
    run = subprocess.run(command, input=script, capture_output=True, encoding="utf-8", check=False)
    lines = [json.loads(line) for line in run.stdout.splitlines()]
    if len(lines) != len(texts) or run.returncode not in (0, 1):
        raise Mismatch(f"{script}\nExit status {run.returncode}, {len(lines)} answers:\n{run.stderr[:2000]}")
    return script, [decode(x["show"][0]) if "show" in x else Error(x["error"]["code"]) for x in lines]


def proved_play(binary, declarations, subject, table):
    """Play under the program's policy, once that has been proved best."""
    game, policy = table.game, dict(table.open)
    if not table.free:
        return Play(table, policy)
    texts = [f"{subject}.exact.policy({seat + 1})" for seat in table.best_seats]
    script, answers = ask(binary, declarations, texts)
    if table.mixed and Error("solve::no_equilibrium") in answers:
        raise Skip("no equilibrium found")
    try:
        for state in table.free:
            rows, fields = answers[table.best_seats.index(state.mover)], game.record(state.values)
            if isinstance(rows, Error):
                raise Refuted(rows)
            policy[state] = [row["move"] for row in rows if fields.items() <= row.items()]
            if len(policy[state]) != 1 or policy[state][0] not in table.graph[state]:
                raise Refuted(f"the moves at {state} are {policy[state]}")
        play = Play(table, policy)
        play.prove()
    except Refuted as reason:
        raise Mismatch(f"{script}\nThe policy is wrong: {reason}") from None
    return play


def game_questions(binary, author, declarations, change, table, counts):
    if table.breaks:
        pairs = [("@.winner", Error("rules::expect"))]
    elif table.breakable and table.free:
        raise Skip("an expect fails off the strategies, so there is no policy")
    elif table.aimless():
        pairs = [("@.winner", Error("eval::value"))]
    else:
        play = proved_play(binary, declarations, "g" + change, table)
        pairs = Asker(author, play).all(counts)
    for text, answer in pairs:
        if "simulate" not in text:
            if not (isinstance(answer, float) and math.isfinite(answer)):
                yield Question(text.replace("@", f"g{change}.exact"), answer)
            yield Question(text.replace("@", f"g{change}"), answer, exact=False)
        if SAVINGS.search(text) or "simulate" in text:
            yield Question(text.replace("@", f"twin{change}"), answer, exact=False)


def lively(table):
    """Most random games are over at once, or go one way whatever is rolled or chosen."""
    if len(table.live) < 10 or table.breaks or table.aimless():
        return False
    play = Play(table, table.open)
    odds = {play.result(state, 0) for state in table.live}
    return len(odds) > 4 and (len(table.game.moves) == 1 or len(table.choices) > 3)


def random_game(rng):
    dull_will_do = rng.random() < 0.15
    while True:
        author = Author(rng)
        with contextlib.suppress(Skip):
            table = Table(author.game)
            if dull_will_do or lively(table):
                return author, table


def random_script(binary, rng, counts):
    """The declarations of a script, and its questions."""
    author, table = random_game(rng)
    declarations, questions = f"{author.declaration('g')}\n{author.declaration('twin')}", dice_questions(rng)
    variant = dataclasses.replace(author.game)
    settings = f".with({author.settings(variant)}, goal: {variant.goal})"
    for change, game in [("", author.game), (settings, variant)][: rng.randint(1, 2)]:
        try:
            table = Table(game) if change else table
            questions += game_questions(binary, author, declarations, change, table, counts)
            counts["games"] += 1
        except Skip as skip:
            counts[f"games skipped: {skip}"] += 1
    return declarations, questions


def check(binary, declarations, questions, rng, threads):
    # A game remembers what it has solved, so the order of the questions must not matter.
    questions = rng.sample(questions, len(questions))
    script, answers = ask(binary, declarations, [question.text for question in questions], threads)
    wrong = [
        f"show {question.text}\n  reference: {question.answer}\n  program:   {got}"
        for question, got in zip(questions, answers, strict=True)
        if not agrees(question.answer, got, question.exact)
    ]
    if wrong:
        raise Mismatch("\n".join([script, f"With --threads {threads}:", *wrong]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--scripts", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options, counts = parser.parse_args(), Counter()
    for seed in range(options.seed, options.seed + options.scripts):
        rng = random.Random(seed)
        try:
            declarations, questions = random_script(options.binary, rng, counts)
            for threads in (1, 2):
                check(options.binary, declarations, questions, rng, threads)
        except Mismatch as mismatch:
            sys.exit(f"{mismatch}\nMismatch in the script of --seed {seed}.")
        counts.update(scripts=1, answers=2 * len(questions))
    for name, count in sorted(counts.items()):
        print(f"{count:8}  {name}")


if __name__ == "__main__":
    main()
