//! Gives the graph of one root after another, and keeps those that may serve again.

use std::sync::Mutex;

use foldhash::HashMap;

use super::actions::{ActionSource, KnownActions};
use super::graph::{Extent, Graph};
use super::plan::Plan;
use crate::budget::Budget;
use crate::platform;
use crate::solve::chain::Reward;
use crate::solve::{Error, Fork, Structure};

/// What a kept graph takes for each of its terms.
const BYTES_PER_TERM: usize = 64;

/// The most that the graphs of a thread take, where roots come in groups and where they come as play has them.
/// Those of all threads also take at most an eighth of the memory.
const KEPT_FOR_GROUPS: usize = 32 << 20;
const KEPT_FOR_PLAY: usize = 512 << 20;

/// How many graphs are kept for the roots of one key.
const GRAPHS_PER_KEY: usize = 4;

/// The fewest and the most roots that a thread takes at a time.
const SMALLEST_SHARE: usize = if cfg!(test) { 2 } else { 64 };
const LARGEST_SHARE: usize = 2048;

/// Progress is told from within a share, since a wave of large graphs takes seconds.
pub(super) const ROOTS_PER_REPORT: usize = 16;

pub(super) struct Expander {
    known: KnownActions,
    /// By the key of their roots.
    graphs: HashMap<u64, Vec<Graph>>,
    terms: usize,
    most_bytes: usize,
}

impl Expander {
    /// Its graphs will know what is earned of these `rewards`.
    pub fn new(rewards: [Option<Reward>; 2]) -> Self {
        Self {
            known: KnownActions::new(rewards),
            graphs: HashMap::default(),
            terms: 0,
            most_bytes: KEPT_FOR_GROUPS,
        }
    }

    pub fn for_play(rewards: [Option<Reward>; 2]) -> Self {
        Self { most_bytes: KEPT_FOR_PLAY, ..Self::new(rewards) }
    }

    /// That of a stored state. Only one at rest has inner nodes, so that no two graphs have one in common.
    #[inline]
    pub fn graph_of(
        &mut self,
        root: &[i64],
        plan: &Plan,
        model: &dyn Structure,
        budget: &Budget,
    ) -> Result<&Graph, Error> {
        self.graph(
            root,
            Extent { has_inner_nodes: plan.is_at_rest(root), tries_all: false },
            plan,
            model,
            budget,
        )
    }

    pub fn graph(
        &mut self,
        root: &[i64],
        extent: Extent,
        plan: &Plan,
        model: &dyn Structure,
        budget: &Budget,
    ) -> Result<&Graph, Error> {
        let (bytes, threads) = (self.terms * BYTES_PER_TERM, budget.threads.max(1));
        if bytes > self.most_bytes || budget.memory.is_some_and(|limit| bytes * threads > limit.bytes / 8) {
            (self.graphs, self.terms) = (HashMap::default(), 0);
        }
        let source = &mut ActionSource { known: &mut self.known, model, budget };
        let key = if plan.shares_graphs && source.is_tracing() { plan.key_of(root) } else { 0 };
        let key = key << 2 | u64::from(extent.has_inner_nodes) << 1 | u64::from(extent.tries_all);
        let graphs = self.graphs.entry(key).or_default();
        let serving = graphs.iter().position(|graph| graph.serves(root));
        let index = serving.or_else(|| graphs.iter().position(Graph::is_spent)).unwrap_or(graphs.len());
        if index == graphs.len() && index < GRAPHS_PER_KEY {
            graphs.reserve_exact(1);
            graphs.push(Graph::default());
        }
        let graph = &mut graphs[index.min(GRAPHS_PER_KEY - 1)];
        let is_moved = serving.map_or(Ok(false), |_| graph.move_to(root, extent, plan, source));
        if !is_moved.inspect_err(|_| *graph = Graph::default())? {
            let room = graph.terms.capacity();
            graph.build(root, extent, plan, source).inspect_err(|_| *graph = Graph::default())?;
            self.terms += graph.terms.capacity() - room;
        }
        Ok(graph)
    }
}

/// A model and an expander for each thread.
pub(super) struct Workers<'a>(Vec<Mutex<(Fork<'a>, Expander)>>);

impl<'a> Workers<'a> {
    pub fn new(model: &'a dyn Structure, rewards: [Option<Reward>; 2], budget: &Budget) -> Self {
        Self((0..budget.threads.max(1)).map(|_| Mutex::new((model.fork(), Expander::new(rewards)))).collect())
    }

    /// How many roots to share out at once.
    pub fn wave(budget: &Budget) -> usize {
        LARGEST_SHARE * if budget.threads > 1 { 8 * budget.threads } else { 1 }
    }

    /// Does `work` on shares of `roots`, and gives the results in their order. What comes of them must not depend
    /// on where the shares begin, since that depends on the threads.
    pub fn share_out<R: Send>(
        &self,
        roots: &[u32],
        work: impl Fn(&[u32], &dyn Structure, &mut Expander) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let threads = self.0.len();
        let shares = roots.chunks((roots.len() / (16 * threads - 15)).clamp(SMALLEST_SHARE, LARGEST_SHARE));
        let results = platform::parallel_map(threads, shares, |roots| {
            let (model, expander) = &mut *platform::of_this_thread(&self.0);
            work(roots, &**model, expander)
        });
        results.into_iter().collect()
    }
}
