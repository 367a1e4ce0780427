//! What the names of a script stand for.

use std::sync::Arc;

use arcstr::ArcStr;
use foldhash::HashMap;

use crate::resolve::{Resolution, SymbolTable};
use crate::syntax::tree::FunctionDefinition;
use crate::value::Value;

pub(crate) type Scope = SymbolTable<Binding>;

#[derive(Clone)]
pub(crate) enum Binding {
    Value(Value),
    Function(Arc<Closure>),
    /// `check` knows the name, but did not work out its value.
    Unknown,
}

/// A function, with what its names meant where it was written.
pub(crate) struct Closure {
    pub function: Arc<FunctionDefinition>,
    /// What each name in its body refers to.
    pub resolution: Arc<Resolution>,
    pub captured: HashMap<ArcStr, Binding>,
    /// Those of them that belong to a `for` around it.
    pub loop_variables: Vec<ArcStr>,
}

/// Each function may hold the one before it, so a long chain is dropped in a loop, which cannot overflow the stack.
impl Drop for Closure {
    fn drop(&mut self) {
        let mut pending: Vec<Binding> = self.captured.drain().map(|(_, binding)| binding).collect();
        while let Some(binding) = pending.pop() {
            if let Binding::Function(closure) = binding
                && let Some(mut closure) = Arc::into_inner(closure)
            {
                pending.extend(closure.captured.drain().map(|(_, binding)| binding));
            }
        }
    }
}
