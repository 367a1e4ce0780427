//! Standard output and the real disk, as the host of a session.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Terminal, files, output, terminal};
use crate::budget::Budget;
use crate::host::Host;
use crate::report::Shown;
use crate::report::html::Report;

/// How many bytes are written to a terminal between two checks of the budget.
const SCREENFUL: usize = 1 << 12;

/// Once its budget is spent it neither prints nor saves, so work that has been abandoned leaves no trace.
pub(super) struct Console {
    pub terminal: Terminal,
    /// The output folder.
    pub out: PathBuf,
    pub budget: Budget,
    /// Whether a file may still be saved, so that the work must go on when the reader of the output has left.
    pub saves_ahead: Arc<dyn Fn() -> bool + Send + Sync>,
    /// Under `--html`.
    pub report: Option<Report>,
}

impl Console {
    fn print(&mut self, shown: &Shown) -> io::Result<()> {
        let mut text = match self.terminal.is_json() {
            true => shown.json_within(&self.budget)?,
            false => shown.text(terminal::output_width()),
        };
        text.reserve_exact(1);
        text.push('\n');
        // A program that reads the output is given whole lines only.
        let most = if terminal::output_is_terminal() { SCREENFUL } else { text.len() };
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(most));
            self.budget.check()?;
            self.terminal.print(piece)?;
            rest = after;
        }
        Ok(())
    }
}

impl Host for Console {
    fn show(&mut self, shown: &Shown) -> io::Result<()> {
        if shown.picture.is_none() {
            terminal::ignore_closed_pipe(self.print(shown), &*self.saves_ahead)?;
        }
        if let Some(report) = &mut self.report {
            report.add(shown, &self.budget)?;
        }
        Ok(())
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        files::read(path)
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        output::save(&self.out, path, bytes, &self.budget)
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        files::identify(path)
    }
}
