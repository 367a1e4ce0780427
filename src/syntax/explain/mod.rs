//! Says what is wrong with a text that does not parse, and how to put it right.
//!
//! Pest gives only a place and the rules that it tried there. An `ErrorSite` adds the tokens round that place.
//! Guesses at what the writer meant are then tried, from the most specific to the most general. A guess is
//! skipped if its corrected line fails at the same place.

mod brackets;
mod dice;
mod fix;
mod idioms;
mod missing;
mod moves;
mod rules;
mod site;
mod spelling;
mod statements;
mod structure;
mod symbols;

pub(super) use statements::bare_expression;
pub(super) use structure::{chained, nested_test, positional_after_named, repeated, stray_within, too_deep};

use super::grammar::Rule;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;
use fix::FixEffect;
use site::{ErrorSite, Lexeme};

/// Explains why the grammar failed at the byte `at`, in the top-level statement that begins at the byte `start`.
pub(super) fn mismatch(source: &Source, start: usize, at: usize, expected: &[Rule]) -> Diagnostic {
    let site = ErrorSite::new(source, start, at, expected);
    let guesses = [
        spelling::bad_text,
        dice::mistake,
        spelling::bad_number,
        spelling::invisible_character,
        symbols::foreign_comment,
        symbols::foreign_quotes,
        brackets::unbalanced,
        rules::mistake,
        idioms::teleporter,
        idioms::phrase,
        idioms::spaced_name,
        missing::destination,
        statements::foreign_statement,
        statements::assignment,
        statements::misplaced_word,
        missing::name_or_text,
        symbols::comma,
        missing::punctuation,
        symbols::foreign_operator,
        symbols::foreign_phrase,
        missing::value,
        missing::separator,
        missing::extra_word,
    ];
    let mut made = guesses.iter().filter_map(|guess| verified(guess(&site), &site, start));
    match made.next() {
        None => missing::fallback(&site),
        Some(Ok(error)) => error,
        // Scripts rely on the code, so it stays the same even if the fix does not work.
        Some(Err(error)) if error.is(Code::SyntaxUnclosed) => {
            error.with_help("close it after the last thing that belongs inside it, or take it out")
        }
        Some(Err(_)) => made
            .flatten()
            .find(|error| error.is(Code::SyntaxUnexpected))
            .unwrap_or_else(|| missing::fallback(&site)),
    }
}

/// Parses the corrected lines that the help of `guess` quotes. Gives the guess as an `Err` if one fails as early
/// as the original did.
fn verified(
    guess: Option<Diagnostic>,
    site: &ErrorSite,
    start: usize,
) -> Option<Result<Diagnostic, Diagnostic>> {
    let (fixes, error) = (site.fixes.take(), guess?);
    let help = error.help().unwrap_or_default().to_owned();
    let shown = fixes.iter().filter(|fix| help.contains(&fix.quoted(site.text)));
    Some(match shown.clone().map(|fix| fix.effect(site.text, start)).max() {
        None | Some(FixEffect::MendsTheLine) => {
            // What follows "as in" only shows the form, with a made-up value.
            let meant = shown.filter(|fix| !help.contains(&format!("as in {}", fix.quoted(site.text))));
            Ok(meant.fold(error, |error, fix| error.with_fix(site.span(fix.place.clone()), fix.in_full())))
        }
        Some(FixEffect::GetsFurther) => {
            Ok(error.with_help(format!("{help}; the line has another fault further on")))
        }
        Some(FixEffect::FailsAtOnce) => Err(error),
    })
}

fn unexpected(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::SyntaxUnexpected, message)
}

/// A guess that blames one `word`.
fn misplaced(
    site: &ErrorSite,
    word: Lexeme,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Option<Diagnostic> {
    Some(unexpected(message).label(site.span(word.range()), "cannot stand here").with_help(help))
}
