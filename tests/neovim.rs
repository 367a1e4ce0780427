//! Edits scripts in a headless Neovim, set up by the lines in `docs/editors.md`.
//!
//! It is ignored unless asked for: `cargo test neovim -- --ignored`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use libtest_mimic::{Failed, Trial};

use crate::program::{ROOT, Run};

pub fn trials() -> Vec<Trial> {
    vec![Trial::test("neovim::every_feature", every_feature).with_ignored_flag(true)]
}

fn every_feature() -> Result<(), Failed> {
    let (folder, root) = (tempfile::tempdir()?, Path::new(ROOT));
    let page = fs::read_to_string(root.join("docs/editors.md"))?;
    let lines = page.split("```").find_map(|block| block.strip_prefix("lua")).ok_or("the page has no Lua")?;
    fs::write(folder.path().join("init.lua"), lines)?;
    fs::copy(root.join("tests/neovim/session.lua"), folder.path().join("session.lua"))?;

    let programs = Path::new(env!("CARGO_BIN_EXE_croupier")).parent().map(Path::to_path_buf);
    let path = env::var_os("PATH").unwrap_or_default();
    let output = Command::new("nvim")
        .args([
            "--headless",
            "-n",
            "-i",
            "NONE",
            "-u",
            "init.lua",
            "-c",
            "luafile session.lua",
            "-c",
            "cquit",
        ])
        .env("PATH", env::join_paths(programs.into_iter().chain(env::split_paths(&path)))?)
        .envs(
            ["CONFIG_HOME", "DATA_HOME", "STATE_HOME", "CACHE_HOME"]
                .map(|it| (format!("XDG_{it}"), folder.path())),
        )
        .current_dir(folder.path())
        .stdin(Stdio::null())
        .output();
    let run = Run::from(output.map_err(|error| format!("cannot run `nvim`: {error}"))?);
    if run.status == Some(0) { Ok(()) } else { Err(run.err.into()) }
}
