//! The one table of built-ins, which the evaluator, the rule compiler, `:help`, completion and the manual all read.

mod bags;
mod dice;
mod distributions;
mod lists;
mod numbers;
mod pools;
mod row;
mod tables;
mod teleporters;

pub(super) use distributions::DISTRIBUTION;
pub(super) use numbers::ESTIMATE;
pub(super) use pools::{BAG, POOL};
pub(crate) use row::{
    Builtin, BuiltinEffect, Call, Expression, FileFormat, Group, ResultKind, Run, bare_parameter, usage,
};
pub(super) use teleporters::ARROW;

use crate::resolve::Visibility;

/// All the built-ins. The fields hold those that the games add to the language's own.
pub(crate) struct Builtins {
    pub functions: &'static [&'static [Builtin]],
    /// The queries, in the order of the manual.
    pub groups: &'static [&'static Group],
    pub synonyms: &'static [Synonyms],
}

/// Words that people try for a setting or a query, and its name.
pub(crate) type Synonyms = &'static [(&'static [&'static str], &'static str)];

impl Builtins {
    /// All the functions, and the constants.
    pub fn functions(&self) -> impl Iterator<Item = &'static Builtin> + use<> {
        let own = [
            numbers::FUNCTIONS,
            lists::FUNCTIONS,
            dice::FUNCTIONS,
            pools::FUNCTIONS,
            bags::FUNCTIONS,
            tables::FUNCTIONS,
        ];
        own.into_iter().chain(self.functions.iter().copied()).flatten()
    }

    pub fn function(&self, name: &str) -> Option<&'static Builtin> {
        self.functions().find(|builtin| builtin.name == name)
    }

    pub fn visibility(&self, name: &str) -> Option<Visibility> {
        self.function(name).map(Builtin::visibility)
    }

    /// All the queries, in the order of the manual.
    pub fn query_groups(&self) -> impl Iterator<Item = &'static Group> + use<> {
        [&ARROW, &DISTRIBUTION, &POOL, &BAG].into_iter().chain(self.groups.iter().copied()).chain([&ESTIMATE])
    }

    /// Something that answers the query `name`, as its example writes it.
    pub(super) fn example_receiver(&self, name: &str) -> Option<&'static str> {
        let query = self.query_groups().flat_map(|group| group.entries).find(|entry| entry.name == name)?;
        let (receiver, _) = query.example.split_once(&format!(".{name}"))?;
        receiver.rsplit(' ').next().filter(|last| !last.contains([')', ']'])).or(Some("…"))
    }
}
