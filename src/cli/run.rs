//! `croupier run`: scripts in one session, up to the first error.

use std::mem::ManuallyDrop;

use super::arguments::Scripts;
use super::files::Input;
use super::{Options, Status};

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
    match scripts.iter().try_for_each(|script| session.execute(script, &mut console)) {
        Ok(()) => Status::Success,
        Err(error) => terminal.fail(&error),
    }
}
