//! `use`: brings in the names of another file.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::context::Script;
use super::evaluator::Evaluator;
use super::scope::{Binding, Scope};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits::{self, with_stack};
use crate::resolve::Symbol;
use crate::syntax::Dialect;
use crate::syntax::tree::Quoted;
use crate::words;

impl Evaluator<'_> {
    pub(super) fn begin_file(&mut self, script: &Script) {
        self.files.open.extend(script.source.path.as_ref().map(|path| self.host.identify(path)));
    }

    pub(super) fn use_file(&mut self, written: &Quoted) -> Result<()> {
        let path = self.beside(written)?;
        let identity = self.host.identify(&path);
        if !self.files.done.contains_key(&identity) {
            self.may_open(&identity, written)?;
            let bytes = self
                .host
                .read(&path)
                .map_err(|error| self.unreadable(&path, "game", &error).label(written.span, "this file"))?;
            let names = with_stack(|| self.names_of_file(&path, bytes, &identity));
            let names = names
                .map_err(|error| error.or_at(written.span).via(written.span, "in the file used here"))?;
            self.files.done.insert(identity.clone(), names);
        }
        for symbol in self.files.done[&identity].iter() {
            self.scope.bind(symbol.name.clone(), symbol.binding.clone(), symbol.declared);
        }
        Ok(())
    }

    /// The path that a text means, from the folder of the file that holds it.
    pub(super) fn beside(&self, written: &Quoted) -> Result<PathBuf> {
        if written.text.contains(char::is_control) {
            return Err(Diagnostic::new(Code::IoRead, "a path cannot hold a control character")
                .label(written.span, "in this path")
                .with_help(
                    "separate folders with `/`, since `\\n` and `\\t` stand for a line end and a tab",
                ));
        }
        Ok(self.context.sources.get(written.span.source).beside(&written.text))
    }

    fn may_open(&self, identity: &Path, written: &Quoted) -> Result<()> {
        if self.files.open.iter().any(|open| open == identity) {
            return Err(Diagnostic::new(
                Code::IoCycle,
                format!("`{}` comes to use itself", words::excerpt(&written.text)),
            )
            .label(written.span, "this closes the circle")
            .with_help("move what the files share into one that uses none of them"));
        }
        if self.files.open.len() > limits::NESTING {
            return Err(Diagnostic::new(
                Code::LimitNesting,
                "files cannot use each other more than 100 levels deep",
            )
            .label(written.span, "this would be level 101")
            .with_help("use the files side by side from one script"));
        }
        Ok(())
    }

    /// Runs the definitions of a used file, which see none of the names of its user.
    fn names_of_file(
        &mut self,
        path: &Path,
        bytes: Vec<u8>,
        identity: &Path,
    ) -> Result<Rc<[Symbol<Binding>]>> {
        let parsed = self.context.parse(&path.to_string_lossy(), Some(path), bytes, Dialect::File);
        let script = parsed.map_err(Diagnostic::first)?;
        let user = std::mem::take(self.scope);
        let outer = self.scope.enter(false);
        self.files.open.push(identity.into());
        self.files.depth += 1;
        let mut naming = script.statements.iter().filter(|statement| statement.kind.is_definition());
        let outcome = naming.try_for_each(|statement| self.statement(statement));
        self.files.open.pop();
        self.files.depth -= 1;
        let mut own: Scope = std::mem::replace(self.scope, user);
        outcome.map(|()| own.leave(outer).collect())
    }

    /// The error for a file that cannot be read. Files of its kind usually end in `extension`.
    pub(super) fn unreadable(&mut self, path: &Path, extension: &str, error: &io::Error) -> Diagnostic {
        let shown = path.display();
        if error.kind() != io::ErrorKind::NotFound {
            return Diagnostic::new(Code::IoRead, format!("cannot read `{shown}`: {}", words::cause(error)))
                .with_help("check that it is a file, and that you may read it");
        }
        // Windows hides extensions and ignores letter case.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let guesses = [format!("{name}.{extension}"), name.to_lowercase()];
        let help = match guesses.iter().find(|guess| self.host.read(&path.with_file_name(guess)).is_ok()) {
            Some(guess) => format!("did you mean `{guess}`?"),
            None if self.files.may_have_saved(path) => {
                "`read` starts from the folder of this script, and `save` from that of `--out`, which under `croupier test` is a temporary one".into()
            }
            None => "write its whole name, as a path from the folder of this script".into(),
        };
        Diagnostic::new(Code::IoRead, format!("there is no file `{shown}`")).with_help(help)
    }
}
