//! `croupier run`: scripts in one session, up to the first error.

use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::arguments::Scripts;
use super::console::Console;
use super::files::{self, Input};
use super::{Options, Status, Terminal, replace, temporary, watchdog};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::Script;
use crate::report::html::Report;
use crate::session::Session;

pub(super) fn run(options: &Options, arguments: &Scripts) -> Status {
    let mut terminal = options.terminal();
    // The process ends next, which frees millions of values faster than dropping them does.
    let mut session = ManuallyDrop::new(options.session());
    let mut scripts = ManuallyDrop::new(Vec::new());
    let mut console = options.console(&mut session);
    if arguments.html.is_some() {
        console.report = Some(Report::default());
        session.show_pictures();
    }

    // Everything is parsed before anything runs, so that a slip in `-e` does not wait for a long script.
    let files = arguments.files.iter().map(|path| Input::read(path));
    let mut outcome = Ok(());
    for input in files.chain(arguments.code.iter().map(|code| Ok(Input::code(code)))) {
        match input.map(|input| input.parse(&mut session)) {
            Ok(Ok(script)) => scripts.push(script),
            Ok(Err(errors)) => {
                outcome = Err(Diagnostic::first(errors));
                break;
            }
            Err(unreadable) => return terminal.fail(&unreadable).max(Status::Usage),
        }
    }
    let error = outcome.and_then(|()| execute(&scripts, &mut session, &mut console)).err();
    let mut status = error.as_ref().map_or(Status::Success, |error| terminal.fail(error));
    if let Some((path, report)) = arguments.html.as_ref().zip(console.report)
        && !error.as_ref().is_some_and(|error| error.is(Code::Interrupted))
    {
        watchdog::disarm();
        let page = report.page(&Vec::from_iter(scripts.iter().map(Script::outline)), error.as_ref());
        status = status.max(write_page(path, &page, terminal));
    }
    if arguments.watch {
        // Here the process stays, and should wait without holding its memory.
        let _ = terminal.flush();
        drop((ManuallyDrop::into_inner(session), ManuallyDrop::into_inner(scripts)));
    }
    status
}

fn execute(scripts: &[Script], session: &mut Session, console: &mut Console) -> Result<(), Diagnostic> {
    let (last_to_save, has_page) = (scripts.iter().rposition(Script::may_save), console.report.is_some());
    let saves_ahead = Arc::new(AtomicBool::new(last_to_save.is_some()));
    let flag = saves_ahead.clone();
    console.saves_ahead = Arc::new(move || has_page || flag.load(Ordering::Relaxed));
    scripts.iter().enumerate().try_for_each(|(index, script)| {
        let all_saved = || saves_ahead.store(Some(index) < last_to_save, Ordering::Relaxed);
        session.execute_with_saves(script, console, all_saved)
    })
}

/// It is written even where the time or the memory of the run is spent.
fn write_page(path: &Path, page: &str, mut terminal: Terminal) -> Status {
    let written = temporary::create_dir_all(files::folder_of(path));
    match written.and_then(|()| replace::replace(path, page.as_bytes(), &Budget::default())) {
        Ok(()) => Status::Success,
        Err(error) => terminal.fail_to_write(path, "--html", &error),
    }
}
