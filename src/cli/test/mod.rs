//! `croupier test`: each script in a fresh session, with its tests and its snapshot.

mod difference;
mod host;
mod junit;
mod snapshot;
mod suite;

use super::arguments::Tests;
use super::{Options, Status, discover};
use suite::Suite;

pub(super) fn run(options: &Options, arguments: &Tests) -> Status {
    let mut terminal = options.terminal();
    if let Some(path) = &arguments.junit {
        // A failure comes up again when the results are written.
        let _ = junit::write_unfinished(path);
    }
    // Made once, so that the timeout is for all the files together.
    let fresh = options.test_session();
    let scripts = match discover::scripts(&arguments.paths) {
        Ok(scripts) => scripts,
        Err(unreadable) => return terminal.fail(&unreadable).max(Status::Usage),
    };
    if scripts.is_empty() {
        terminal.complain("found no `.game` file to test", "name a script, or a folder that holds some");
        return Status::Usage;
    }

    let mut suites = Vec::new();
    for path in &scripts {
        let suite = suite::run(path, fresh.clone(), options, arguments);
        let stopped = suite.stopped;
        suites.push(suite);
        if stopped {
            break;
        }
    }

    let mut status = suites.iter().map(|suite| suite.status).fold(Status::Success, Status::max);
    let failed: usize = suites.iter().map(Suite::failures).sum();
    let passed = suites.iter().map(|suite| suite.cases.len()).sum::<usize>() - failed;
    if let (0, Some(filter)) = (passed + failed, &arguments.filter) {
        terminal
            .complain(&format!("no test has `{filter}` in its name"), "letter case matters to `--filter`");
        status = status.max(Status::Failure);
    }
    if let Some(path) = &arguments.junit
        && let Err(error) = junit::write(path, &suites)
    {
        status = status.max(terminal.fail_to_write(path, "--junit", &error));
    }
    status.max(terminal.print_all(&format!("{passed} passed, {failed} failed\n")))
}
