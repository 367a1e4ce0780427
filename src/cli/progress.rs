//! The progress bar: one line on standard error, drawn by the work itself and erased before anything else is written.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::terminal;
use crate::budget::Watcher;
use crate::words;

/// Work that is over sooner shows no bar.
const DELAY: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
/// A report after so long a silence is about another piece of work.
const SILENCE: Duration = Duration::from_secs(3);
/// Work without a measure is drawn only when no task has reported for this long.
const UNMEASURED: Duration = Duration::from_secs(1);

/// The columns that the cells of the bar and the percentage need, with the spaces round them.
const BAR_COLUMNS: usize = 34;

/// The work that has been reported since the last output, and its bar. Dropping the bar erases it.
static WORK: Mutex<Option<(Timing, Option<ProgressBar>)>> = Mutex::new(None);

/// Decides which reports are drawn.
struct Timing {
    began: Instant,
    last_report: Instant,
    /// When a task last said how far it had come, or else when the work began.
    last_measured: Instant,
    last_drawn: Option<Instant>,
}

impl Timing {
    fn new(now: Instant) -> Self {
        Self { began: now, last_report: now, last_measured: now, last_drawn: None }
    }

    /// Notes a report, and says whether to draw it.
    fn report(&mut self, now: Instant, is_measured: bool) -> bool {
        if self.last_drawn.is_none() && now - self.last_report > SILENCE {
            *self = Self::new(now);
        }
        self.last_report = now;
        if is_measured {
            self.last_measured = now;
        } else if now - self.last_measured < UNMEASURED {
            return false;
        }
        let due = self.last_drawn.map_or(self.began + DELAY, |drawn| drawn + REDRAW) <= now;
        if due {
            self.last_drawn = Some(now);
        }
        due
    }
}

struct TerminalWatcher;

/// `None` unless standard error is a terminal that can erase a line.
pub(super) fn watcher() -> Option<Arc<dyn Watcher>> {
    (!ProgressDrawTarget::stderr().is_hidden()).then(|| Arc::new(TerminalWatcher) as _)
}

impl Watcher for TerminalWatcher {
    fn progress(&self, task: &'static str, done: u64, total: Option<u64>) {
        draw(task, Some(done), total, false);
    }

    fn steady_progress(&self, task: &'static str, done: u64, total: u64) {
        draw(task, Some(done), Some(total), true);
    }

    fn pulse(&self) {
        draw("working", None, None, false);
    }
}

fn draw(task: &'static str, done: Option<u64>, total: Option<u64>, is_steady: bool) {
    // No worker waits for another to draw.
    let Ok(mut work) = WORK.try_lock() else { return };
    let now = Instant::now();
    let (timing, bar) = work.get_or_insert((Timing::new(now), None));
    if !timing.report(now, done.is_some()) {
        return;
    }
    // Each task gets a new bar, so that the time left goes by its own pace.
    let position = done.unwrap_or(0);
    bar.take_if(|bar| bar.prefix() != task || bar.length() != total || bar.position() > position);
    let bar = bar.get_or_insert_with(|| start_bar(task, position, total));
    bar.update(|state| state.set_pos(position));

    let has_cells = total.is_some() && terminal::error_width() > task.len() + BAR_COLUMNS;
    let head = match done {
        _ if has_cells => String::new(),
        Some(done) => {
            format!("{task}  {done}{}  ", total.map(|total| format!("/{total}")).unwrap_or_default())
        }
        None => format!("{task}  "),
    };
    let left = Some(bar.eta()).filter(|left| is_steady && !left.is_zero() && bar.elapsed() >= DELAY);
    let left = left.map(|left| format!(", about {} left", words::duration(left.as_secs_f64())));
    bar.set_style(style(if has_cells { "{prefix}  {bar:24} {percent:>3}%  " } else { "" }));
    bar.set_message(format!("{head}{} s{}", (now - timing.began).as_secs(), left.unwrap_or_default()));
}

fn start_bar(task: &'static str, position: u64, total: Option<u64>) -> ProgressBar {
    let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::stderr());
    let bar = bar.with_style(style("")).with_prefix(task).with_position(position);
    // What was done before the bar appeared says nothing of the pace.
    bar.tick();
    bar.reset_eta();
    bar
}

/// `head`, and then as much of the message as fits the terminal.
fn style(head: &str) -> ProgressStyle {
    // indicatif fills the whole line. Without the `\r`, the terminal would echo Ctrl-C on the next one, and that
    // line would be erased in place of the bar.
    ProgressStyle::with_template(&format!("{head}{{wide_msg}}\r")).expect("the template is valid")
}

/// Erases the bar, if there is one. The next has to wait its time again.
pub(super) fn clear() {
    *WORK.lock().unwrap_or_else(PoisonError::into_inner) = None;
}

/// For the panic hook, which may run while this very thread draws, and in which indicatif erases nothing.
pub(super) fn clear_unless_busy() {
    if WORK.try_lock().is_ok_and(|mut work| work.take().is_some_and(|(_, bar)| bar.is_some())) {
        let _ = io::stderr().write_all(b"\r\x1b[K");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_work_that_lasts_is_drawn() {
        let began = Instant::now();
        let drawn = |reports: &[u64]| {
            let mut timing = Timing::new(began);
            let due =
                reports.iter().filter(|millis| timing.report(began + Duration::from_millis(**millis), true));
            due.copied().collect::<Vec<_>>()
        };
        assert_eq!(drawn(&[0, 400, 500, 550, 600]), [500, 600]);
        assert_eq!(drawn(&[0, 400, 9000, 9400, 9500]), [9500]);
    }

    #[test]
    fn work_without_a_measure_gives_way_to_a_task() {
        let began = Instant::now();
        let mut timing = Timing::new(began);
        let reports = [(900, false), (1000, false), (1200, true), (2100, false), (2200, false)];
        let drawn =
            reports.map(|(millis, measured)| timing.report(began + Duration::from_millis(millis), measured));
        assert_eq!(drawn, [false, true, true, false, true]);
    }
}
