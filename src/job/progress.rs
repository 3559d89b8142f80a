//! How far a call has come, in its stage and as a whole.

use crate::choice::choice;

choice! {
    /// A part of the work, and the unit in which its progress is counted. More may be added.
    pub enum Stage as "stage" {
        /// Downloading a model: bytes of one file.
        Download = 1,
        /// Loading a model: layers.
        Load = 2,
        /// Embedding: sentences.
        Embed = 3,
        /// The nearest-neighbour search: pairs compared.
        Search = 4,
        /// Word alignment: sentence pairs.
        Align = 5,
        /// Counting words and links: sentence pairs, each twice.
        Count = 6,
        /// Training an aligner, a filter or word vectors: steps.
        Train = 7,
        /// Ranking translations: words embedded.
        Rank = 8,
        /// Translating: sentences.
        Translate = 9,
        /// Mapping word vectors: iterations.
        Map = 10,
        /// Approximate search: vectors added to the index, or looked up in it.
        Index = 11,
        /// Reading input files: lines.
        Read = 12,
        /// Writing output files. It has no unit.
        Write = 13,
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub stage: Stage,
    pub done: u64,
    /// Zero where it is not known.
    pub total: u64,
    /// An estimate of the whole call's share that is done. It never falls.
    pub fraction: f64,
}

impl Progress {
    /// The job fills in the fraction.
    pub fn of(stage: Stage, done: u64, total: u64) -> Self {
        Self { stage, done, total, fraction: 0.0 }
    }
}

/// Only the end of the call takes the fraction further.
const ALMOST_DONE: f64 = 0.99;

/// The long stages of a call in their order, each with its expected cost. Other stages do not move the fraction.
#[derive(Default)]
pub struct Plan {
    steps: Vec<(Stage, f64)>,
    current: usize,
    current_share: f64,
    fraction: f64,
}

impl Plan {
    pub fn new(steps: &[(Stage, f64)]) -> Self {
        Self { steps: steps.iter().copied().filter(|&(_, cost)| cost > 0.0).collect(), ..Self::default() }
    }

    /// The fraction after this report.
    pub fn follow(&mut self, Progress { stage, done, total, .. }: Progress) -> f64 {
        if self.steps.is_empty() && total > 0 && !matches!(stage, Stage::Download | Stage::Load | Stage::Read) {
            // A call without a plan has one long stage.
            self.steps.push((stage, 1.0));
        }
        let share = if total == 0 { 0.0 } else { (done as f64 / total as f64).min(1.0) };
        let begins_again = done == 0 && self.current_share > 0.0;
        let first = self.current + usize::from(begins_again);
        if let Some(step) = (first..self.steps.len()).find(|&step| self.steps[step].0 == stage) {
            (self.current, self.current_share) = (step, share);
            let cost_of = |steps: &[(Stage, f64)]| steps.iter().map(|&(_, cost)| cost).sum::<f64>();
            let spent = cost_of(&self.steps[..step]) + share * self.steps[step].1;
            self.fraction = self.fraction.max(ALMOST_DONE * spent / cost_of(&self.steps));
        }
        self.fraction
    }
}

#[cfg(test)]
mod tests {
    use super::Stage::*;
    use super::*;

    #[test]
    fn the_fraction_follows_the_costs_and_never_falls() {
        let mut plan = Plan::new(&[(Translate, 1.0), (Translate, 1.0), (Align, 2.0)]);
        let reports = [(Load, 5), (Translate, 10), (Translate, 0), (Translate, 10), (Count, 9), (Align, 5), (Align, 0)];
        let fractions = reports.map(|(stage, done)| plan.follow(Progress::of(stage, done, 10)) / ALMOST_DONE);
        assert_eq!(fractions.map(|share| (100.0 * share).round()), [0.0, 25.0, 25.0, 50.0, 50.0, 75.0, 75.0]);
    }
}
