//! Move generation for gomoku. It gives only the points that are worth a stone, and against a four
//! or an open three only the defences.

use super::GomokuPosition;
use super::patterns::{LineShape, PatternThreat};
use super::points::PointSet;
use crate::games::gomoku::Point;
use crate::games::gomoku::grid::Grid;
use crate::games::gomoku::shapes::{self, Shape};
use crate::games::move_list::{MoveList, RankedMove};
use crate::games::position::{MoveStage, Position};
use crate::games::types::Move;

impl GomokuPosition {
    #[inline(always)]
    pub(super) fn add_noisy(&self, stage: MoveStage, moves: &mut MoveList) {
        let wanted = if self.in_check() {
            let [own, other] = [self.own(), self.other()].map(|x| x.at_least(PatternThreat::Five));
            own.with(other, |own, other| own | other)
        } else {
            self.own().at_least(PatternThreat::BuildingFour)
        };
        // Quiescence follows only fours in line with the mover's last stone. Unrelated fours would
        // otherwise be tried in every order.
        let goes_on = matches!(stage, MoveStage::Quiescent(1..));
        let last = self.earlier.last().and_then(|(before, _)| before.last).filter(|_| goes_on);
        for point in wanted.iter() {
            if !self.is_forbidden(self.now.turn, point)
                && last.is_none_or(|last| are_in_line(last, point))
            {
                moves.push(RankedMove::new(point, self.rank(point)));
            }
        }
    }

    /// Returns the points of the quiet moves, including any that renju forbids.
    #[inline(always)]
    pub(super) fn quiet_points(&self) -> PointSet {
        if self.in_check() {
            return PointSet::default();
        }
        let wanted = match self.defences() {
            Some(defences) => defences.with(self.own().at_least(PatternThreat::Four), |a, b| a | b),
            None => self.live_points(),
        };
        let strong = self.own().at_least(PatternThreat::BuildingFour);
        wanted.with(strong, |wanted, strong| wanted & !strong)
    }

    /// Returns the rank of a point that the move prior does not score.
    #[inline(always)]
    pub(super) fn rank(&self, point: Move) -> i32 {
        let (own, other) = (self.own().pattern(point), self.other().pattern(point));
        let is_harmless = other.may_be_foul && self.rules.has_fouls(!self.now.turn);
        let denied = if is_harmless { 1500 } else { i32::from(other.rank) * 3 / 4 };
        2 * (i32::from(own.rank) + denied) - 6000
    }

    /// Returns the points that share a line with a stone. If the mover may play on none of them, it
    /// returns every empty point.
    #[inline(always)]
    fn live_points(&self) -> PointSet {
        let (own, other) =
            (self.own().at_least(PatternThreat::Some), self.other().at_least(PatternThreat::Some));
        let mut live = own.with(other, |own, other| own | other);
        if live.iter().all(|point| self.is_forbidden(self.now.turn, point)) {
            let empty = self.grid.points().filter(|&point| self.grid.is_empty(point));
            empty.for_each(|point| live.insert(point.code()));
        }
        live
    }

    /// Returns the points that stop every open four that the opponent could make, or `None` if it
    /// can make none.
    #[inline(always)]
    fn defences(&self) -> Option<PointSet> {
        let (other, them) = (self.other(), !self.now.turn);
        if other.count(PatternThreat::OpenFour) == 0 {
            return None;
        }
        // A distant white stone can decide whether Black's threes are real.
        let is_certain = |&point: &Move| {
            !self.rules.has_fouls(them)
                || other.pattern(point).lines[2] < LineShape::OpenThree
                    && !self.is_forbidden(them, point)
        };
        let threats = other.at_least(PatternThreat::OpenFour);
        let stops = threats.iter().filter(is_certain).map(|at| self.stops(at));
        stops.reduce(|all, each| all.with(each, |a, b| a & b))
    }

    /// Returns the points on which a stone weakens a four that the opponent would make on `threat`.
    fn stops(&self, threat: Move) -> PointSet {
        let (them, point, mut stops) = (!self.now.turn, Point::of(threat), PointSet::default());
        let table = shapes::table(self.rules.needs_exact_five(them));
        stops.insert(threat);
        for (direction, window) in self.grid.windows(them, point).into_iter().enumerate() {
            if table.shape(window) >= Shape::Four {
                Grid::stops(table, window, point, direction).for_each(|at| stops.insert(at.code()));
            }
        }
        stops
    }
}

fn are_in_line(a: Move, b: Move) -> bool {
    let (a, b) = (Point::of(a), Point::of(b));
    let (across, up) = (a.column.abs_diff(b.column), a.row.abs_diff(b.row));
    across.max(up) <= 4 && (across == 0 || up == 0 || across == up)
}
