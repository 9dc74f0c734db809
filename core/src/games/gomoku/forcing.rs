//! A short search for a win by threats that must be answered: fours, and a few open threes.
//!
//! It is a hint for the network and no proof: it gives up early, and the defender never answers a
//! three with a four of its own elsewhere.

use super::grid::Grid;
use super::shapes::Shape;
use super::{Gomoku, Point};
use crate::games::game::Colour;

/// Threats that one question may try.
const EFFORT: i32 = 6;
const MOST_THREES: u8 = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Win {
    NotFound,
    WithThrees,
    ByFours,
}

pub struct Attack<'a> {
    game: &'a Gomoku,
    grid: Grid,
    side: Colour,
    /// Where `side` has had a threat, and its shape then. The newest are tried first.
    points: Vec<(Point, Shape)>,
    effort: i32,
}

impl<'a> Attack<'a> {
    /// `points` are those where `side` makes an open three or better. Nobody has a five to make.
    pub fn new(game: &'a Gomoku, side: Colour, points: Vec<(Point, Shape)>) -> Self {
        Self { game, grid: game.grid.clone(), side, points, effort: 0 }
    }

    /// Threes are too slow against a defender who has an open three.
    pub fn starting_at(&mut self, point: Point, may_use_threes: bool) -> Win {
        self.ask(may_use_threes, |attack, threes| attack.wins_with(point, threes))
    }

    /// What there is if `player` first puts a stone on `point`.
    pub fn after(&mut self, player: Colour, point: Point, may_use_threes: bool) -> Win {
        let known = self.points.len();
        if player == self.side {
            self.note_new_threats(point, self.shapes(player, point));
        }
        self.grid.toggle(player, point);
        let win = self.now(may_use_threes);
        self.grid.toggle(player, point);
        self.points.truncate(known);
        win
    }

    pub fn now(&mut self, may_use_threes: bool) -> Win {
        self.ask(may_use_threes, Self::wins)
    }

    fn ask(&mut self, may_use_threes: bool, wins: impl Fn(&mut Self, u8) -> bool) -> Win {
        let mut with = |threes| {
            self.effort = EFFORT;
            wins(self, threes)
        };
        if with(0) {
            Win::ByFours
        } else if may_use_threes && with(MOST_THREES) {
            Win::WithThrees
        } else {
            Win::NotFound
        }
    }

    fn wins(&mut self, threes: u8) -> bool {
        let mut fours = self.points.iter().filter(|&&(_, shape)| shape >= Shape::Four);
        if fours.any(|&(point, _)| self.playable(point).is_some_and(is_unstoppable)) {
            return true;
        }
        (0..self.points.len()).rev().any(|at| {
            let (point, shape) = self.points[at];
            self.effort > 0 && shape >= least_threat(threes) && self.wins_with(point, threes)
        })
    }

    /// What the attacker makes on `point`, if it may play there.
    fn playable(&self, point: Point) -> Option<[Shape; 4]> {
        let shapes = self.grid.is_empty(point).then(|| self.shapes(self.side, point));
        shapes.filter(|&shapes| !self.game.may_be_foul(&self.grid, self.side, point, shapes))
    }

    fn wins_with(&mut self, point: Point, threes: u8) -> bool {
        let Some(shapes) = self.playable(point) else { return false };
        let (line, best) = best_line(shapes);
        if is_unstoppable(shapes) || best < least_threat(threes) {
            return is_unstoppable(shapes);
        }
        self.effort -= 1;
        let known = self.points.len();
        self.note_new_threats(point, shapes);
        self.grid.toggle(self.side, point);
        let threes = threes - u8::from(best == Shape::OpenThree);
        let wins = self
            .game
            .answers(&self.grid, self.side, point, line)
            .all(|answer| self.wins_despite(answer, threes));
        self.grid.toggle(self.side, point);
        self.points.truncate(known);
        wins
    }

    fn wins_despite(&mut self, answer: Point, threes: u8) -> bool {
        let defender = !self.side;
        let shapes = self.shapes(defender, answer);
        if self.game.may_be_foul(&self.grid, defender, answer, shapes) {
            return true;
        }
        if is_unstoppable(shapes) {
            return false;
        }
        self.grid.toggle(defender, answer);
        let wins = match best_line(shapes) {
            (line, Shape::Four) => {
                let mut blocks = self.game.answers(&self.grid, defender, answer, line);
                blocks.any(|block| self.wins_with(block, threes))
            }
            (_, Shape::OpenThree) => self.wins(0),
            _ => self.wins(threes),
        };
        self.grid.toggle(defender, answer);
        wins
    }

    fn note_new_threats(&mut self, point: Point, shapes: [Shape; 4]) {
        let (table, known) = (self.game.table(self.side), self.points.len());
        for line in (0..4).filter(|&line| shapes[line] >= Shape::OpenTwo) {
            for (place, extended) in self.grid.window(self.side, point, line).extensions() {
                if table.shape(extended) >= Shape::OpenThree {
                    let next = Grid::point_in_window(point, line, place);
                    self.points.push((next, table.shape(extended)));
                }
            }
        }
        self.points[known..].sort_by_key(|&(_, shape)| shape);
    }

    fn shapes(&self, side: Colour, point: Point) -> [Shape; 4] {
        self.grid.shapes(side, point, self.game.needs_exact_five(side))
    }
}

pub fn best_line(shapes: [Shape; 4]) -> (usize, Shape) {
    shapes.into_iter().enumerate().max_by_key(|&(_, shape)| shape).expect("four lines")
}

fn least_threat(threes: u8) -> Shape {
    if threes > 0 { Shape::OpenThree } else { Shape::Four }
}

fn is_unstoppable(shapes: [Shape; 4]) -> bool {
    shapes.iter().any(|&shape| shape >= Shape::OpenFour)
        || shapes.iter().filter(|&&shape| shape == Shape::Four).count() >= 2
}

impl Gomoku {
    /// The points that stop the four or open three which `side` makes along `line` at `point`.
    pub(super) fn answers(
        &self,
        grid: &Grid,
        side: Colour,
        point: Point,
        line: usize,
    ) -> impl Iterator<Item = Point> + use<> {
        let (table, window) = (self.table(side), grid.window(side, point, line));
        let threat = table.shape(window);
        let stops = move |&place: &usize| table.shape(window.blocked_at(place)) < threat;
        let places = window.extensions().map(|(place, _)| place).filter(stops);
        places.map(move |place| Grid::point_in_window(point, line, place))
    }
}
