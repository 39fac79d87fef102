//! Summaries of counts.

use rustc_hash::FxHashMap;

/// The normal deviate for 95% confidence.
const Z: f64 = 1.959_964;

/// How often each whole number came up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spread(FxHashMap<i32, u64>);

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Summary {
    pub(crate) mean: f64,
    pub(crate) deviation: f64,
    pub(crate) least: i32,
    pub(crate) median: i32,
    pub(crate) most: i32,
}

impl Spread {
    pub(crate) fn add(&mut self, number: i32) {
        *self.0.entry(number).or_default() += 1;
    }

    pub(crate) fn plus(mut self, other: &Spread) -> Spread {
        other.0.iter().for_each(|(&number, times)| *self.0.entry(number).or_default() += times);
        self
    }

    /// Each number with how often it came up, from the lowest.
    pub(crate) fn counts(&self) -> Vec<(i32, u64)> {
        let mut counts: Vec<_> = self.0.iter().map(|(&number, &times)| (number, times)).collect();
        counts.sort_unstable();
        counts
    }

    /// `None` if nothing was counted. Of two middle numbers, the median is the lower.
    pub(crate) fn summary(&self) -> Option<Summary> {
        let counts = self.counts();
        let all: u64 = counts.iter().map(|&(_, times)| times).sum();
        let average = |of: &dyn Fn(f64) -> f64| {
            counts.iter().map(|&(number, times)| of(number.into()) * times as f64).sum::<f64>()
                / all as f64
        };
        let mean = average(&|number| number);
        let mut below = 0;
        let is_past_half = |&&(_, times): &&(i32, u64)| {
            below += times;
            2 * below >= all
        };
        Some(Summary {
            mean,
            deviation: average(&|number| (number - mean).powi(2)).sqrt(),
            least: counts.first()?.0,
            median: counts.iter().find(is_past_half)?.0,
            most: counts.last()?.0,
        })
    }
}

/// A share with Wilson's 95% interval, which stays sound near 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Share {
    pub(crate) share: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Share {
    /// `None` if there was nothing to have a share of. The whole is worth so many `independent` trials.
    pub(crate) fn of(part: u64, whole: u64, independent: f64) -> Option<Share> {
        let (share, n) = (part as f64 / whole as f64, independent.max(1.0));
        let centre = (share + Z * Z / (2.0 * n)) / (1.0 + Z * Z / n);
        let reach =
            Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt() / (1.0 + Z * Z / n);
        (whole > 0).then(|| Share {
            share,
            low: (centre - reach).clamp(0.0, share),
            high: (centre + reach).clamp(share, 1.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{Share, Spread};

    /// The ends are the roots of (share - p)^2 = z^2 p (1 - p) / n.
    #[test]
    fn the_interval_solves_wilsons_equation() {
        for (part, whole) in [(81, 263), (0, 20), (1, 29), (500, 1000)] {
            let Share { share, low, high } = Share::of(part, whole, whole as f64).unwrap();
            for end in [low, high] {
                assert!(
                    ((share - end).powi(2) - 3.841_459 * end * (1.0 - end) / whole as f64).abs()
                        < 1e-7
                );
            }
            assert!(low < high);
        }
        assert_eq!(Share::of(0, 0, 0.0), None);
    }

    #[test]
    fn a_spread_is_summed_up() {
        let mut spread = Spread::default();
        assert_eq!(spread.summary(), None);
        [2, 4, 4, 4, 5, 5, 7, 9].into_iter().for_each(|number| spread.add(number));
        let summary = spread.summary().unwrap();
        assert_eq!((summary.mean, summary.deviation), (5.0, 2.0));
        assert_eq!((summary.least, summary.median, summary.most), (2, 4, 9));
    }
}
