//! The actions of a graph that lead only to leaves, each with the forms that it takes for different roots.

use std::ops::Range;

use super::actions::{Earned, Term};
use crate::solve::Bound;

/// How many forms of one exit are tried, and how many it may have on average.
const MOST_FORMS: usize = 16;

struct Exit {
    node: u32,
    branch: u32,
    /// The one that the graph has now.
    form: u32,
}

struct Form {
    /// The roots that it is for, among those that the graph serves.
    bounds: Range<u32>,
    terms: Range<u32>,
    /// The forms of an exit make a ring.
    next: u32,
    earned: [Earned; 2],
}

#[derive(Default)]
pub(super) struct Exits {
    exits: Vec<Exit>,
    forms: Vec<Form>,
    bounds: Vec<Bound>,
    terms: Vec<Term>,
}

impl Exits {
    pub fn clear(&mut self) {
        self.exits.clear();
        self.forms.clear();
        self.bounds.clear();
        self.terms.clear();
    }

    pub fn len(&self) -> usize {
        self.exits.len()
    }

    pub fn is_full(&self) -> bool {
        self.forms.len() > MOST_FORMS * self.exits.len()
    }

    pub fn add(
        &mut self,
        node: u32,
        branch: u32,
        bounds: impl Iterator<Item = Bound>,
        terms: &[Term],
        earned: [Earned; 2],
    ) {
        let form = self.push_form(bounds, terms, earned, self.forms.len() as u32);
        self.exits.push(Exit { node, branch, form });
    }

    /// Gives the exit at `index` another form, which is then its present one.
    pub fn add_form(
        &mut self,
        index: usize,
        bounds: impl Iterator<Item = Bound>,
        terms: &[Term],
        earned: [Earned; 2],
    ) {
        let before = self.exits[index].form as usize;
        let form = self.push_form(bounds, terms, earned, self.forms[before].next);
        (self.forms[before].next, self.exits[index].form) = (form, form);
    }

    fn push_form(
        &mut self,
        bounds: impl Iterator<Item = Bound>,
        terms: &[Term],
        earned: [Earned; 2],
        next: u32,
    ) -> u32 {
        let (first_bound, first_term) = (self.bounds.len() as u32, self.terms.len() as u32);
        self.bounds.extend(bounds);
        self.terms.extend_from_slice(terms);
        let (bounds, terms) = (first_bound..self.bounds.len() as u32, first_term..self.terms.len() as u32);
        self.forms.push(Form { bounds, terms, next, earned });
        self.forms.len() as u32 - 1
    }

    /// The node and the branch of the exit at `index`.
    #[inline]
    pub fn action(&self, index: usize) -> (usize, usize) {
        (self.exits[index].node as usize, self.exits[index].branch as usize)
    }

    /// Whether the present form of the exit at `index` is that for `root`.
    #[inline(always)]
    pub fn fits(&self, index: usize, root: &[i64]) -> bool {
        let Range { start, end } = self.forms[self.exits[index].form as usize].bounds;
        self.bounds[start as usize..end as usize].iter().all(|bound| bound.holds_in(root))
    }

    /// Goes on to the form for `root`, if it has one.
    #[inline]
    pub fn find_form(&mut self, index: usize, root: &[i64]) -> Option<(&[Term], [Earned; 2])> {
        let first = self.exits[index].form;
        for _ in 0..MOST_FORMS {
            let next = self.forms[self.exits[index].form as usize].next;
            self.exits[index].form = Some(next).filter(|next| *next != first)?;
            if self.fits(index, root) {
                let Form { terms, earned, .. } = &self.forms[next as usize];
                return Some((&self.terms[terms.start as usize..terms.end as usize], *earned));
            }
        }
        None
    }
}
