//! Sorting by a figure.

use float_ord::FloatOrd;

/// Ties keep their order. The figures are cached so that all uses share one sorting routine, which builds faster.
pub trait SortByFigure<T> {
    fn sort_lowest_first(&mut self, figure: impl Fn(&T) -> f64);
    fn sort_highest_first(&mut self, figure: impl Fn(&T) -> f64);
}

impl<T> SortByFigure<T> for [T] {
    fn sort_lowest_first(&mut self, figure: impl Fn(&T) -> f64) {
        self.sort_by_cached_key(|it| FloatOrd(figure(it)));
    }

    fn sort_highest_first(&mut self, figure: impl Fn(&T) -> f64) {
        self.sort_lowest_first(|it| -figure(it));
    }
}
