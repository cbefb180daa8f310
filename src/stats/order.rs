//! Stable sorting of slices by a floating-point key, which the standard library doesn't offer directly.
//! Summaries and searches use it to rank sides, cards and candidates.

use float_ord::FloatOrd;

/// Sorts by an `f64` key. Ties keep their order. The keys are cached, so that all callers share one copy of
/// the sorting routine, which compiles faster.
pub trait SortByFloat<T> {
    fn sort_lowest_first(&mut self, figure: impl Fn(&T) -> f64);
    fn sort_highest_first(&mut self, figure: impl Fn(&T) -> f64);
}

impl<T> SortByFloat<T> for [T] {
    fn sort_lowest_first(&mut self, figure: impl Fn(&T) -> f64) {
        self.sort_by_cached_key(|it| FloatOrd(figure(it)));
    }

    fn sort_highest_first(&mut self, figure: impl Fn(&T) -> f64) {
        self.sort_lowest_first(|it| -figure(it));
    }
}
