//! Reads entries at a terminal that cannot move its cursor.
//!
//! rustyline's own reader for those does not see Ctrl-C, and writes its prompt among the results.

use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver};
use std::{env, thread};

use rustyline::error::ReadlineError;

use super::entries;
use crate::cli::watchdog::{INTERRUPTED, POLL_INTERVAL};

/// The values of `TERM` under which rustyline does not edit.
const NAMES: [&str; 3] = ["dumb", "cons25", "emacs"];

pub(super) struct DumbTerminal {
    /// The line that a thread is waiting for. A read cannot be cancelled, so it outlasts Ctrl-C.
    awaited: Option<Receiver<io::Result<String>>>,
}

impl DumbTerminal {
    /// `None` unless `TERM` names such a terminal.
    pub fn detect() -> Option<Self> {
        let term = env::var("TERM").ok()?;
        NAMES.iter().any(|name| name.eq_ignore_ascii_case(&term)).then_some(Self { awaited: None })
    }

    /// Reads one entry, of as many lines as it takes. A lost prompt harms nothing.
    pub fn read_entry(&mut self, prompt: &str) -> rustyline::Result<String> {
        INTERRUPTED.store(false, Ordering::Relaxed);
        let _ = write!(io::stderr(), "{prompt}");
        let mut entry = String::new();
        loop {
            // Ends the line of the prompt, or the one on which the terminal has echoed `^C`.
            let line = self.read_line().inspect_err(|_| drop(writeln!(io::stderr())))?;
            for character in line.trim_end_matches(['\r', '\n']).chars() {
                match character {
                    // Backspace, where the terminal erases with another key.
                    '\x08' => _ = entry.pop(),
                    _ => entry.push(character),
                }
            }
            if !entries::goes_on(&entry) {
                return Ok(entry);
            }
            entry.push('\n');
        }
    }

    fn read_line(&mut self) -> rustyline::Result<String> {
        let awaited = self.awaited.take().map_or_else(await_line, Ok)?;
        loop {
            let received = awaited.recv_timeout(POLL_INTERVAL).ok();
            if INTERRUPTED.load(Ordering::Relaxed) {
                // A line that came in the meantime was typed after Ctrl-C, and starts the next entry.
                self.awaited = Some(received.map_or(awaited, |line| {
                    let (sender, receiver) = mpsc::channel();
                    let _ = sender.send(line);
                    receiver
                }));
                return Err(ReadlineError::Interrupted);
            }
            if let Some(line) = received.transpose()? {
                return if line.is_empty() { Err(ReadlineError::Eof) } else { Ok(line) };
            }
        }
    }
}

fn await_line() -> io::Result<Receiver<io::Result<String>>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut line = String::new();
        let _ = sender.send(io::stdin().read_line(&mut line).map(|_| line));
    })?;
    Ok(receiver)
}
