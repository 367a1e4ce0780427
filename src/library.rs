//! The kinds of game, with their functions and queries, as the session hands them to the evaluator.

use crate::eval::builtins::Builtins;
use crate::eval::cross_table;
use crate::eval::declaration::EVERY_GAME;
use crate::eval::library::Library;
use crate::games::{board, shells, supersix, turns};
use crate::rules;

pub(crate) static LIBRARY: Library = Library {
    kinds: &[&shells::KIND, &supersix::KIND, &board::KIND, &rules::KIND],
    builtins: Builtins {
        functions: &[cross_table::FUNCTIONS, shells::FUNCTIONS, supersix::FUNCTIONS],
        synonyms: &[shells::SYNONYMS, board::SYNONYMS, turns::SYNONYMS],
        groups: &[
            &EVERY_GAME,
            &shells::QUERIES,
            &turns::QUERIES,
            &board::QUERIES,
            &rules::QUERIES,
            &rules::QUESTIONS,
            &turns::play::QUERIES,
            &supersix::PLAY_QUERIES,
            &board::PLAY_QUERIES,
            &rules::PLAY_QUERIES,
            &turns::simulation::QUERIES,
            &rules::SIMULATION_QUERIES,
            &rules::SIMULATION_QUESTIONS,
        ],
    },
};
