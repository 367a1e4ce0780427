//! Reads the shorthand for the actions of a shell game, by `grammar/shorthand.pest`.

use std::ops::Range;

use pest::Parser;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/shorthand.pest"]
struct ShorthandGrammar;

/// How much text pest is given at once, since it keeps all its matches until it is done.
const WINDOW_BYTES: usize = 2048;

/// One action. A shell may be any digit; the engine checks that it is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shorthand {
    Swap(u8, u8),
    Ball(u8),
    Empty(u8),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ShorthandError {
    /// Bytes of the text.
    pub range: Range<usize>,
    pub message: String,
    pub label: String,
    pub help: String,
}

/// Calls `each` with every action up to the first error, and with the bytes that spell it.
pub(crate) fn parse(text: &str, mut each: impl FnMut(Shorthand, Range<usize>)) -> Result<(), ShorthandError> {
    let mut done = 0;
    let mut window = WINDOW_BYTES;
    loop {
        let (start, end) = (done, text.ceil_char_boundary(done + window));
        let mut action_start = start;
        for token in ShorthandGrammar::parse(Rule::actions, &text[start..end])
            .into_iter()
            .flat_map(|pairs| pairs.tokens())
        {
            match token {
                pest::Token::Start { pos, .. } => action_start = start + pos.pos(),
                pest::Token::End { pos, .. } => {
                    done = start + pos.pos();
                    each(
                        action(text.as_bytes()[action_start], text.as_bytes()[done - 1]),
                        action_start..done,
                    );
                }
            }
        }
        if end == text.len() {
            return leftover(text, done).map_or(Ok(()), Err);
        }
        // An action may be padded with more spaces than a window holds.
        window = if done == start { window * 2 } else { WINDOW_BYTES };
    }
}

fn action(first: u8, last: u8) -> Shorthand {
    let shell = first - b'0';
    match last.to_ascii_lowercase() {
        b'b' => Shorthand::Ball(shell),
        b'n' => Shorthand::Empty(shell),
        other => Shorthand::Swap(shell, other - b'0'),
    }
}

/// The first character from the byte `from` on that is not ignored, and its place.
fn next_character(text: &str, from: usize) -> Option<(char, Range<usize>)> {
    let at = from + ShorthandGrammar::parse(Rule::gap, &text[from..]).map_or(0, |gap| gap.as_str().len());
    text[at..].chars().next().map(|character| (character, at..at + character.len_utf8()))
}

/// What is wrong with the text after the last whole action, if anything is there.
fn leftover(text: &str, from: usize) -> Option<ShorthandError> {
    let (first, first_place) = next_character(text, from)?;
    let (shell, other) = match first {
        '2' => ('2', '1'),
        '0'..='9' => (first, '2'),
        _ => ('1', '2'),
    };
    let help = format!(
        "write `{shell}{other}` for a swap, `{shell}b` if the ball is under shell {shell}, or `{shell}n` if it is not"
    );
    let (range, message, label) = match (first, next_character(text, first_place.end)) {
        ('0'..='9', None) => {
            (first_place, "the last action is cut short".into(), "a second shell, `b` or `n` must follow")
        }
        ('0'..='9', Some((second, place))) => {
            let message = format!("`{first}{}` is not an action", second.escape_debug());
            (place, message, "expected a second shell, `b` or `n`")
        }
        ('b' | 'B' | 'n' | 'N', _) => (
            first_place,
            format!("`{first}` does not say which shell is lifted"),
            "the shell's number goes before this",
        ),
        _ => {
            let message = format!("an action cannot begin with `{}`", first.escape_debug());
            (first_place, message, "expected the number of a shell")
        }
    };
    Some(ShorthandError { range, message, label: label.into(), help })
}
