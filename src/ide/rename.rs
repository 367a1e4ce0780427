//! Renames a name everywhere, or says why that might change what a script does.
//!
//! The edits are tried first. The renamed files are indexed again, and every name must mean what it meant before.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use arcstr::ArcStr;
use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

use super::index::{Definition, Doubt, Index, Meaning};
use super::symbols::declared_by;
use super::{Document, Kind, Location};
use crate::host::Host;
use crate::library::LIBRARY;
use crate::report::Shown;
use crate::span::{SourceId, Span};
use crate::syntax::tree::Role;
use crate::syntax::{self, TokenKind};
use crate::words;

impl Document<'_> {
    /// The name at the byte `at`, or why it cannot be renamed.
    pub fn renamable(&self, at: usize, host: &mut dyn Host) -> Result<Range<usize>, String> {
        Ok(target(&Index::new(self, &[], host), at)?.0.range())
    }

    /// The places to write `new` at, here and in the files of the `workspace`, to rename the name at the byte `at`.
    pub fn rename(
        &self,
        at: usize,
        new: &str,
        workspace: &[PathBuf],
        host: &mut dyn Host,
    ) -> Result<Vec<Location>, String> {
        let index = Index::new(self, workspace, host);
        let (_, definition) = target(&index, at)?;
        if !syntax::tokens(new)
            .next()
            .is_some_and(|word| word.kind == TokenKind::Name && word.range == (0..new.len()))
        {
            return Err(format!(
                "`{}` cannot be a name: that is one word, which begins with a letter and is neither a keyword nor a die",
                words::excerpt(new)
            ));
        }
        let spans: Vec<Span> = index.occurrences(definition).collect();
        let normal: String = new.nfc().collect();
        let renaming = Renaming {
            index: &index,
            definition: &index.definitions[&definition],
            spans: &spans,
            new: &normal,
        };
        match renaming.doubt(definition.source).or_else(|| self.try_out(&renaming, workspace, host)) {
            Some(reason) => Err(format!("cannot rename `{}` to `{new}`: {reason}", renaming.definition.name)),
            None => Ok(spans.iter().map(|span| index.locate(*span)).collect()),
        }
    }

    /// What goes wrong when the edits are made.
    fn try_out(&self, renaming: &Renaming, workspace: &[PathBuf], host: &mut dyn Host) -> Option<String> {
        let Renaming { index: before, spans, new, .. } = *renaming;
        let mut texts = HashMap::default();
        for span in spans.iter().rev() {
            let source = before.sources.get(span.source);
            let text =
                texts.entry(host.identify(source.path.as_deref()?)).or_insert_with(|| source.text.clone());
            text.replace_range(span.range(), new);
        }
        let text = texts[&host.identify(self.path)].clone();
        let renamed = Document { text: &text, ..*self };
        let mut edited = Edited { texts, host };
        let after = Index::new(&renamed, workspace, &mut edited);

        let is_new = |message: &str| before.errors.iter().all(|error| error.message() != message);
        if after.errors.len() > before.errors.len() {
            let error = after.errors.iter().find(|error| is_new(error.message())).unwrap_or(&after.errors[0]);
            return Some(error.message().into());
        }
        if after.expected_errors != before.expected_errors {
            return Some("an `expect error` would no longer get its error".into());
        }
        let (old, new) = (bindings(before), bindings(&after));
        if old != new {
            let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
            let span = before.names.keys().nth(same).unwrap_or(&spans[0]);
            let (name, place) = (before.sources.slice(*span), before.locate(*span).describe());
            return Some(format!("`{name}` at {place} would mean something else"));
        }
        None
    }
}

/// The name at the byte `at`, and its definition.
fn target(index: &Index, at: usize) -> Result<(Span, Span), String> {
    match index.name_at(at) {
        Some((span, Meaning::Defined(definition))) => Ok((span, definition)),
        Some((span, _)) => {
            Err(format!("no declaration of `{}` can be found from here", index.sources.slice(span)))
        }
        None => Err("only a name that a script declares can be renamed".into()),
    }
}

/// The meaning of each name in order, with definitions by their number, since their places move.
fn bindings(index: &Index) -> Vec<Result<usize, bool>> {
    let spans: Vec<&Span> = index.names.keys().collect();
    let number = |meaning: &Meaning| match meaning {
        Meaning::Defined(definition) => Ok(spans.partition_point(|span| *span < definition)),
        other => Err(*other == Meaning::Unknown),
    };
    index.names.values().map(number).collect()
}

struct Renaming<'a> {
    index: &'a Index,
    definition: &'a Definition,
    spans: &'a [Span],
    new: &'a str,
}

impl Renaming<'_> {
    /// The first thing that may be affected without the index seeing it. The name is declared in `home`.
    fn doubt(&self, home: SourceId) -> Option<String> {
        let files = self.files_round(home);
        let mut doubts = self.index.doubts.iter().filter(|(span, _)| files.contains(&span.source));
        let (span, doubt) = doubts.find(|(span, doubt)| self.matters(*span, doubt))?;
        let place = self.index.locate(*span).describe();
        Some(match doubt {
            Doubt::Member(name) | Doubt::InQuestion(name) => {
                format!("`{name}` at {place} may be a game's, and only a run can tell which game that is")
            }
            Doubt::Text(_) => format!("the text at {place} may stand for it"),
            Doubt::Record(_) => format!("the record at {place} may be compared with the game's variables"),
            Doubt::Answer => format!("the answer at {place} may be compared with that of another game"),
            Doubt::Broken => format!("the statement at {place} has a syntax error"),
        })
    }

    fn matters(&self, span: Span, doubt: &Doubt) -> bool {
        let Definition { name: old, kind, game, .. } = self.definition;
        let is_either = |name: &str| name == old || name == self.new;
        let is_named_by = |text: &str| {
            // A move with arguments is written `take(2)`, and a strategy in any letter case.
            let named = text.split('(').next().unwrap_or_default().to_lowercase();
            matches!(kind, Kind::Field | Kind::Move | Kind::Strategy) && named == old.to_lowercase()
        };
        match doubt {
            Doubt::Member(name) => {
                let is_variable = matches!(kind, Kind::Parameter | Kind::Field);
                let hides_query = || is_variable && name == self.new && LIBRARY.topics().contains(&self.new);
                game.is_some() && name == old || hides_query()
            }
            Doubt::InQuestion(name) if self.is_in_rules() => is_either(name),
            Doubt::InQuestion(_) => {
                let mut definitions = self.index.definitions.values();
                self.spans.contains(&span) && definitions.any(|it| it.game.is_some() && is_either(&it.name))
            }
            Doubt::Text(text) => is_named_by(text),
            Doubt::Record(fields) => self.is_field_of(&|name| fields.contains(name)),
            Doubt::Answer => {
                let namesakes =
                    self.index.definitions.values().filter(|it| it.name == *old && it.kind == *kind);
                let others = namesakes.filter(|it| it.statement != self.definition.statement);
                others.filter_map(|it| it.game.as_ref()).any(|other| {
                    let has = |name: &ArcStr| declared_by(other).any(|(own, _)| own.text == *name);
                    let mut moves = game.iter().flat_map(|book| &book.moves);
                    self.is_field_of(&has) || *kind == Kind::Move && moves.all(|rule| has(&rule.name.text))
                })
            }
            Doubt::Broken => {
                let text: String = self.index.sources.slice(span).nfc().collect();
                let mut words = syntax::tokens(&text).map(|word| &text[word.range]);
                words.any(|word| is_either(word) || is_named_by(word.trim_matches('"')))
            }
        }
    }

    /// Whether it is a variable of a game whose positions could equal a record that `has` these fields.
    fn is_field_of(&self, has: &dyn Fn(&ArcStr) -> bool) -> bool {
        let Definition { name, kind, game, .. } = self.definition;
        let variables = game.iter().flat_map(|book| &book.variables);
        let mut stored = variables.filter(|rule| rule.role != Role::Param && !rule.is_tally);
        *kind == Kind::Field && has(name) && stored.all(|rule| has(&rule.name.text))
    }

    /// Whether a game declares it, at its top level or further in.
    fn is_in_rules(&self) -> bool {
        self.index
            .definitions
            .values()
            .any(|it| it.game.is_some() && it.statement == self.definition.statement)
            && !self.definition.is_global
    }

    /// The files that use `home`, however indirectly, and all that those use. A game can be handed to any of them.
    fn files_round(&self, home: SourceId) -> HashSet<SourceId> {
        let mut files = HashSet::from_iter([home]);
        for upwards in [true, false] {
            let uses = self.index.uses.iter().map(|(path, used)| (path.source, *used));
            let steps = uses.map(|(user, used)| if upwards { (used, user) } else { (user, used) });
            while steps.clone().filter(|(from, to)| files.contains(from) && files.insert(*to)).count() > 0 {}
        }
        files
    }
}

/// Gives the edited texts in place of their files.
struct Edited<'a> {
    texts: HashMap<PathBuf, String>,
    host: &'a mut dyn Host,
}

impl Host for Edited<'_> {
    fn show(&mut self, shown: &Shown) -> io::Result<()> {
        self.host.show(shown)
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        match self.texts.get(&self.host.identify(path)) {
            Some(text) => Ok(text.clone().into()),
            None => self.host.read(path),
        }
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        self.host.identify(path)
    }
}
