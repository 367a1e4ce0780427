//! `croupier fmt`.

use super::{Options, Status};

#[derive(clap::Args)]
pub(super) struct Arguments {}

pub(super) fn run(_: &Options, _: &Arguments) -> Status {
    Status::Usage
}
