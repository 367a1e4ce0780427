//! The public Rust API: a program that uses all of it must go on compiling, and nothing else may become public.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, io, thread};

use croupier::{Diagnostic, Host, Location, Session, Shown};
use libtest_mimic::Trial;

use crate::program::{ROOT, files_below, trial};

pub fn trials() -> Vec<Trial> {
    let cases: [(&str, fn()); 5] = [
        ("a_host_gives_files_and_takes_results", a_host_gives_files_and_takes_results),
        ("by_default_there_are_no_files", by_default_there_are_no_files),
        ("an_error_says_what_and_where", an_error_says_what_and_where),
        ("limits_stop_a_run_and_not_the_session", limits_stop_a_run_and_not_the_session),
        ("only_what_is_documented_is_public", only_what_is_documented_is_public),
    ];
    cases.map(|(name, case)| trial(format!("promises::api::{name}"), case)).into()
}

/// The traits of each type are promised too.
const _: () = {
    const fn session<T: Clone + Debug + Default + Send + Sync + 'static>() {}
    const fn shown<T: Debug + Send + Sync + 'static>() {}
    const fn diagnostic<T: Clone + Error + Send + Sync + 'static>() {}
    const fn location<T: Copy + Debug + Eq + Send + Sync>() {}
    session::<Session>();
    shown::<Shown>();
    diagnostic::<Diagnostic>();
    location::<Location>();
};

/// Writes down each call.
struct Diary(Vec<String>);

impl Host for Diary {
    fn show(&mut self, shown: &Shown) -> io::Result<()> {
        self.0.push(format!("show {} {}", shown.text(80), shown.json()));
        Ok(())
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.push(format!(
            "read {}",
            path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
        ));
        Ok(b"board long { last: 1000 }".into())
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.0.push(format!("write {} {}", path.display(), bytes.escape_ascii()));
        Ok(())
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        path.to_string_lossy().to_lowercase().into()
    }
}

/// Has only what a host must have.
struct Silent;

impl Host for Silent {
    fn show(&mut self, _: &Shown) -> io::Result<()> {
        Ok(())
    }
}

fn code_of(session: &mut Session, script: &str) -> String {
    session.run("script", script, &mut Silent).unwrap_err().code().into()
}

fn a_host_gives_files_and_takes_results() {
    let script = b"use \"b.game\"; use \"B.game\"; show long.play(limit: 3).dice; save 1 to \"c.json\"";
    let mut diary = Diary(vec![]);
    Session::new().with_seed(7).run(Path::new("in/a.game"), script, &mut diary).unwrap();
    assert_eq!(diary.0, ["read in/b.game", r#"show [6, 6, 5] {"show":[[6,6,5]]}"#, r"write c.json 1\n"]);
}

fn by_default_there_are_no_files() {
    assert_eq!(code_of(&mut Session::new(), "show read(\"Cargo.toml\")"), "io::read");
    assert_eq!(code_of(&mut Session::new(), "save 1 to \"a.json\""), "io::write");
}

fn an_error_says_what_and_where() {
    let mut session = Session::default();
    let error = session.run("slip", "let été = 1\nshow été + ete", &mut Silent).unwrap_err();
    let Location { file, line, column, .. } = error.location().unwrap();
    assert_eq!((error.code(), file, line, column), ("eval::unknown_name", "slip", 2, 12));
    assert_eq!(error.to_string(), error.message());
    assert!(error.text(200).contains(error.help().unwrap()) && error.text(200).contains("slip:2:12"));
    assert!(error.json().starts_with(r#"{"error":{"code":"eval::unknown_name","#));
    assert!(!format!("{error:?}").contains("let "));
    assert_eq!(code_of(&mut session, "show été"), "eval::unknown_name");
}

fn limits_stop_a_run_and_not_the_session() {
    const FOR_EVER: &str = "board b { last: 100 }; show b.simulate(10^15)";
    let mut session = Session::new().with_timeout(Duration::from_millis(1));
    assert_eq!(code_of(&mut session, FOR_EVER), "limit::time");
    session.with_timeout(Duration::MAX).run("next", "show 1", &mut Silent).unwrap();

    let mut session = Session::new().with_memory_limit(1 << 20, || 0);
    assert_eq!(code_of(&mut session, "show [n for n in 1..10^6]"), "limit::memory");
    session.run("next", "show [n for n in 1..10]", &mut Silent).unwrap();

    let flag = Arc::new(AtomicBool::new(false));
    let mut session = Session::new().with_interrupt(flag.clone());
    thread::scope(|scope| {
        let run = scope.spawn(|| code_of(&mut session, FOR_EVER));
        flag.store(true, Ordering::Relaxed);
        assert_eq!(run.join().unwrap(), "run::interrupted");
    });
    flag.store(false, Ordering::Relaxed);
    session.run("next", "show 1", &mut Silent).unwrap();
}

/// Only the types that `lib.rs` names can be reached, so their members are all that there is to look for.
fn only_what_is_documented_is_public() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/embedding.md")).unwrap();
    let mut documented = BTreeSet::new();
    for row in page.lines().filter(|line| line.starts_with("| `")) {
        let names: Vec<&str> = row.split('`').skip(1).step_by(2).collect();
        documented.insert(names[0].to_string());
        documented.extend(names[1..].iter().map(|member| format!("{}::{member}", names[0])));
    }
    // For the binary alone, and for the fuzzer's build alone.
    documented.extend(["command_line", "format_for_fuzzer"].map(String::from));

    let mut public = BTreeSet::new();
    let library = fs::read_to_string(Path::new(ROOT).join("src/lib.rs")).unwrap();
    for line in library.lines().filter(|line| line.starts_with("pub ")) {
        public.insert(line.rsplit([':', ' ']).next().unwrap().trim_end_matches(';').to_string());
    }
    let types = public.clone();
    let files = files_below(&Path::new(ROOT).join("src"));
    for path in files.iter().filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let source = fs::read_to_string(path).unwrap();
        let mut owner = None;
        for line in source.lines() {
            let mut words =
                line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
            if ["impl ", "pub struct ", "pub trait "].iter().any(|start| line.starts_with(start)) {
                let name = words.find(|word| !["impl", "pub", "struct", "trait"].contains(word));
                owner = name
                    .filter(|name| types.contains(*name) && !line.contains(" for ") && !line.ends_with(';'))
                    .map(|name| (name, line));
            } else if line.starts_with('}') {
                owner = None;
            } else if let Some((name, head)) = owner
                && line.starts_with(if head.contains(" trait ") { "    fn " } else { "    pub " })
            {
                let member = words.find(|word| !["pub", "const", "fn"].contains(word)).unwrap();
                public.insert(format!("{name}::{member}"));
            }
        }
    }
    assert_eq!(public, documented);
}
