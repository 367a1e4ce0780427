//! Reads entries at a terminal that cannot move its cursor.
//!
//! rustyline's own reader for those does not see Ctrl-C, and writes its prompt among the results.

use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::{env, thread};

use rustyline::error::ReadlineError;

use crate::cli::watchdog::{INTERRUPTED, POLL_INTERVAL};

/// The values of `TERM` under which rustyline does not edit.
const NAMES: [&str; 3] = ["dumb", "cons25", "emacs"];

/// The line that a thread is waiting for. A read cannot be cancelled, so it outlasts Ctrl-C.
static AWAITED: Mutex<Option<Receiver<io::Result<String>>>> = Mutex::new(None);

/// Whether `TERM` names such a terminal.
pub(in crate::cli) fn is_dumb() -> bool {
    env::var("TERM").is_ok_and(|term| NAMES.iter().any(|name| name.eq_ignore_ascii_case(&term)))
}

/// Reads one entry, of another line as long as it `goes_on`. A lost prompt harms nothing.
pub(in crate::cli) fn read_entry(prompt: &str, goes_on: fn(&str) -> bool) -> rustyline::Result<String> {
    INTERRUPTED.store(false, Ordering::Relaxed);
    let _ = write!(io::stderr(), "{prompt}");
    let mut entry = String::new();
    loop {
        // Ends the line of the prompt, or the one on which the terminal has echoed `^C`.
        let line = read_line().inspect_err(|_| drop(writeln!(io::stderr())))?;
        for character in line.trim_end_matches(['\r', '\n']).chars() {
            match character {
                // Backspace, where the terminal erases with another key.
                '\x08' => _ = entry.pop(),
                _ => entry.push(character),
            }
        }
        if !goes_on(&entry) {
            return Ok(entry);
        }
        entry.push('\n');
    }
}

fn read_line() -> rustyline::Result<String> {
    let kept = &mut *AWAITED.lock().unwrap_or_else(PoisonError::into_inner);
    let awaited = kept.take().map_or_else(await_line, Ok)?;
    loop {
        let received = awaited.recv_timeout(POLL_INTERVAL).ok();
        if INTERRUPTED.load(Ordering::Relaxed) {
            // A line that came in the meantime was typed after Ctrl-C, and starts the next entry.
            *kept = Some(received.map_or(awaited, |line| {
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

fn await_line() -> io::Result<Receiver<io::Result<String>>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut line = String::new();
        let _ = sender.send(io::stdin().read_line(&mut line).map(|_| line));
    })?;
    Ok(receiver)
}
