//! Runs `grammar/game.pest` on one statement, and lists what it matched.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::split::{Segment, SegmentEnd, Splitter};
use crate::budget::{Budget, Stop};
use crate::platform;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/game.pest"]
struct ScriptGrammar;

/// Room for the deepest legal script in a build without optimisation.
pub(super) const STACK_BYTES: usize = 6 << 20;

/// What pest holds for one match, in a vector that doubles.
const BYTES_PER_MATCH: usize = 80;

/// Pest needs less than a tenth of a second for a statement of this length.
const LONG_STATEMENT_BYTES: usize = 128 << 10;

/// How often the budget is checked while pest reads a longer one.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// One match of a rule of the grammar. Its children are the nodes after it that start before it ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SyntaxNode {
    pub rule: Rule,
    pub start: u32,
    pub end: u32,
}

pub(super) enum GrammarError {
    /// The furthest place that the grammar reached, and the rules that it tried there.
    Mismatch {
        at: usize,
        expected: Vec<Rule>,
    },
    OutOfStack {
        at: usize,
    },
}

type Matched = Result<Vec<SyntaxNode>, GrammarError>;

/// Whether `rule` matches all of `text`.
pub(super) fn matches(rule: Rule, text: &str) -> bool {
    ScriptGrammar::parse(rule, text).is_ok_and(|pairs| pairs.as_str().len() == text.len())
}

/// The nodes of a `segment` of `text`, in the order of the source.
///
/// Pest cannot look at a budget. So its memory is reserved beforehand, and a long statement is parsed on a
/// thread that is left to finish alone if the budget runs out.
pub(super) fn run(text: &str, segment: &Segment, budget: &Budget) -> Result<Matched, Stop> {
    let (statement, offset) = (&text[segment.range.clone()], segment.range.start);
    let queue_bytes = segment.matches.next_power_of_two().saturating_mul(BYTES_PER_MATCH);
    budget
        .reserve(queue_bytes.saturating_add(segment.matches * size_of::<SyntaxNode>() + statement.len()))?;
    if statement.len() > LONG_STATEMENT_BYTES {
        let (copy, (sender, receiver)) = (statement.to_owned(), mpsc::channel());
        if platform::spawn_detached(STACK_BYTES, move || drop(sender.send(nodes_of(&copy, offset)))) {
            loop {
                budget.check()?;
                match receiver.recv_timeout(POLL_INTERVAL) {
                    Ok(matched) => return Ok(matched),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
        }
    }
    Ok(nodes_of(statement, offset))
}

/// `statement` begins at the byte `offset` of its source.
fn nodes_of(statement: &str, offset: usize) -> Matched {
    let pairs = ScriptGrammar::parse(Rule::script, statement).map_err(|error| {
        let (InputLocation::Pos(place) | InputLocation::Span((place, _))) = error.location;
        let at = offset + place;
        match error.variant {
            ErrorVariant::ParsingError { positives, .. } => {
                GrammarError::Mismatch { at, expected: positives }
            }
            ErrorVariant::CustomError { .. } => GrammarError::OutOfStack { at },
        }
    })?;
    let mut nodes = Vec::with_capacity(pairs.clone().tokens().len() / 2);
    nodes.extend(pairs.flatten().filter(|pair| !is_punctuation(pair.as_rule())).map(|pair| {
        let span = pair.as_span();
        SyntaxNode {
            rule: pair.as_rule(),
            start: (offset + span.start()) as u32,
            end: (offset + span.end()) as u32,
        }
    }));
    Ok(nodes)
}

/// These have rules only so that an error can say which of them is missing.
fn is_punctuation(rule: Rule) -> bool {
    use Rule::{EOI, colon, else_word, equals, in_word, parameters_end, then_word, to_word};
    matches!(rule, EOI | equals | colon | parameters_end | in_word | then_word | else_word | to_word)
}

/// Where the grammar first fails in `text`, if it does. Nothing is built or explained.
pub(super) fn first_mismatch(text: &str) -> Option<usize> {
    let budget = Budget::default();
    let mut splitter = Splitter::new(text, 0, &budget);
    loop {
        let segment = splitter.next_statement().ok()??;
        if matches!(segment.end, SegmentEnd::TooDeep(_)) {
            return None;
        }
        match run(text, &segment, &budget).ok()? {
            Ok(_) => {}
            Err(GrammarError::Mismatch { at, .. }) => return Some(at),
            Err(GrammarError::OutOfStack { .. }) => return None,
        }
    }
}
