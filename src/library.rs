//! The kinds of game, with their functions and queries, as the session hands them to the evaluator.

use crate::eval::builtins::Builtins;
use crate::eval::library::Library;
use crate::eval::{GAME_GROUPS, GAME_KINDS};

pub(crate) static LIBRARY: Library =
    Library { kinds: GAME_KINDS, builtins: Builtins { functions: &[], groups: GAME_GROUPS } };
