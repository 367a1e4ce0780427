//! What the names of a script stand for.

use std::sync::Arc;

use arcstr::ArcStr;
use foldhash::HashMap;

use crate::span::Span;
use crate::syntax::tree::Function;
use crate::value::Value;

#[derive(Clone)]
pub(crate) enum Binding {
    Value(Value),
    Function(Arc<Closure>),
    /// `check` knows the name, but did not work out its value.
    Unknown,
}

/// A function, with what its names meant where it was written.
pub(crate) struct Closure {
    pub function: Arc<Function>,
    pub captured: HashMap<ArcStr, Binding>,
}

/// Each function may hold the one before it, so a long chain of them is taken apart in a loop.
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

#[derive(Clone)]
pub(crate) struct Entry {
    pub name: ArcStr,
    pub binding: Binding,
    pub declared: Span,
    /// The entry of the same name in an outer block.
    hides: Option<usize>,
}

/// The names of all open blocks, as one stack.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    entries: Vec<Entry>,
    latest: HashMap<ArcStr, usize>,
    open: Marks,
}

/// Where on the stack the innermost blocks begin.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    block: usize,
    /// The block of a `for` or an `if`.
    control: usize,
}

impl Scope {
    pub fn get(&self, name: &str) -> Option<&Binding> {
        self.latest.get(name).map(|at| &self.entries[*at].binding)
    }

    pub fn bind(&mut self, name: ArcStr, binding: Binding, declared: Span) {
        let hides = self.latest.get(&name).copied();
        if let Some(at) = hides.filter(|at| *at >= self.open.block) {
            (self.entries[at].binding, self.entries[at].declared) = (binding, declared);
        } else {
            self.latest.insert(name.clone(), self.entries.len());
            self.entries.push(Entry { name, binding, declared, hides });
        }
    }

    /// Opens a block; `control` says that it belongs to a `for` or an `if`.
    pub fn enter(&mut self, control: bool) -> Marks {
        let top = self.entries.len();
        let inner = Marks { block: top, control: if control { top } else { self.open.control } };
        std::mem::replace(&mut self.open, inner)
    }

    /// Closes the innermost block, and gives the names that it had, oldest first.
    pub fn leave(&mut self, outer: Marks) -> std::vec::Drain<'_, Entry> {
        let start = std::mem::replace(&mut self.open, outer).block;
        for entry in &self.entries[start..] {
            match entry.hides {
                Some(hidden) => self.latest.insert(entry.name.clone(), hidden),
                None => self.latest.remove(&entry.name),
            };
        }
        self.entries.drain(start..)
    }

    /// Where `name` was declared, if that is outside the innermost `for` or `if`.
    pub fn declared_outside_control(&self, name: &str) -> Option<Span> {
        self.latest.get(name).filter(|at| **at < self.open.control).map(|at| self.entries[*at].declared)
    }

    /// Oldest first.
    pub fn visible(&self) -> impl DoubleEndedIterator<Item = (&ArcStr, &Binding)> {
        let is_latest = |(at, entry): &(usize, &Entry)| self.latest.get(&entry.name) == Some(at);
        self.entries.iter().enumerate().filter(is_latest).map(|(_, entry)| (&entry.name, &entry.binding))
    }
}
