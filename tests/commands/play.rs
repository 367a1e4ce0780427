//! `croupier play`, and `:play`, on a pipe.

use super::Folder;
use crate::program::Run;

cases![
    a_game_of_rules_is_told_move_by_move,
    the_last_line_replays_the_game,
    a_bag_is_told_by_what_it_gains_or_loses,
    the_dice_are_those_of_the_seed,
    a_wrong_entry_asks_again,
    a_hint_is_the_advice_for_the_position,
    undo_takes_back_a_move_and_its_dice,
    people_take_the_seats_that_are_named,
    nothing_is_shown_saved_or_solved_in_vain,
    a_game_too_large_for_best_play_offers_random,
    a_failing_rule_can_be_replayed,
    the_end_gives_the_result_that_was_aimed_at,
    a_hint_says_where_draws_decide_its_order,
    the_timeout_ends_a_game_in_which_no_person_moves,
    super_six_shows_lid_and_hands,
    a_board_tells_of_its_teleporters,
    a_shell_game_asks_for_the_ball,
    a_game_must_be_named_where_there_are_several,
    names_stay_text,
    #[cfg(unix)]
    a_read_that_blocks_heeds_the_timeout,
    the_repl_plays_and_goes_on,
];

const NIM: &str = r#"game nim {
  players: ["Ann", "Bob"]
  shared heap = 5
  each taken = 0
  move take(n in 1..min(2, heap)) { heap -= n; taken += n }
  mover wins if heap == 0
}"#;

const PIG: &str = include_str!("../../scripts/pig.game");

fn play(script: &str, arguments: &[&str], input: &str) -> Run {
    let arguments = [&["play", "x.game", "--seed", "7"], arguments].concat();
    Folder::with(&[("x.game", script)]).run_with_input(&arguments, input)
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in:\n{text}")).1
    });
}

/// What `question` shows, after the definitions of `script`.
fn ask(script: &str, question: &str) -> String {
    Folder::with(&[("x.game", script)]).run(&["run", "-e", "use \"x.game\"", "-e", question]).success()
}

/// Whoever leaves a multiple of three wins, so Bob punishes the first move.
fn a_game_of_rules_is_told_move_by_move() {
    let expected = r#"Answer by number or by name, or type hint, undo or quit.

  Ann   taken 0
  Bob   taken 0
  heap  5
Ann to move.
  1) take(1)    2) take(2)
Ann> 1
Ann plays take(1): heap is now 4 and Ann's taken is now 1.
Bob plays take(1): heap is now 3 and Bob's taken is now 1.

  Ann   taken 1
  Bob   taken 1
  heap  3
Ann to move.
  1) take(1)    2) take(2)
Ann> take 2
Ann plays take(2): heap is now 1 and Ann's taken is now 3.
Bob plays take(1): heap is now 0 and Bob's taken is now 2.

  Ann   taken 3
  Bob   taken 2
  heap  0
Bob wins after 0 rolls in 4 turns.
To replay it, where the game is declared:
nim.play(dice: [], moves: ["take(1)", "take(1)", "take(2)", "take(1)"])
"#;
    assert_eq!(play(NIM, &[], "1\r\ntake 2").success(), expected);
}

fn the_last_line_replays_the_game() {
    let cards = r#"game cards {
      players: 3; strategy: "random"
      shared deck = bag(["a", "b\"", "c"], copies: 9); each held = 0; each tally luck = 0
      setup { held = roll(d2) }
      skip if held == 3 and next.held < 3
      move one { if draw(deck) == "a" { held += 1 }; luck += sum(roll(d4, count: 2)) }
      move two { held += length(unique(draw(deck, count: 2))) - 1 }
      highest held wins if length(deck) < 3
    }"#;
    let others = "supersix six { players: 3, sticks: 3 }; board b { last: 20, players: 2, again: [6] }";
    let games = [
        (PIG, "pig.with(goal: 20)"),
        (PIG, "if true then thumb else pig"),
        (cards, "cards"),
        (others, "six"),
        (others, "six.with(rules: \"boxed\", players: 2)"),
        (others, "b"),
    ];
    for (script, game) in games {
        let run = play(script, &[game], &"1\n1\n2\nundo\n1\n1\n".repeat(300));
        let replayed = ask(script, run.last_line());
        let text = run.success();
        assert_eq!(replayed.lines().last(), text.lines().nth_back(2), "{text}");
        assert!(text.contains(" wins after "), "{text}");
    }
}

fn a_bag_is_told_by_what_it_gains_or_loses() {
    let script = "game g {
      shared deck = bag([7], copies: 9); shared hand = bag([1])
      move take { hand += draw(deck, count: 2) }; move swap { hand = bag([2]) }; mover wins if 2 in hand
    }";
    let told =
        ["plays take and draws [7, 7]: deck loses 7, 7 and hand gains 7, 7.", "swap: hand is now [2]."];
    assert_in_order(&play(script, &[], "take\nswap\n").success(), &told);
}

fn the_dice_are_those_of_the_seed() {
    let script = "supersix six { players: 2, sticks: 4 }";
    let dice = ask(script, "six.play(seed: 7).dice");
    assert_eq!(play(script, &[], &"\n".repeat(99)).last_line(), format!("six.play(dice: {})", dice.trim()));
}

fn a_wrong_entry_asks_again() {
    let text = play(NIM, &[], "3\ntake\n\njump\ntake(2)\nquit\n1\n").success();
    let parts = [
        "`3` is not possible here",
        "Do you mean take(1) or take(2)?",
        "Type a number from 1 to 2",
        "`jump` is not",
    ];
    assert_in_order(&text, &parts);
    assert!(
        text.ends_with(
            "go on from here.\nTo replay it, where the game is declared:\nnim.play(dice: [], moves: [\"take(2)\", \"take(1)\"])\n"
        ),
        "{text}"
    );
}

/// With one throw left, it is worth 3.5, and both means include the 10 + 2 that are won already.
fn a_hint_is_the_advice_for_the_position() {
    assert_in_order(
        &play(NIM, &[], "hint\n").success(),
        &["Ann> hint\n", "take(2)       1\n", "take(1)       0\n"],
    );
    let tally = "game g {
      tally won = 10; shared step = 0
      move open if step == 0 { won += 2; step = 1 }
      move throw if step == 1 { won += roll(d6); mover wins }
      move keep if step == 1 { won += 3; mover wins }
      maximise won
    }";
    assert_in_order(&play(tally, &[], "open\nhint\n").success(), &["throw  15.5\n", "keep     15\n"]);
    for (aim, slow) in [("rolls", "slow     3\n"), ("turns", "slow     3\n")] {
        let script = format!(
            "game g {{ shared n = 0; move slow {{ n += roll(d1) }}; move fast {{ n += 2 * roll(d1) }}; mover wins if n >= 3; minimise {aim} }}"
        );
        assert_in_order(&play(&script, &[], "slow\nhint\n").success(), &["fast     2\n", slow]);
    }
    assert_in_order(&play("board b { last: 9 }", &[], "hint\n").success(), &["The dice decide everything"]);
}

fn undo_takes_back_a_move_and_its_dice() {
    let (straight, roundabout) = (play(PIG, &[], "1\n1\n"), play(PIG, &[], "undo\n1\n1\nundo\nundo\n1\n1\n"));
    assert_eq!(straight.last_line(), roundabout.last_line());
    assert_in_order(&roundabout.success(), &["There is no move to take back.", "taken back", "taken back"]);
}

fn people_take_the_seats_that_are_named() {
    assert_in_order(
        &play(NIM, &["--human", "Bob"], "1\n").success(),
        &["Ann plays take(2)", "Bob> 1", "Ann wins"],
    );
    assert_in_order(
        &play(NIM, &["--human", "Ann,2"], "1\n2\n2\n").success(),
        &["Ann> 1", "Bob> 2", "Ann> 2", "Ann wins"],
    );
    assert_in_order(&play(NIM, &["nim.with(first: 2)"], "").success(), &["Bob to move."]);
    play(NIM, &["--human", "Bbo"], "").fails(2, &["there is no player \"Bbo\"", "did you mean `\"Bob\"`?"]);
}

fn nothing_is_shown_saved_or_solved_in_vain() {
    let script = format!(
        "{NIM}\nlet size = 10^12\nlet huge = nim.with(heap: size)\nlet odds = huge.rolls.mean\nshow 1 / 0\nsave [1] to \"x.csv\""
    );
    let folder = Folder::with(&[("x.game", &script)]);
    let run = folder
        .run_with_input(&["play", "x.game", "huge", "--human", "1,2", "--max-memory", "50MB"], "2\n1\n");
    assert_in_order(&run.success(), &["Bob plays take(1): heap is now 999999999997"]);
    assert_eq!(folder.names_in(""), ["x.game"]);
    let blackjack = play(include_str!("../../scripts/blackjack.game"), &["blackjack"], "stand\n").success();
    assert_in_order(&blackjack, &["Player 1 plays stand and rolls ", " wins after 1 roll in 1 turn."]);
}

fn a_game_too_large_for_best_play_offers_random() {
    let script = r#"supersix big { players: 6, sticks: 1000, rules: "boxed", opening: false }"#;
    let run =
        play(script, &[], &format!("roll\nstop\n{}", "random\nhint\n1\n".repeat(6))).fails(0, &["limit::"]);
    assert_in_order(
        &run.out,
        &["cannot play \"best\" here, but can go on with \"random\".", "> random\n", "Player 1 to move."],
    );
    assert_eq!(run.out.matches("cannot play").count(), 1, "{}", run.out);
}

fn the_end_gives_the_result_that_was_aimed_at() {
    let script =
        "game g { shared b = bag([1, 2], copies: [2, 4]); move m { mover wins }; maximise sum(b) + 1 }";
    assert_in_order(&play(script, &[], "m\n").success(), &["[1, 1, 2 ×4]", "The result is 11."]);
}

fn a_hint_says_where_draws_decide_its_order() {
    let script = "game g { players: 2; move safe { nobody wins }; move risk { mover wins if roll(d5) <= 2; next wins } }";
    assert_in_order(&play(script, &[], "hint\n").success(), &["counting draws too", "safe", "risk"]);
}

fn the_timeout_ends_a_game_in_which_no_person_moves() {
    let run = play("game g { players: 2; skip if seat == 1; move m { } }", &["--timeout", "100ms"], "");
    assert!(run.err.contains("limit::time"), "{}", run.err);
}

fn a_failing_rule_can_be_replayed() {
    let script = "game g { shared n = 0; move go { n += roll(d1); expect n < 2 }; mover wins if n == 5 }";
    let run = play(script, &[], "1\n1\n1\n").fails(1, &["rules::expect", "x.game:1:"]);
    assert_eq!(run.last_line(), r#"g.play(dice: [1, 1], moves: ["go", "go"])"#);
}

fn super_six_shows_lid_and_hands() {
    let script = r#"supersix six { players: ["Anna", "Blanka"], sticks: [3, 1], holes: [1, 2, 3, 4, 5] }"#;
    let face = ask(script, "six.play(seed: 7).dice[3]");
    let took = format!("Anna rolls {0} and takes the stick out of hole {0}.\n", face.trim());
    let parts = [
        "  lid     1●  2●  3●  4●  5●\n  Anna    ||| 3 sticks\n  Blanka  | 1 stick\n",
        "rolls 6 and drops a stick",
        &took,
    ];
    assert_in_order(&play(script, &[], "roll\nroll\nroll\n").success(), &parts);
}

fn a_board_tells_of_its_teleporters() {
    let text = play("board b { last: 9, die: die([2]), teleporters: [2 -> 7] }", &[], "\n\n").success();
    let parts = [
        "on 0 of 9",
        "rolls 2 and moves from 0 to 2, which leads to 7.",
        "on 7 of 9",
        "Player 1 wins after 2 rolls",
    ];
    assert_in_order(&text, &parts);
}

fn a_shell_game_asks_for_the_ball() {
    let script = r#"shells s { actions: "1b 12 3n" }"#;
    let told = [
        "Shell 1 is lifted, and the ball is there.",
        "Shells 1 and 2 change places.",
        "Shell 3 is lifted, and is empty.",
    ];
    let text = play(script, &[], "4\n2\n").success();
    assert_in_order(
        &text,
        &[&told[..], &["Where is the ball?", "`4` is not", "under shell 2. You win.\n"]].concat(),
    );
    assert_eq!(play(script, &[], "1\n").last_line(), "The ball is under shell 2. You lose.");
    let shuffled = play(script, &["s.with(actions: [empty(1), shuffle([1, 2])])"], "hint\n1\n").success();
    assert_in_order(&shuffled, &["1  25.00%", "3  50.00%", "it could have been under 1, 2 or 3. You "]);
    let text = play(script, &["s.with(actions: \"1n\")"], "hint\n1\n").success();
    assert_in_order(&text, &["2  50.00%", "it could have been under 2 or 3. You lose."]);
}

fn a_game_must_be_named_where_there_are_several() {
    let two = format!("{NIM}\nboard b {{ last: 9 }}\nlet n = 3");
    play(&two, &[], "").fails(2, &["several games to play: `nim` and `b`", "`croupier play x.game b`"]);
    play(&two, &["n"], "").fails(1, &["only a game can be played, not a number"]);
    play(&two, &["nin"], "").fails(1, &["give a game of the script: `nim` or `b`"]);
    play("let n = 3", &[], "").fails(2, &["there is no game to play"]);
    Folder::with(&[]).run(&["play", "none.game"]).fails(2, &["io::read"]);
    let folder = Folder::with(&[("nim.game", NIM), ("x.game", "use \"nim.game\"")]);
    assert_in_order(&folder.run(&["play", "x.game"]).success(), &["Ann to move."]);
}

#[cfg(unix)]
fn a_read_that_blocks_heeds_the_timeout() {
    let folder = Folder::with(&[]);
    assert!(std::process::Command::new("mkfifo").arg(folder.path("x.game")).status().unwrap().success());
    folder.run(&["play", "x.game", "--timeout", "10ms"]).fails(1, &["limit::time"]);
}

fn names_stay_text() {
    let text = play("game g { players: [\"A\u{1b}[2Jnn\"]; move go { mover wins } }", &[], "\u{1b}[H\n1\n")
        .success();
    assert!(!text.contains('\u{1b}') && text.contains("A\\u{1b}[2Jnn wins"), "{text}");
}

fn the_repl_plays_and_goes_on() {
    let input = ":play\n2\n2\n:play nim.with(heap: 3) --human Bob\nquit\n6 * 7\noops\n";
    let run = Folder::with(&[("x.game", NIM)])
        .run_with_input(&["repl", "x.game"], input)
        .fails(1, &["<stdin>:7:1"]);
    assert_in_order(&run.out, &["Ann wins", "Bob to move.", "nim.with(heap: 3).play(", "42\n"]);
}
