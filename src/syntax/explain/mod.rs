//! Says what is wrong with a text that does not parse, and how to put it right.
//!
//! Pest gives only a place and the rules that it tried there. A `Scene` adds the tokens round that
//! place, and guesses at the writer's intent are tried from the most specific to the most general. A guess
//! whose corrected line fails at the same place is passed over.

mod brackets;
mod fix;
mod habits;
mod missing;
mod moves;
mod rules;
mod scene;
mod spelling;
mod statements;
mod structure;
mod symbols;

pub(super) use statements::bare_expression;
pub(super) use structure::{
    chained, misfit, nested_test, positional_after_named, repeated, stray_within, too_deep,
};

use super::grammar::Rule;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;
use fix::Effect;
use scene::{Scene, Word};

/// The grammar got no further than the byte `at` of the top-level statement that begins at `start`.
pub(super) fn mismatch(source: &Source, start: usize, at: usize, expected: &[Rule]) -> Diagnostic {
    let scene = Scene::new(source, start, at, expected);
    let guesses = [
        spelling::bad_text,
        habits::dice,
        spelling::bad_number,
        spelling::invisible_character,
        symbols::foreign_comment,
        symbols::foreign_quotes,
        brackets::unbalanced,
        rules::slip,
        habits::teleporter,
        habits::phrase,
        habits::spaced_name,
        missing::destination,
        statements::foreign_statement,
        statements::assignment,
        statements::misplaced_word,
        missing::heading,
        symbols::comma,
        missing::punctuation,
        symbols::foreign_operator,
        symbols::foreign_phrase,
        missing::value,
        missing::separator,
        missing::surplus,
    ];
    let mut made = guesses.iter().filter_map(|guess| tried(guess(&scene), &scene, start));
    match made.next() {
        None => missing::anything(&scene),
        Some(Ok(error)) => error,
        // Scripts rely on the code, so a fix that fails does not change it.
        Some(Err(error)) if error.is(Code::SyntaxUnclosed) => {
            error.with_help("close it after the last thing that belongs inside it, or take it out")
        }
        Some(Err(_)) => made
            .flatten()
            .find(|error| error.is(Code::SyntaxUnexpected))
            .unwrap_or_else(|| missing::anything(&scene)),
    }
}

/// The `guess`, as an `Err` if a line that its help quotes is no better than what was written.
fn tried(guess: Option<Diagnostic>, scene: &Scene, start: usize) -> Option<Result<Diagnostic, Diagnostic>> {
    let (fixes, error) = (scene.fixes.take(), guess?);
    let help = error.help().unwrap_or_default().to_owned();
    let shown = fixes.iter().filter(|fix| help.contains(&fix.quoted(scene.text)));
    Some(match shown.map(|fix| fix.effect(scene.text, start)).max() {
        None | Some(Effect::MendsTheLine) => Ok(error),
        Some(Effect::GetsFurther) => {
            Ok(error.with_help(format!("{help}; the line has another fault further on")))
        }
        Some(Effect::FailsAtOnce) => Err(error),
    })
}

fn unexpected(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::SyntaxUnexpected, message)
}

/// A guess that blames one `word`.
fn misplaced(
    scene: &Scene,
    word: Word,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Option<Diagnostic> {
    Some(unexpected(message).label(scene.span(word.range()), "cannot stand here").with_help(help))
}
