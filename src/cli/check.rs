//! `croupier check`: the errors that can be found without showing, solving or saving, and silence if there is none.

use std::path::PathBuf;

use super::files::Input;
use super::terminal::status_of;
use super::{Options, Status};
use crate::limits::CHECK_ERRORS;

pub(super) fn run(options: &Options, files: &[PathBuf]) -> Status {
    let mut terminal = options.terminal();
    let mut fresh = options.session();
    let mut console = options.console(&mut fresh);
    let mut status = Status::Success;
    for path in files {
        let mut session = fresh.clone();
        let errors = match Input::read(path).map(|input| input.parse(&mut session)) {
            Ok(Ok(script)) => session.check(&script, &mut console),
            Ok(Err(errors)) => errors,
            Err(unreadable) => {
                status = status.max(Status::Usage);
                vec![unreadable]
            }
        };
        errors.iter().take(CHECK_ERRORS).for_each(|error| terminal.report(error));
        if errors.len() > CHECK_ERRORS {
            let problem = format!("`{}` has more than {CHECK_ERRORS} errors", path.display());
            terminal.complain(&problem, "fix these, and check again");
        }
        status = errors.iter().map(status_of).fold(status, Status::max);
        if errors.iter().any(|error| error.ends_the_run()) {
            break;
        }
    }
    status
}
