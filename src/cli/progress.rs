//! The progress bar: one line on standard error, drawn by the work itself and erased before anything else is written.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use terminal_size::{Width, terminal_size_of};

use crate::budget::Watcher;
use crate::words;

/// Work that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
/// A report after so long a silence is about another piece of work.
const SILENCE: Duration = Duration::from_secs(3);

/// Work without a measure is drawn only when no task has reported for this long.
const UNMEASURED: Duration = Duration::from_secs(1);

const CELLS: usize = 24;
const ERASE_TO_END: &str = "\x1b[K";

/// The work that has been reported since the last output.
static WORK: Mutex<Option<Work>> = Mutex::new(None);

struct Work {
    began: Instant,
    heard: Instant,
    /// When a task last said how far it had come, or else when the work began.
    measured: Instant,
    /// When the bar that is on the screen was drawn.
    drawn: Option<Instant>,
    /// When the present task of even pace was first heard of, its total, and how far it was then and is now.
    paced: Option<(Instant, u64, u64, u64)>,
}

impl Work {
    fn new(now: Instant) -> Self {
        Self { began: now, heard: now, measured: now, drawn: None, paced: None }
    }

    /// The time left at the pace so far, once there is enough to judge by.
    fn time_left(&mut self, now: Instant, done: u64, total: u64) -> Option<Duration> {
        self.paced.take_if(|(_, known, _, last)| *known != total || *last > done);
        let (since, _, first, _) = self.paced.unwrap_or((now, total, done, done));
        self.paced = Some((since, total, first, done));
        let pace = (done - first) as f64 / (now - since).as_secs_f64();
        Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / pace)
            .ok()
            .filter(|_| now - since >= PATIENCE)
    }

    /// Notes a report, and says whether to draw it.
    fn hear(&mut self, now: Instant, is_measured: bool) -> bool {
        if self.drawn.is_none() && now - self.heard > SILENCE {
            *self = Self::new(now);
        }
        self.heard = now;
        if is_measured {
            self.measured = now;
        } else if now - self.measured < UNMEASURED {
            return false;
        }
        let due = self.drawn.map_or(self.began + PATIENCE, |drawn| drawn + REDRAW) <= now;
        if due {
            self.drawn = Some(now);
        }
        due
    }
}

struct Bar;

/// `None` unless standard error is a terminal that can erase a line.
pub(super) fn watcher() -> Option<Arc<dyn Watcher>> {
    let capable = io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    capable.then(|| Arc::new(Bar) as _)
}

impl Watcher for Bar {
    fn progress(&self, task: &'static str, done: u64, total: Option<u64>) {
        draw(true, None, |times, columns| line(task, done, total, times, columns));
    }

    fn steady_progress(&self, task: &'static str, done: u64, total: u64) {
        draw(true, Some((done, total)), |times, columns| line(task, done, Some(total), times, columns));
    }

    fn pulse(&self) {
        draw(false, None, |times, columns| fitted(&format!("working  {times}"), columns));
    }
}

/// `line` is given the time so far, with the time left of `steady` work, and the width of the terminal.
fn draw(is_measured: bool, steady: Option<(u64, u64)>, line: impl FnOnce(&str, usize) -> String) {
    // No worker waits for another to draw.
    let Ok(mut work) = WORK.try_lock() else { return };
    let now = Instant::now();
    let work = work.get_or_insert(Work::new(now));
    let is_due = work.hear(now, is_measured);
    let left = steady.and_then(|(done, total)| work.time_left(now, done, total));
    if is_due {
        let left = left.map(|left| format!(", about {} left", words::duration(left.as_secs_f64())));
        let times = format!("{} s{}", (now - work.began).as_secs(), left.unwrap_or_default());
        let columns = terminal_size_of(io::stderr()).map_or(80, |(Width(columns), _)| columns.into());
        overwrite(&line(&times, columns));
    }
}

/// Erases the bar, if there is one. The next has to wait its time again.
pub(super) fn clear() {
    end(&mut WORK.lock().unwrap_or_else(PoisonError::into_inner));
}

/// For the panic hook, which may run while this very thread draws.
pub(super) fn clear_unless_busy() {
    if let Ok(mut work) = WORK.try_lock() {
        end(&mut work);
    }
}

fn end(work: &mut Option<Work>) {
    if work.take().is_some_and(|work| work.drawn.is_some()) {
        overwrite("");
    }
}

fn overwrite(line: &str) {
    // A lost bar harms nothing.
    let _ = io::stderr().write_all(format!("\r{line}{ERASE_TO_END}").as_bytes());
}

fn line(task: &str, done: u64, total: Option<u64>, times: &str, columns: usize) -> String {
    let text = match total {
        Some(total) => {
            let share = (done as f64 / total.max(1) as f64).min(1.0);
            let figures = format!("{:3}%  {times}", (share * 100.0) as u8);
            let cells = CELLS.min(columns.saturating_sub(task.len() + figures.len() + 4));
            let filled = (share * cells as f64) as usize;
            format!("{task}  {}{} {figures}", "█".repeat(filled), "░".repeat(cells - filled))
        }
        None => format!("{task}  {done}  {times}"),
    };
    fitted(&text, columns)
}

/// Always narrower than `columns`, because a line that wraps cannot be erased.
fn fitted(text: &str, columns: usize) -> String {
    text.chars().take(columns.saturating_sub(1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_fits_its_terminal() {
        let at = |total, columns| line("solving", 50, total, "3 s", columns);
        assert_eq!(at(Some(200), 29), "solving  ██░░░░░░░  25%  3 s");
        assert_eq!(at(None, 80), "solving  50  3 s");
        for columns in 1..100 {
            for total in [None, Some(0), Some(7), Some(u64::MAX)] {
                assert!(at(total, columns).chars().count() < columns);
            }
        }
    }

    #[test]
    fn the_time_left_goes_by_the_pace_of_the_present_task() {
        let began = Instant::now();
        let mut work = Work::new(began);
        let reports = [(10, 0, 100), (12, 0, 100), (14, 25, 100), (15, 0, 7), (16, 1, 7)];
        let left = reports
            .map(|(second, done, total)| work.time_left(began + Duration::from_secs(second), done, total));
        assert_eq!(left.map(|left| left.map(|left| left.as_secs())), [None, None, Some(12), None, Some(6)]);
    }

    #[test]
    fn only_work_that_lasts_is_drawn() {
        let began = Instant::now();
        let drawn = |reports: &[u64]| {
            let mut work = Work::new(began);
            let due =
                reports.iter().filter(|millis| work.hear(began + Duration::from_millis(**millis), true));
            due.copied().collect::<Vec<_>>()
        };
        assert_eq!(drawn(&[0, 400, 500, 550, 600]), [500, 600]);
        assert_eq!(drawn(&[0, 400, 9000, 9400, 9500]), [9500]);
    }

    #[test]
    fn work_without_a_measure_gives_way_to_a_task() {
        let began = Instant::now();
        let mut work = Work::new(began);
        let reports = [(900, false), (1000, false), (1200, true), (2100, false), (2200, false)];
        let drawn =
            reports.map(|(millis, measured)| work.hear(began + Duration::from_millis(millis), measured));
        assert_eq!(drawn, [false, true, true, false, true]);
    }
}
