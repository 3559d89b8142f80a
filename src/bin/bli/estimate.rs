//! Tells how long a long search will take, once its rate is steady.

use std::time::Duration;

use bli::job::Progress;

/// The rate is measured over spans of at least this length.
const SPAN: Duration = Duration::from_secs(3);
/// Two spans in a row are steady if the faster has at most this many times the other's rate.
const STEADY: f64 = 1.1;
/// A shorter wait is not told.
const LONG: Duration = Duration::from_secs(60);
/// The estimate is told again if the whole search turns out to take this many times as long, or as short.
const NEWS: f64 = 1.25;

#[derive(Default)]
pub struct Estimate {
    /// The last report: pairs done, of how many.
    last: [u64; 2],
    /// When the search began.
    start: Duration,
    /// The time and the pairs done at the end of each span. The first is the first progress, which comes late and
    /// leaps over work that was finished earlier.
    marks: Vec<(Duration, u64)>,
    /// The whole time that was last told, in seconds.
    told: Option<f64>,
}

fn rate([from, to]: [(Duration, u64); 2]) -> f64 {
    (to.1 - from.1) as f64 / (to.0 - from.0).as_secs_f64()
}

fn ratio(a: f64, b: f64) -> f64 {
    a.max(b) / a.min(b)
}

impl Estimate {
    /// The time left, if it is worth telling now.
    pub fn after(&mut self, Progress { done, total, .. }: Progress, now: Duration) -> Option<Duration> {
        if total != self.last[1] || done < self.last[0] {
            *self = Self { start: now, ..Self::default() };
        }
        let has_advanced = done > std::mem::replace(&mut self.last, [done, total])[0];
        if !has_advanced || now < self.marks.last().map_or(self.start + SPAN / 3, |mark| mark.0 + SPAN) {
            return None;
        }
        self.marks.push((now, done));
        let &[first, .., last] = &self.marks[..] else { return None };
        let &[earlier, middle, _] = self.marks.last_chunk()?;
        let is_steady = ratio(rate([earlier, middle]), rate([middle, last])) <= STEADY;
        // The mean rate counts the pauses between blocks too.
        let left = total.saturating_sub(done) as f64 / rate([first, last]).min(rate([earlier, last]));
        let whole = (now - self.start).as_secs_f64() + left;
        // A rate that never settles is told too, once there is enough of it to average.
        let is_known = is_steady || self.marks.len() > 10;
        let is_news = left > LONG.as_secs_f64() && self.told.is_none_or(|told| ratio(told, whole) > NEWS);
        (is_known && is_news).then(|| {
            self.told = Some(whole);
            Duration::from_secs_f64(left.min(u32::MAX.into()))
        })
    }
}

#[cfg(test)]
mod tests {
    use bli::job::Stage;

    use super::*;

    /// The whole times that are told of searches, each of which is a list of pairs done in each tenth of a second.
    fn told(searches: &[Vec<u64>]) -> Vec<u64> {
        let (mut estimate, mut now, mut told) = (Estimate::default(), Duration::ZERO, Vec::new());
        for steps in searches {
            let mut progress = Progress::of(Stage::Search, 0, steps.iter().sum());
            for step in [0].iter().chain(steps) {
                (progress.done, now) = (progress.done + step, now + Duration::from_millis(100));
                told.extend(estimate.after(progress, now).map(|left| (now + left).as_secs()));
            }
        }
        told
    }

    #[test]
    fn a_fast_start_and_resumed_work_do_not_shorten_the_estimate() {
        let steps = [vec![1_000_000], vec![160; 40], vec![100; 1010]].concat();
        assert!(matches!(told(&[steps])[..], [104 | 105]));
    }

    #[test]
    fn short_searches_in_a_row_are_not_told() {
        assert_eq!(told(&vec![[vec![0; 12], vec![1; 3], vec![1000; 5]].concat(); 40]), [0; 0]);
    }

    #[test]
    fn a_search_that_slows_down_is_told_again() {
        let found = told(&[[vec![100; 200], vec![25; 4000]].concat()]);
        assert!(matches!(found[..], [120, .., last] if last > 330) && found.len() <= 4, "{found:?}");
    }
}
