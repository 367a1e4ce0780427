//! `croupier examples`: lists the bundled scripts, or prints one.

use super::{Options, Status};
use crate::examples::EXAMPLES;
use crate::words;

pub(super) fn exists(name: &str) -> bool {
    EXAMPLES.iter().any(|example| example.name == name)
}

pub(super) fn run(options: &Options, name: Option<&str>) -> Status {
    let mut terminal = options.terminal();
    let Some(name) = name else {
        return terminal.print_all(&list());
    };
    let name = name.strip_suffix(".game").unwrap_or(name);
    if let Some(example) = EXAMPLES.iter().find(|example| example.name == name) {
        return terminal.print_all(example.text);
    }
    let names = || EXAMPLES.iter().map(|example| example.name);
    let help = match words::nearest(name, names()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("the examples are {}", words::names(names(), "and")),
    };
    terminal.complain(&format!("there is no example `{}`", words::excerpt(name)), &help);
    Status::Usage
}

fn list() -> String {
    let width = EXAMPLES.iter().map(|example| example.name.len()).max().unwrap_or(0);
    EXAMPLES.iter().map(|example| format!("{:width$}  {}\n", example.name, example.summary())).collect()
}
