//! The errors of a document, with their fixes.

use std::ops::Range;
use std::sync::Arc;

use super::recover::{Recovered, tokens_in};
use super::{Document, Location};
use crate::diagnostic::{Code, Diagnostic, Label};
use crate::eval::Script;
use crate::host::Host;
use crate::source::{Source, line_at};
use crate::span::SourceId;
use crate::syntax;
use crate::words;

pub(crate) struct Problem {
    /// For an error in another file, the `use` or the call that leads there.
    pub range: Range<usize>,
    /// If not, it only says that the check ran into its limits here.
    pub is_error: bool,
    pub code: &'static str,
    pub message: String,
    pub help: Option<String>,
    /// The other places that have a part in it, each with a few words.
    pub related: Vec<(Location, String)>,
    pub fixes: Vec<Fix>,
}

pub(crate) struct Fix {
    pub title: String,
    pub range: Range<usize>,
    pub replacement: String,
}

impl Document<'_> {
    /// The syntax errors, and what `croupier check` finds in the whole statements, in the order of the text.
    pub fn problems(&self, host: &mut dyn Host) -> Vec<Problem> {
        let mut session = self.session.clone();
        let source = session.add_source(self.path, self.text.into());
        if let (_, Some(error)) = syntax::decode(&source.name, self.text.into(), SourceId::default()) {
            return vec![Problem { range: 0..0, related: vec![], ..problem(error, &source) }];
        }
        let Recovered { tree, broken, .. } = Recovered::statements(&source, session.budget());
        let script = Script { source: source.clone(), statements: tree.statements };
        let mut checked = session.check_to_the_end(&script, host);

        let mut broken_words = broken.iter().flat_map(|gap| tokens_in(self.text, gap.clone()));
        let names_are_missing = broken_words.any(|token| &self.text[token.range] == "use");
        let mut stops = 0;
        checked.retain(|error| {
            stops += usize::from(is_stop(error));
            !(is_stop(error) && stops > 1 || names_are_missing && error.is(Code::UnknownName))
        });
        let checked = checked.into_iter().map(|error| problem(error, &source));
        let checked = checked.filter(|problem| !broken.iter().any(|gap| gap.contains(&problem.range.start)));
        let mut problems: Vec<_> =
            tree.errors.into_iter().map(|error| problem(error, &source)).chain(checked).collect();
        problems.sort_by_key(|problem| problem.range.start);
        problems
    }
}

fn is_stop(error: &Diagnostic) -> bool {
    error.ends_the_run() || error.is(Code::LimitMemory)
}

fn problem(error: Diagnostic, source: &Arc<Source>) -> Problem {
    let is_error = !is_stop(&error);
    let details = *error.0;
    let mut labels: Vec<&Label> = details.labels.iter().chain(&details.trail).collect();
    let own = labels.iter().position(|label| label.span.source == source.id);
    let range = own.map_or(0..0, |own| labels.remove(own).span.range());
    let locate = |label: &Label| {
        let source = details.sources.iter().chain([source]).find(|source| source.id == label.span.source)?;
        Some((Location { source: source.clone(), range: label.span.range() }, label.text.clone()))
    };
    let related: Vec<_> = labels.into_iter().filter_map(locate).collect();
    let (message, help) = match related.first() {
        _ if !is_error => (
            "this is too much work for the editor, which may miss errors from here on".into(),
            Some("`croupier check` finds them".into()),
        ),
        Some((place, _)) if own != Some(0) => {
            (format!("{}: {}", place.describe(), details.message), details.help)
        }
        _ => (details.message, details.help),
    };
    let fixes = details.fixes.into_iter().filter(|fix| fix.span.source == source.id);
    let fixes = fixes.map(|fix| Fix {
        title: title(&source.text, fix.span.range(), &fix.replacement),
        range: fix.span.range(),
        replacement: fix.replacement,
    });
    Problem { range, is_error, code: details.code.name(), message, help, related, fixes: fixes.collect() }
}

fn title(text: &str, range: Range<usize>, replacement: &str) -> String {
    let [old, new] = [&text[range.clone()], replacement].map(|text| words::excerpt(text.trim()));
    match (old.is_empty(), new.is_empty()) {
        (true, true) if range.end > line_at(text, range.start).end => "Join the lines".into(),
        (true, true) => "Remove the space".into(),
        (true, false) => format!("Insert `{new}`"),
        (false, true) => format!("Remove `{old}`"),
        (false, false) => format!("Change `{old}` to `{new}`"),
    }
}

impl Location {
    /// For a message: `boards.game:12`.
    pub(super) fn describe(&self) -> String {
        let file = self.source.path.as_ref().and_then(|path| path.file_name()).unwrap_or_default();
        format!("{}:{}", file.display(), self.source.text[..self.range.start].matches('\n').count() + 1)
    }
}
