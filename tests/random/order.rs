//! Questions about a game and its relatives, in any order, must each get the answer of a fresh session.

use super::Verdict;
use super::forms::Writer;
use super::sandbox::Sandbox;

const QUESTIONS: [&str; 9] = [
    "winner",
    "advice",
    "policy",
    "policy(2)",
    "turns.mean",
    "exact.winner",
    "final.a",
    "play(seed: 1, limit: 20).log",
    "simulate(20, seed: 1, limit: 50).winner",
];

/// Each move leads evenly to one or two places, so that ties, stalling and several equilibria are common.
fn declaration(writer: &mut Writer, places: usize) -> String {
    let players = 2 + writer.choose(2);
    let strategies: Vec<_> =
        (0..players).map(|_| ["best", "best", "best", "plan"][writer.choose(4)]).collect();
    let endings = &["mover", "next", "everyone", "nobody"][..2 + writer.choose(3)];
    let (mut rules, mut plan) = (String::new(), String::new());
    for place in 0..places {
        for one in 0..1 + writer.choose(3) {
            let faces: Vec<_> =
                (0..1 + writer.choose(2)).map(|_| writer.choose(places + endings.len())).collect();
            rules += &format!("move m{place}_{one} if a == {place} {{ a = roll(die({faces:?})) }}\n");
        }
        plan += &format!("m{place}_0; ");
    }
    for (end, winner) in (places..).zip(endings) {
        rules += &format!("{winner} wins if a == {end}\n");
    }
    format!(
        "game g {{ players: {players}, strategy: {strategies:?}\nshared a = 0\n{rules}strategy plan {{ {plan} }} }}\n"
    )
}

pub fn check(bytes: &[u8]) -> Verdict {
    let mut writer = Writer::new(bytes, &[]);
    let places = 2 + writer.choose(3);
    let relatives: String = (0..places).map(|place| format!("let g{place} = g.with(a: {place})\n")).collect();
    let game = declaration(&mut writer, places) + &relatives;
    let fresh = || {
        let mut sandbox = Sandbox::with_files(&[]);
        sandbox.run(&game).expect("the game is well formed");
        sandbox
    };
    let (mut session, mut asked) = (fresh(), String::new());
    for _ in 0..10 {
        let question =
            format!("show g{}.{}\n", writer.choose(places), QUESTIONS[writer.choose(QUESTIONS.len())]);
        asked += &question;
        let [later, first] =
            [&mut session, &mut fresh()].map(|it| it.run(&question).map_err(|error| error.code().to_owned()));
        assert_eq!(later, first, "\n{game}{asked}");
    }
    Verdict::Answered
}
