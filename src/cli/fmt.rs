//! `croupier fmt`: lays scripts out in the one style, or lists those that are not.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueHint;

use super::files::Input;
use super::terminal::status_of;
use super::{Options, Status, Terminal, discover, replace};
use crate::budget::{Budget, Stop};
use crate::diagnostic::{Code, Diagnostic};
use crate::format::format_file;
use crate::report::escape_controls;
use crate::words;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scripts, and folders to search for .game files; `-` formats standard input to standard output
    #[arg(value_name = "PATH", default_value = ".", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Change nothing, but list the scripts that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub(super) fn run(options: &Options, arguments: &Arguments) -> Status {
    let mut terminal = options.terminal();
    let budget = options.session().budget_mut().clone();
    let scripts = match discover::scripts(&arguments.paths) {
        Ok(scripts) => scripts,
        Err(unreadable) => return terminal.fail(&unreadable).max(Status::Usage),
    };
    if scripts.is_empty() {
        terminal.complain("found no `.game` file to format", "name a script, or a folder that holds some");
        return Status::Usage;
    }
    let mut status = Status::Success;
    for path in &scripts {
        let outcome = match Input::read(path) {
            Ok(input) => format(path, &input, arguments.check, terminal, &budget),
            Err(unreadable) => Ok(terminal.fail(&unreadable).max(Status::Usage)),
        };
        match outcome {
            Ok(own) => status = status.max(own),
            Err(errors) => {
                errors.iter().for_each(|error| terminal.report(error));
                status = errors.iter().map(status_of).fold(status, Status::max);
                if errors.iter().any(Diagnostic::ends_the_run) {
                    break;
                }
            }
        }
    }
    status
}

fn format(
    path: &Path,
    input: &Input,
    only_check: bool,
    mut terminal: Terminal,
    budget: &Budget,
) -> Result<Status, Vec<Diagnostic>> {
    // A short script never looks at its budget, but there may be any number of them.
    budget.check().map_err(|stop| vec![stop.into()])?;
    let formatted = format_file(&input.name, &input.bytes, budget)?;
    let is_changed = formatted != input.bytes;
    if !only_check && (path == Path::new("-") || replace::is_stream(path)) {
        // Not through the terminal, which takes only UTF-8.
        let written = terminal.flush().and_then(|()| io::stdout().write_all(&formatted));
        let written = written.and_then(|()| io::stdout().flush());
        let is_unread = written.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        return Ok(if is_unread { Status::Success } else { terminal.status_after(written) });
    }
    if !is_changed {
        return Ok(Status::Success);
    }
    let name = escape_controls(&input.name);
    if only_check {
        return Ok(terminal.print_all(&format!("{name} is not formatted\n")).max(Status::Failure));
    }
    replace::replace(path, &formatted, budget).map_err(|error| vec![unwritable(&input.name, &error)])?;
    Ok(Status::Success)
}

fn unwritable(name: &str, error: &io::Error) -> Diagnostic {
    Stop::behind(error).map(Diagnostic::from).unwrap_or_else(|| {
        Diagnostic::new(Code::IoWrite, format!("cannot write `{name}`: {}", words::cause(error)))
            .with_help(replace::advice(error))
    })
}
