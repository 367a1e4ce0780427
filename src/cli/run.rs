//! `croupier run`: scripts in one session, up to the first error.

use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::arguments::Scripts;
use super::files::Input;
use super::{Options, Status};
use crate::eval::Script;

pub(super) fn run(options: &Options, arguments: &Scripts) -> Status {
    let mut terminal = options.terminal();
    // The process ends next, which frees millions of values faster than dropping them does.
    let mut session = ManuallyDrop::new(options.session());
    let mut scripts = ManuallyDrop::new(Vec::new());

    // Everything is parsed before anything runs, so that a slip in `-e` does not wait for a long script.
    let files = arguments.files.iter().map(|path| Input::read(path));
    for input in files.chain(arguments.code.iter().map(|code| Ok(Input::code(code)))) {
        match input.map(|input| input.parse(&mut session)) {
            Ok(Ok(script)) => scripts.push(script),
            Ok(Err(errors)) => return terminal.fail(&errors[0]),
            Err(unreadable) => return terminal.fail(&unreadable).max(Status::Usage),
        }
    }
    let mut console = options.console(&mut session);
    let last_to_save = scripts.iter().rposition(Script::may_save);
    let saves_ahead = Arc::new(AtomicBool::new(last_to_save.is_some()));
    let flag = saves_ahead.clone();
    console.saves_ahead = Arc::new(move || flag.load(Ordering::Relaxed));
    let outcome = scripts.iter().enumerate().try_for_each(|(index, script)| {
        let all_saved = || saves_ahead.store(Some(index) < last_to_save, Ordering::Relaxed);
        session.execute_with_saves(script, &mut console, all_saved)
    });
    let status = outcome.map_or_else(|error| terminal.fail(&error), |()| Status::Success);
    if arguments.watch {
        // Here the process stays, and should wait without holding its memory.
        let _ = terminal.flush();
        drop((ManuallyDrop::into_inner(session), ManuallyDrop::into_inner(scripts)));
    }
    status
}
