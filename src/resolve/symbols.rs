//! The names that statements have defined, block by block.

use arcstr::ArcStr;
use foldhash::HashMap;

use crate::span::Span;

/// The names of all open blocks, as one stack. The resolver never looks at what they are bound to.
#[derive(Clone)]
pub(crate) struct SymbolTable<T> {
    symbols: Vec<Symbol<T>>,
    latest: HashMap<ArcStr, usize>,
    open: OpenBlocks,
}

#[derive(Clone)]
pub(crate) struct Symbol<T> {
    pub name: ArcStr,
    pub binding: T,
    pub declared: Span,
    is_loop_variable: bool,
    /// The symbol of the same name in an outer block.
    hides: Option<usize>,
}

/// Where on the stack the innermost blocks begin.
#[derive(Clone, Copy, Default)]
pub(crate) struct OpenBlocks {
    any: usize,
    /// The block of a `for` or an `if`.
    control: usize,
}

impl<T> Default for SymbolTable<T> {
    fn default() -> Self {
        Self { symbols: vec![], latest: HashMap::default(), open: OpenBlocks::default() }
    }
}

impl<T> SymbolTable<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.latest.get(name).map(|at| &self.symbols[*at].binding)
    }

    pub fn bind(&mut self, name: ArcStr, binding: T, declared: Span) {
        let hides = self.latest.get(&name).copied();
        if let Some(at) = hides.filter(|at| *at >= self.open.any) {
            let symbol = &mut self.symbols[at];
            (symbol.binding, symbol.declared, symbol.is_loop_variable) = (binding, declared, false);
        } else {
            self.latest.insert(name.clone(), self.symbols.len());
            self.symbols.push(Symbol { name, binding, declared, is_loop_variable: false, hides });
        }
    }

    /// Binds the variable of a `for`, in the block that was just opened for it.
    pub fn bind_loop_variable(&mut self, name: ArcStr, binding: T, declared: Span) {
        self.bind(name, binding, declared);
        self.symbols.last_mut().expect("it was just bound").is_loop_variable = true;
    }

    pub fn is_loop_variable(&self, name: &str) -> bool {
        self.latest.get(name).is_some_and(|at| self.symbols[*at].is_loop_variable)
    }

    /// Opens a block; `control` says that it belongs to a `for` or an `if`.
    pub fn enter(&mut self, control: bool) -> OpenBlocks {
        let top = self.symbols.len();
        let inner = OpenBlocks { any: top, control: if control { top } else { self.open.control } };
        std::mem::replace(&mut self.open, inner)
    }

    /// Closes the innermost block, and gives the names that it had, oldest first.
    pub fn leave(&mut self, outer: OpenBlocks) -> std::vec::Drain<'_, Symbol<T>> {
        let start = std::mem::replace(&mut self.open, outer).any;
        for symbol in &self.symbols[start..] {
            match symbol.hides {
                Some(hidden) => self.latest.insert(symbol.name.clone(), hidden),
                None => self.latest.remove(&symbol.name),
            };
        }
        self.symbols.drain(start..)
    }

    pub(super) fn declared(&self, name: &str) -> Option<Span> {
        self.latest.get(name).map(|at| self.symbols[*at].declared)
    }

    /// Whether `name` was declared outside the innermost `for` or `if`.
    pub(super) fn is_outside_control(&self, name: &str) -> bool {
        self.latest.get(name).is_some_and(|at| *at < self.open.control)
    }

    /// Those that a script can write, oldest first.
    pub fn visible(&self) -> impl DoubleEndedIterator<Item = (&ArcStr, &T)> {
        let is_latest = |(at, symbol): &(usize, &Symbol<T>)| self.latest.get(&symbol.name) == Some(at);
        let latest = self.symbols.iter().enumerate().filter(is_latest);
        latest.map(|(_, symbol)| (&symbol.name, &symbol.binding)).filter(|(name, _)| !name.ends_with("()"))
    }
}
