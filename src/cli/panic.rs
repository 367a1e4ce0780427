//! What the user is told when the program itself fails.

use std::io::{self, Write};

use super::{progress, terminal};

/// Also keeps what was shown before the panic.
pub(super) fn ask_for_bug_reports() {
    let describe_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        progress::clear_unless_busy();
        terminal::flush_unless_busy();
        describe_panic(panic);
        let _ = writeln!(
            io::stderr(),
            "\nThis is a bug in croupier {}, not in your script. Please report it to the project, \
             with the text above, the command that you ran and the script.",
            env!("CARGO_PKG_VERSION"),
        );
    }));
}

#[cfg(test)]
mod tests {
    use std::env;
    use std::process::Command;

    use super::*;

    /// The hook belongs to the whole process, so the test runs itself again to panic there.
    #[test]
    fn a_panic_keeps_the_output_and_asks_for_a_report() {
        const IS_CHILD: &str = "CROUPIER_TEST_PANICS";
        if env::var_os(IS_CHILD).is_some() {
            ask_for_bug_reports();
            terminal::Terminal::new(false).print("shown before\n").unwrap();
            panic!("the cause");
        }
        let child = Command::new(env::current_exe().unwrap())
            .args(["--nocapture", "a_panic_keeps_the_output_and_asks_for_a_report"])
            .env(IS_CHILD, "1")
            .output()
            .unwrap();
        let (out, err) = (String::from_utf8_lossy(&child.stdout), String::from_utf8_lossy(&child.stderr));
        assert!(!child.status.success() && out.contains("shown before\n"), "{out}");
        let (panic, request) = err.split_once("This is a bug in croupier").expect(&err);
        assert!(panic.contains("the cause") && panic.contains("panic.rs"), "{err}");
        assert!(request.contains(env!("CARGO_PKG_VERSION")), "{err}");
    }
}
