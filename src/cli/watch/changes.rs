//! Waits until a file that was read has changed, or a folder holds other scripts.
//!
//! Folders are watched rather than files, since an editor may save by renaming. An event only says that it is time to
//! look: what counts is how the files then stand.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::stamps;
use crate::cli::{Terminal, discover, files};

pub(super) const ADVICE: &str = "check that you may read the folder; on Linux, close other programs that watch files, or raise `fs.inotify` limits";

/// A burst of events is over after so long a silence.
const QUIET: Duration = Duration::from_millis(50);

/// A folder that is never silent delays a run by at most so many times `QUIET`.
const LONGEST_BURST: usize = 20;

pub(super) struct Changes {
    terminal: Terminal,
    watcher: RecommendedWatcher,
    woken: Receiver<()>,
    /// The paths of events that may have ended a watch.
    gone: Receiver<PathBuf>,
    watched: BTreeSet<PathBuf>,
    searched: Vec<PathBuf>,
    /// What was found in `searched` before the run.
    scripts: BTreeSet<PathBuf>,
}

impl Changes {
    pub fn new(terminal: Terminal, searched: &[PathBuf]) -> notify::Result<Self> {
        let ((wake, woken), (report_gone, gone)) = (mpsc::sync_channel(1), mpsc::channel());
        stamps::turn_on(wake.clone());
        let handler = move |event: notify::Result<Event>| {
            use notify::event::{EventKind::*, ModifyKind::Name};
            if let Ok(Event { kind: Remove(_) | Modify(Name(_)), paths, .. }) = event {
                paths.into_iter().for_each(|path| drop(report_gone.send(path)));
            }
            let _ = wake.try_send(());
        };
        let watcher =
            RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE))?;
        let scripts = discover::search(searched).scripts.into_iter().collect();
        Ok(Self {
            terminal,
            watcher,
            woken,
            gone,
            watched: BTreeSet::new(),
            searched: searched.into(),
            scripts,
        })
    }

    /// Returns the file that has changed, once the burst of events is over.
    pub fn wait(mut self) -> PathBuf {
        loop {
            let found = discover::search(&self.searched);
            // What happened before a folder was watched gave no event, so look once more.
            if self.watch_folders(found.folders) {
                continue;
            }
            let scripts = found.scripts.into_iter().collect();
            let new_or_gone = || self.scripts.symmetric_difference(&scripts).next().cloned();
            if let Some(changed) = stamps::first_changed().or_else(new_or_gone) {
                (0..LONGEST_BURST).find(|_| {
                    thread::sleep(QUIET);
                    self.woken.try_recv().is_err()
                });
                return changed;
            }
            let _ = self.woken.recv();
            thread::sleep(QUIET);
        }
    }

    /// Watches `folders`, and those of the files that were read or searched. Says whether any of them is new.
    fn watch_folders(&mut self, folders: Vec<PathBuf>) -> bool {
        for path in self.gone.try_iter() {
            self.watched.retain(|folder| !folder.starts_with(&path));
        }
        let files = [stamps::paths(), self.searched.clone()].concat();
        let folders =
            folders.iter().map(PathBuf::as_path).chain(files.iter().map(|file| files::folder_of(file)));
        let known = self.watched.len();
        for folder in folders.collect::<BTreeSet<_>>().into_iter().filter_map(nearest_existing) {
            if self.watched.insert(folder.clone())
                && let Err(error) = self.watcher.watch(&folder, RecursiveMode::NonRecursive)
                && folder.exists()
            {
                let message =
                    format!("cannot watch `{}`: {}", folder.display(), notify::Error::new(error.kind));
                self.terminal.complain(&message, ADVICE);
            }
        }
        self.watched.len() > known
    }
}

/// A folder that is missing will appear in one above it.
fn nearest_existing(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().chain([Path::new(".")]).find(|above| above.is_dir())?.canonicalize().ok()
}
