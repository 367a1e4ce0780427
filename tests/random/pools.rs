//! Every query of a small pool, after any chain of others, must give what listing all its hands gives.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;

use super::Verdict;
use super::forms::Writer;
use super::sandbox::{Sandbox, is_out_of_budget};

/// The chance of each outcome. Faces are counted in halves.
type Chances<T> = BTreeMap<T, RBig>;

/// The members, ascending.
type Hand = Vec<i64>;

fn certain<T: Ord>(outcome: T) -> Chances<T> {
    BTreeMap::from([(outcome, RBig::ONE)])
}

/// Rolls `first`, and then what `next` makes of its outcome.
fn then<A, B: Ord>(first: &Chances<A>, next: impl Fn(&A) -> Chances<B>) -> Chances<B> {
    let mut both = Chances::new();
    for (outcome, chance) in first {
        for (later, other) in next(outcome) {
            *both.entry(later).or_default() += chance * other;
        }
    }
    both
}

fn map<A, B: Ord>(chances: &Chances<A>, change: impl Fn(&A) -> B) -> Chances<B> {
    then(chances, |outcome| certain(change(outcome)))
}

fn even<T: Ord + Clone>(outcomes: &[T]) -> Chances<T> {
    let places = (0..outcomes.len()).map(|at| (at, RBig::ONE / RBig::from(outcomes.len()))).collect();
    map(&places, |at| outcomes[*at].clone())
}

fn sorted(mut hand: Hand) -> Hand {
    hand.sort_unstable();
    hand
}

fn joined(a: &Chances<Hand>, b: &Chances<Hand>) -> Chances<Hand> {
    then(a, |a| map(b, |b| sorted([&a[..], b].concat())))
}

fn halves(faces: &[i64]) -> String {
    format!("[{}]", faces.iter().map(|face| format!("{face}/2")).collect::<Vec<_>>().join(", "))
}

fn faces(writer: &mut Writer, most: usize) -> Vec<i64> {
    (0..1 + writer.choose(most))
        .map(|_| [2, 4, 6, 8, 2, 4, 10, 0, -2, 3, 2_000_000][writer.choose(11)])
        .collect()
}

fn die(writer: &mut Writer) -> (String, Chances<i64>) {
    let sides = 1 + writer.choose(4) as i64;
    match writer.choose(3) {
        0 => Some(faces(writer, 4)).map(|faces| (format!("die({})", halves(&faces)), even(&faces))).unwrap(),
        _ => (format!("d{sides}"), even(&(1..=sides).map(|face| 2 * face).collect::<Vec<_>>())),
    }
}

fn rolled_again(die: &Chances<i64>, on: &[i64], times: usize, adds: bool) -> Chances<i64> {
    then(die, |face| match times > 0 && on.contains(face) {
        true => map(&rolled_again(die, on, times - 1, adds), |later| later + if adds { *face } else { 0 }),
        false => certain(*face),
    })
}

/// Also says whether a member has exploded.
fn rolled(writer: &mut Writer) -> (String, Chances<Hand>, bool) {
    let changes = ["", "", "", "reroll", "explode"][writer.choose(5)];
    let (on, times) = (faces(writer, 2), writer.choose(3));
    let (mut groups, mut hands) = (vec![], certain(vec![]));
    for _ in 0..1 + writer.choose(3) {
        let (text, mut die) = die(writer);
        if !changes.is_empty() {
            die = rolled_again(&die, &on, times, changes == "explode");
        }
        let most = if hands.len() > 30 || die.len() > 5 { 2 } else { 4 };
        let counts: Vec<_> = (0..1 + writer.choose(3) / 2).map(|_| writer.choose(most)).collect();
        let one = map(&die, |face| vec![*face]);
        let group =
            then(&even(&counts), |count| (0..*count).fold(certain(vec![]), |all, _| joined(&all, &one)));
        hands = joined(&hands, &group);
        groups.push(match counts[..] {
            [count] => format!("pool({count}, {text})"),
            _ => format!("pool(die({counts:?}), {text})"),
        });
    }
    let changed = if changes.is_empty() {
        String::new()
    } else {
        format!(".{changes}({}, times: {times})", halves(&on))
    };
    (format!("pool([{}]){changed}", groups.join(", ")), hands, changes == "explode")
}

fn dealt(writer: &mut Writer) -> (String, Chances<Hand>, bool) {
    let deck: Vec<i64> = (0..writer.choose(9)).map(|_| writer.choose(6) as i64 - 1).collect();
    let count = writer.choose(deck.len() + 1);
    let hand = |chosen: u32| {
        sorted((0..deck.len()).filter(|at| chosen >> at & 1 == 1).map(|at| 2 * deck[at]).collect())
    };
    let hands: Vec<_> = (0..1 << deck.len()).map(hand).filter(|hand| hand.len() == count).collect();
    (format!("bag({deck:?}).deal({count})"), even(&hands), false)
}

fn pool(writer: &mut Writer) -> (String, Chances<Hand>, bool) {
    let (mut text, mut hands, has_exploded) =
        if writer.choose(4) == 0 { dealt(writer) } else { rolled(writer) };
    for _ in 0..writer.choose(4) {
        let (is_high, count) = (writer.choose(2) == 0, [1, 2, 3, 2, 4, 5, 3, 0][writer.choose(8)]);
        text += &format!(".{}({count})", if is_high { "highest" } else { "lowest" });
        hands = map(&hands, |hand| {
            let kept = count.min(hand.len());
            if is_high { &hand[hand.len() - kept..] } else { &hand[..kept] }.to_vec()
        });
    }
    (text, hands, has_exploded)
}

/// Descending, and in halves like all outcomes here.
fn sets(hand: &Hand) -> Vec<i64> {
    sorted(hand.chunk_by(i64::eq).map(|set| 2 * set.len() as i64).collect()).into_iter().rev().collect()
}

fn longest_run(hand: &Hand) -> i64 {
    let whole: BTreeSet<_> = hand.iter().filter(|face| *face % 2 == 0).collect();
    let run = |first: &&i64| (**first..).step_by(2).take_while(|face| whole.contains(face)).count();
    2 * whole.iter().map(run).max().unwrap_or(0) as i64
}

fn expectation<T>(dice: &str, chances: &Chances<T>, write: impl Fn(&T) -> String) -> String {
    let outcomes = chances.keys().map(write).collect::<Vec<_>>().join(", ");
    let chances = chances.values().map(RBig::to_string).collect::<Vec<_>>().join(", ");
    format!(
        "let r = {dice}\nexpect r.outcomes == [{outcomes}]\nexpect [r.chance(x) for x in r.outcomes] == [{chances}]\n"
    )
}

pub fn check(bytes: &[u8]) -> Verdict {
    let mut writer = Writer::new(bytes, &[]);
    let ((text, hands, has_exploded), (other, others, _)) = (pool(&mut writer), pool(&mut writer));
    let counted = faces(&mut writer, 3);
    let mut script = format!("let p = {text}\n");
    let mut of_numbers =
        |dice: &str, chances| script += &expectation(dice, &chances, |half| format!("{half}/2"));
    of_numbers("p", map(&hands, |hand| hand.iter().sum::<i64>()));
    of_numbers("p.largest_set", map(&hands, |hand| sets(hand).first().copied().unwrap_or(0)));
    of_numbers("p.longest_run", map(&hands, longest_run));
    if !has_exploded {
        let count = |hand: &Hand| 2 * hand.iter().filter(|face| counted.contains(face)).count() as i64;
        of_numbers(&format!("p.count({})", halves(&counted)), map(&hands, count));
    }
    if hands.len() * others.len() < 3000 {
        let wins =
            |a: &Hand, b: &Hand| 2 * a.iter().rev().zip(b.iter().rev()).filter(|(a, b)| a > b).count() as i64;
        of_numbers(&format!("p.beats({other})"), then(&hands, |a| map(&others, |b| wins(a, b))));
    }
    script += &expectation("p.sets", &map(&hands, sets), |sizes| halves(sizes));
    script += &expectation("p.sorted", &hands, |hand| halves(hand));
    match Sandbox::with_files(&[]).run(&script) {
        Err(error) if is_out_of_budget(&error) => Verdict::Refused,
        Err(error) => panic!("{}\n{script}", error.text(100)),
        Ok(_) => Verdict::Answered,
    }
}
