//! The commands and their arguments, whose comments are the text of `--help`.

use std::env;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Args, ColorChoice, CommandFactory, Parser, Subcommand, ValueHint};

use super::options::Flags;
use super::{examples, files};
use crate::report::escape_controls;
use crate::words;

const GETTING_STARTED: &str = "\
Examples:
  croupier                            start the REPL
  croupier examples                   list the bundled scripts
  croupier evening.game               run a script
  croupier run -e '(2d6).chance(7)'   ask one question";

const HTML_USAGE: &str =
    "`--html` takes the file to write the page to: `croupier run --html page.html x.game`";

/// Runs .game scripts, which declare small games of chance and ask them questions
#[derive(Parser)]
#[command(name = "croupier", bin_name = "croupier", version, max_term_width = 100)]
#[command(override_usage = "croupier [OPTIONS] [FILE]...\n       croupier [OPTIONS] <COMMAND>")]
#[command(after_help = GETTING_STARTED)]
pub(super) struct CommandLine {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    scripts: Scripts,
    #[command(flatten)]
    flags: Flags,
}

/// The commands that release 0.1 took for the name of a script.
const ALSO_SCRIPTS: [&str; 3] = ["play", "fmt", "lsp"];

#[derive(Parser)]
struct WithoutCommand {
    #[command(flatten)]
    scripts: Scripts,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
pub(super) enum CliCommand {
    /// Run scripts, stopping at the first error
    #[command(mut_arg("files", |files| files.required_unless_present("code")))]
    Run(Scripts),
    /// Ask questions one at a time (the default, without any arguments)
    Repl {
        /// Scripts to load first
        #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
        files: Vec<PathBuf>,
    },
    /// Run the tests in scripts, and compare what they show with their snapshots
    Test(Tests),
    /// Report the errors in syntax, names and declarations, without running
    Check {
        /// Scripts to check, each on its own; `-` is standard input
        #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
        files: Vec<PathBuf>,
    },
    /// Play a game of a script, against its strategies or other people
    Play(super::play::Arguments),
    /// Lay scripts out in the one style
    Fmt(super::fmt::Arguments),
    /// Serve an editor by the Language Server Protocol, on standard input and output
    Lsp(super::lsp::Arguments),
    /// List the bundled scripts, or print one
    Examples {
        /// The script to print
        name: Option<String>,
    },
    /// Print the script that completes this command in a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct Scripts {
    /// Scripts to run in order, each seeing the names of those before it; `-` is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    /// Code to run after the files; a bare expression is shown
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    pub code: Vec<String>,
    /// Also write the run to this file, as one web page
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, value_parser = files::path_parser())]
    pub html: Option<PathBuf>,
    /// Run again whenever a script, or a file that it reads, changes
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args)]
pub(super) struct Tests {
    /// Scripts, and folders to search for .game files
    #[arg(value_name = "PATH", default_value = ".", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Write what each x.game shows to its snapshot, x.snap
    #[arg(long)]
    pub bless: bool,
    /// Run only the tests whose name contains this text
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, value_parser = files::path_parser())]
    pub junit: Option<PathBuf>,
    /// Test again whenever a script, or a file that it reads, changes
    #[arg(long)]
    pub watch: bool,
}

impl CommandLine {
    /// Reads this process's command line. It is an error if that is bad, or only asks for help.
    pub fn read() -> Result<(Flags, CliCommand), clap::Error> {
        if let Some(WithoutCommand { scripts, flags }) = WithoutCommand::for_script_named_like_one() {
            return Ok((flags, CliCommand::Run(scripts)));
        }
        let Self { command, scripts, flags } = Self::try_parse()?;
        let has_scripts = !scripts.files.is_empty() || !scripts.code.is_empty();
        let command = match command {
            Some(_) if has_scripts => {
                return Err(usage_error("the command comes first: `croupier run FILE -e CODE`"));
            }
            _ if scripts.watch && !has_scripts => {
                return Err(usage_error("`--watch` follows `run` or `test`: `croupier run --watch x.game`"));
            }
            _ if scripts.html.is_some() && !has_scripts => return Err(usage_error(HTML_USAGE)),
            Some(command) => command,
            None if has_scripts => {
                if let Some(first) = scripts.files.first() {
                    refuse_mistyped_command(first)?;
                }
                CliCommand::Run(scripts)
            }
            None => CliCommand::Repl { files: Vec::new() },
        };
        if flags.json
            && !matches!(command, CliCommand::Run(_) | CliCommand::Repl { .. } | CliCommand::Check { .. })
        {
            return Err(usage_error("`--json` works only with `run`, `repl` and `check`"));
        }
        if let CliCommand::Test(Tests { junit: Some(report), .. }) = &command
            && files::is_named_as_script(report)
        {
            return Err(usage_error(
                "`--junit` takes the file to write the report to: `--junit report.xml x.game`",
            ));
        }
        if let CliCommand::Run(Scripts { files: paths, html: Some(page), .. }) = &command
            && (files::is_named_as_script(page)
                || paths.iter().any(|it| files::identify(it) == files::identify(page)))
        {
            return Err(usage_error(HTML_USAGE));
        }
        if let CliCommand::Run(Scripts { files: paths, watch: true, .. })
        | CliCommand::Test(Tests { paths, watch: true, .. }) = &command
            && paths.iter().any(|path| path == Path::new("-"))
        {
            return Err(usage_error(
                "`--watch` cannot read standard input again; save the script, and name its file",
            ));
        }
        Ok((flags, command))
    }
}

impl WithoutCommand {
    fn for_script_named_like_one() -> Option<Self> {
        let word = env::args_os().find(|word| ALSO_SCRIPTS.iter().any(|own| word == own))?;
        let read = Path::new(&word).is_file().then(Self::try_parse)?.ok()?;
        (read.scripts.files == [word]).then_some(read)
    }
}

/// The last `--color` on a command line that clap has not read to its end, because it is bad or asks for help.
pub(super) fn colour_asked_for() -> ColorChoice {
    let arguments = env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    let arguments: Vec<String> = arguments.take_while(|argument| argument != "--").collect();
    let words: Vec<&str> = arguments.iter().flat_map(|argument| argument.splitn(2, '=')).collect();
    let mut flags = words.windows(2).filter(|pair| matches!(pair[0], "--color" | "--colour"));
    flags.next_back().and_then(|pair| pair[1].parse().ok()).unwrap_or_default()
}

/// A plain word that names no file was meant as a command.
fn refuse_mistyped_command(first: &Path) -> Result<(), clap::Error> {
    let word = first.to_string_lossy();
    if word.contains(['.', '/', '\\']) || word == "-" || first.exists() {
        return Ok(());
    }
    let program = CommandLine::command();
    let commands = || program.get_subcommands().map(clap::Command::get_name);
    let advice = match words::nearest(&word, commands()) {
        _ if examples::exists(&word) => {
            format!("run the example with `croupier examples {word} | croupier run -`")
        }
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("the commands are {}", words::names(commands(), "and")),
    };
    Err(usage_error(&format!("there is no command or file `{}`; {advice}", escape_controls(&word))))
}

fn usage_error(message: &str) -> clap::Error {
    CommandLine::command().error(ErrorKind::InvalidValue, message)
}
