//! Searches for the choice of versions with the least loss, by coordinate descent from several starts.

use super::{Candidate, EditModel, SMALL_GROUP, Selection, points_of};

impl EditModel<'_> {
    /// The choice with the least loss that is found. Each card's first candidate must be the version that was
    /// surveyed.
    pub fn best(&self, candidates: &[Vec<Candidate>]) -> Selection {
        let (mut least, mut best) = self.descend(candidates, vec![0; candidates.len()]);
        // No single change shows that a group would need fewer edits around another median.
        for group in &self.groups {
            let reach = if group.len() <= SMALL_GROUP { 4 } else { 0 };
            for step in -reach..=reach {
                let start = self.gathered_around(
                    candidates,
                    best.clone(),
                    group,
                    f64::from(step) * self.margin / 2.0,
                );
                let (loss, found) = self.descend(candidates, start);
                if loss < least {
                    (least, best) = (loss, found);
                }
            }
        }
        best
    }

    /// A start for the descent, in which each card of a group has its cheapest candidate with an edge near
    /// `middle`.
    fn gathered_around(
        &self,
        candidates: &[Vec<Candidate>],
        mut choice: Selection,
        group: &[usize],
        middle: f64,
    ) -> Selection {
        for &standing in group {
            let card = self.survey.standings[standing].card;
            let loss = |position: &usize| {
                let Candidate { points, shifts: moves, .. } = &candidates[card][*position];
                f64::from(*points)
                    + self.penalty(self.edge(standing, moves[self.responses[standing].index]) - middle)
            };
            choice[card] =
                (0..candidates[card].len()).min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or(0);
        }
        choice
    }

    /// Coordinate descent: changes one card at a time while that lowers the loss. Returns the loss and the
    /// choice.
    fn descend(&self, candidates: &[Vec<Candidate>], mut choice: Selection) -> (f64, Selection) {
        let mut groups_of_card = vec![Vec::new(); candidates.len()];
        for (position, group) in self.groups.iter().enumerate() {
            for &standing in group {
                groups_of_card[self.survey.standings[standing].card].push(position);
            }
        }
        let mut parts = self.parts_of(candidates, &choice);
        let mut least = self.loss(points_of(candidates, &choice), &parts);
        let mut before = f64::INFINITY;
        while least < before {
            before = least;
            for (card, versions) in candidates.iter().enumerate().filter(|(_, it)| it.len() > 1) {
                let mut best = choice[card];
                let points_of_the_others = points_of(candidates, &choice) - versions[best].points;
                // Only the groups that hold the card have to be worked out again.
                let mut loss_with = |position: usize| {
                    choice[card] = position;
                    for &group in &groups_of_card[card] {
                        parts[group] = self.part_of(&self.groups[group], candidates, &choice);
                    }
                    self.loss(points_of_the_others + versions[position].points, &parts)
                };
                for position in 0..versions.len() {
                    let loss = loss_with(position);
                    if loss < least {
                        (least, best) = (loss, position);
                    }
                }
                loss_with(best);
            }
        }
        (least, choice)
    }
}
