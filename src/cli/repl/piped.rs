//! The REPL on a pipe or a file, where input is read as a script is but goes on after an error.
//!
//! An entry runs when the next one starts, since until then a line like `.mean` may still continue it.

use std::collections::HashMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::RecvTimeoutError;

use super::entries::{LineKind, Lines};
use super::input;
use super::state::{AfterEntry, Repl};
use crate::cli::watchdog::INTERRUPTED;
use crate::cli::{Status, files};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;
use crate::span::SourceId;
use crate::words;
use crate::{limits, syntax};

/// What diagnostics call the input.
const NAME: &str = "<stdin>";

/// Input that could not be decoded. No session has this many sources, so the id is free.
const INPUT: SourceId = SourceId(u32::MAX - 1);

/// Runs standard input. `status` is how the run has gone so far.
pub(super) fn read(repl: &mut Repl, status: Status) -> Status {
    let mut pipe = Pipe {
        repl,
        status,
        lines_read: 0,
        lines: Lines::default(),
        pending: None,
        faults: vec![],
        starts: HashMap::new(),
    };
    if pipe.read_all().is_continue() {
        let _ = pipe.run_pending();
    }
    pipe.status
}

struct Pipe<'a, 'b> {
    repl: &'a mut Repl<'b>,
    status: Status,
    lines_read: usize,
    lines: Lines,
    /// The entry that has not run yet, with the number of lines before it.
    pending: Option<(usize, String)>,
    /// What could not be decoded in that entry.
    faults: Vec<Diagnostic>,
    /// How many lines come before each entry that ran, by the name of its source.
    starts: HashMap<String, usize>,
}

impl Pipe<'_, '_> {
    fn read_all(&mut self) -> ControlFlow<()> {
        let mut bytes_read = 0;
        loop {
            let received = input::next_chunk();
            if INTERRUPTED.load(Ordering::Relaxed) {
                return Break(());
            }
            let bytes = match received {
                Ok(Ok(bytes)) => bytes,
                Ok(Err(error)) => {
                    self.repl.report(&[files::unreadable_input(&error)]);
                    self.status = Status::Usage;
                    return Break(());
                }
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Continue(()),
            };
            bytes_read += bytes.len();
            if bytes_read > limits::SOURCE_BYTES {
                let limit = words::bytes(limits::SOURCE_BYTES);
                let error = Diagnostic::new(Code::LimitSource, format!("the input is longer than {limit}"))
                    .with_help("put parts of it in files, and `use` them");
                self.fail(vec![error])?;
                return Break(());
            }
            self.take(bytes)?;
        }
    }

    fn take(&mut self, bytes: Vec<u8>) -> ControlFlow<()> {
        // An error in decoding names its line, so empty lines stand in for those that came before.
        let padding = if str::from_utf8(&bytes).is_ok() { 0 } else { self.lines_read };
        let (text, mut fault) = syntax::decode(NAME, [vec![b'\n'; padding], bytes].concat(), INPUT);
        if let Some(fault) = &mut fault {
            fault.0.sources.push(Arc::new(Source::new(INPUT, NAME, &text)));
        }
        let mut end = padding;
        for line in text[padding..].split_inclusive('\n') {
            let role = self.lines.next(line);
            if matches!(role, LineKind::Starts | LineKind::Command) {
                self.run_pending()?;
            }
            self.pending.get_or_insert((self.lines_read, String::new())).1.push_str(line);
            self.lines_read += 1;
            end += line.len();
            let is_here =
                |fault: &mut Diagnostic| fault.0.labels.iter().all(|label| label.span.range().start < end);
            self.faults.extend(fault.take_if(is_here));
            if role == LineKind::Command {
                self.run_pending()?;
            }
        }
        self.faults.extend(fault);
        Continue(())
    }

    fn run_pending(&mut self) -> ControlFlow<()> {
        let pending = self.pending.take();
        if let Some(fault) = std::mem::take(&mut self.faults).into_iter().next() {
            return self.fail(vec![fault]);
        }
        let Some((start, entry)) = pending else { return Continue(()) };
        let name = format!("<entry {}>", self.starts.len() + 1);
        let outcome = self.repl.enter(&name, &entry);
        self.starts.insert(name, start);
        self.lines_read += input::take_lines_of_games();
        match outcome.and_then(|flow| self.repl.flush().map(|()| flow)) {
            Ok(AfterEntry::Continue) => Continue(()),
            Ok(AfterEntry::Quit) => Break(()),
            Err(errors) => self.fail(errors),
        }
    }

    fn fail(&mut self, mut errors: Vec<Diagnostic>) -> ControlFlow<()> {
        // Only the entries concerned are quoted: all the input for each error would take quadratic time.
        for source in errors.iter_mut().flat_map(|error| &mut error.0.sources) {
            if let Some(&lines_before) = self.starts.get(&source.name).filter(|_| source.path.is_none()) {
                *source = Arc::new(Source { lines_before, ..Source::new(source.id, NAME, &source.text) });
            }
        }
        self.status = self.status.max(self.repl.report(&errors));
        let is_over = errors.iter().any(|error| error.is(Code::Interrupted) || error.is(Code::IoOutput));
        if is_over { Break(()) } else { Continue(()) }
    }
}
