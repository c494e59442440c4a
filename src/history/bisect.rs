//! Finding the commit at which something appeared or disappeared, by reading only a few of the commits between.

use super::ranges::Ranges;
use super::view::History;
use crate::error::Result;
use crate::git::Oid;

/// A commit that lacks something, and its parent that has it.
pub(super) struct Departure {
    pub commit: Oid,
    pub parent: Oid,
}

impl History {
    /// The commit that removed something which `start` has and its descendant `tip` lacks.
    pub(super) fn departure(
        &self,
        start: Oid,
        tip: Oid,
        has: &dyn Fn(Oid) -> Result<bool>,
    ) -> Result<Option<Departure>> {
        let graph = self.graph();
        let (Some(first), Some(last)) = (graph.find(start)?, graph.find(tip)?) else { return Ok(None) };
        // A branch that forked before `start` may lack the thing without having removed it.
        let has_lost = |n| Ok(graph.reach(n)?.contains(first) && !has(graph.oid(n)?)?);
        let commit = graph.oid(self.first_where(&graph.reach(first)?, last, &has_lost)?)?;
        let (mut having, mut lacking) = (None, Vec::new());
        for parent in self.repo().commit(commit)?.parents {
            if has(parent)? { having = having.or(Some(parent)) } else { lacking.push(parent) }
        }
        let Some(parent) = having else { return Ok(None) };
        // If a merge brought the removal in, look for it on the merged branch.
        for side in lacking {
            if let Some(fork) = self.fork_point(parent, side)?
                && has(fork)?
            {
                return self.departure(fork, side, has);
            }
        }
        Ok(Some(Departure { commit, parent }))
    }

    /// A commit after `before` that passes `test` although none of its parents does. `tip` must pass.
    pub(super) fn first_where(&self, before: &Ranges, mut tip: u32, test: &dyn Fn(u32) -> Result<bool>) -> Result<u32> {
        let graph = self.graph();
        let mut suspects = graph.reach(tip)?.minus(before).minus(&Ranges::of(tip..tip + 1));
        // Failing on a short side branch rules out little, so the next commit is chosen from above it.
        let mut failed = 0;
        while !suspects.is_empty() {
            let above = suspects.minus(&Ranges::of(0..failed));
            let Some(n) = above.middle().or(suspects.middle()) else { break };
            if test(n)? {
                (tip, suspects) = (n, suspects.intersection(&graph.reach(n)?).minus(&Ranges::of(n..n + 1)));
            } else {
                (failed, suspects) = (n, suspects.minus(&graph.reach(n)?));
            }
        }
        Ok(tip)
    }

    /// The newest commit that both reach.
    pub(super) fn fork_point(&self, a: Oid, b: Oid) -> Result<Option<Oid>> {
        let graph = self.graph();
        let (Some(a), Some(b)) = (graph.find(a)?, graph.find(b)?) else { return Ok(None) };
        graph.reach(a)?.intersection(&graph.reach(b)?).last().map(|n| graph.oid(n)).transpose()
    }
}
