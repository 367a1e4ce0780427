//! What `:help` says, and the pages of the manual that are made from the same tables.

#[cfg(test)]
mod pages;
mod session;
mod tables;
mod topic;
mod words;

pub(crate) use session::{describe, help};
pub(crate) use topic::Topic;
