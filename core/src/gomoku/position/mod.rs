//! Gomoku for alpha-beta. A stone changes the patterns only along its four lines.

mod inputs;
mod moves;
mod patterns;
mod points;

use patterns::{Line, TABLES, Tables, Threat};
use points::{Points, ROWS};

use super::grid::Grid;
use super::{Gomoku, Point, Rules, renju};
use crate::game::{Colour, Move, Setup};
use crate::position::{Margins, MoveList, Position, Score, Stage, Verdict, scrambled};

#[derive(Clone)]
pub struct GomokuPosition {
    tables: &'static Tables,
    rules: Rules,
    grid: Grid,
    /// Black's, then white's.
    points: [Points; 2],
    now: State,
    earlier: Vec<State>,
    /// The side, the point and the old lines of every change, for taking moves back.
    log: Vec<(Colour, Move, u16)>,
}

#[derive(Clone, Copy)]
struct State {
    turn: Colour,
    /// Of black's stones, and of white's.
    keys: [u64; 2],
    /// The move that led here, unless it was a pass.
    last: Option<Move>,
    /// Whether that move made five.
    is_lost: bool,
    stones: usize,
    logged: usize,
}

fn stone_key(side: Colour, point: Move) -> u64 {
    scrambled(u64::from(point) << 1 | side as u64)
}

impl GomokuPosition {
    #[inline]
    fn own(&self) -> &Points {
        &self.points[self.now.turn as usize]
    }

    #[inline]
    fn other(&self) -> &Points {
        &self.points[!self.now.turn as usize]
    }

    #[inline]
    fn has_fouls(&self, side: Colour) -> bool {
        self.rules == Rules::Renju && side == Colour::Black
    }

    /// The lines of windows. In play, a game that names no rules is won by an overline.
    #[inline]
    fn lines(&self, side: Colour) -> &'static [Line] {
        &self.tables.lines[usize::from(self.rules == Rules::Standard || self.has_fouls(side))]
    }

    #[inline]
    fn is_forbidden(&self, side: Colour, point: Move) -> bool {
        self.has_fouls(side)
            && self.points[side as usize].pattern(point).may_be_foul
            && renju::is_forbidden(&self.grid, Point::of(point))
    }

    #[inline]
    fn set(&mut self, side: Colour, point: Move, lines: u16) {
        let points = &mut self.points[side as usize];
        if points.lines(point) != lines {
            self.log.push((side, point, points.lines(point)));
            points.set(point, lines);
        }
    }
}

impl Position for GomokuPosition {
    const MARGINS: Margins = Margins {
        reverse_futility: 110,
        razoring: 300,
        futility: 130,
        quiet_loss: 0,
        noisy_loss: 0,
        late_moves: (4, 10),
        reduction: (700, 460),
        answers_are_free: true,
        unsettled: Score::MAX,
    };
    const SLOTS: usize = 2 * 32 * ROWS;

    fn start(setup: &Setup) -> Result<Self, String> {
        let (Gomoku { rules, grid, set_up, opener, .. }, tables) = (Gomoku::new(setup)?, &*TABLES);
        let rules = if rules == Rules::Unnamed { Rules::Freestyle } else { rules };
        let mut keys = [scrambled(1 << 16 | grid.size as u64), scrambled(2 << 16 | rules as u64)];
        set_up
            .iter()
            .for_each(|&(side, point)| keys[side as usize] ^= stone_key(side, point.code()));
        let now = State {
            turn: opener,
            keys,
            last: None,
            is_lost: false,
            stones: set_up.len(),
            logged: 0,
        };
        let points = [Points::new(tables), Points::new(tables)];
        let mut position =
            Self { tables, rules, grid, points, now, earlier: Vec::new(), log: Vec::new() };
        for side in [Colour::Black, Colour::White] {
            for point in position.grid.points().filter(|&point| position.grid.is_empty(point)) {
                let line =
                    |way| position.lines(side)[position.grid.window(side, point, way).index()];
                let lines = (0..4).map(|way| (line(way) as u16) << (4 * way)).sum();
                position.points[side as usize].set(point.code(), lines);
            }
        }
        Ok(position)
    }

    #[inline]
    fn turn(&self) -> Colour {
        self.now.turn
    }

    #[inline]
    fn key(&self) -> u64 {
        self.now.keys[0] ^ self.now.keys[1] ^ scrambled(3 << 16 | self.now.turn as u64)
    }

    #[inline]
    fn partial_keys(&self) -> [u64; 3] {
        let counts = self.points.iter().flat_map(|points| {
            [Threat::Four, Threat::BuildingFour, Threat::OpenFour].map(|each| points.count(each))
        });
        let fours = counts.fold(0, |all, count| all << 8 | u64::from(count));
        [self.now.keys[0], self.now.keys[1], scrambled(fours)]
    }

    #[inline]
    fn in_check(&self) -> bool {
        self.other().count(Threat::Five) > 0
    }

    #[inline]
    fn verdict(&self, _ply: usize) -> Option<Verdict> {
        let (own, us) = (self.own(), self.now.turn);
        if self.now.is_lost {
            return Some(Verdict::Loss(0));
        }
        if own.count(Threat::Five) > 0 {
            return Some(Verdict::Win(1));
        }
        match self.other().count(Threat::Five) {
            0 if own.count(Threat::OpenFour) > 0 => {
                let mut wins = own.with(Threat::OpenFour).iter();
                wins.any(|point| !self.is_forbidden(us, point)).then_some(Verdict::Win(3))
            }
            0 => (self.now.stones == self.grid.size.pow(2)).then_some(Verdict::Draw),
            1 => None,
            _ => Some(Verdict::Loss(2)),
        }
    }

    fn verdict_without_moves(&self) -> Verdict {
        let us = self.now.turn;
        let is_playable = |at: Point| self.grid.is_empty(at) && !self.is_forbidden(us, at.code());
        match self.grid.points().any(is_playable) {
            false => Verdict::Draw,
            true if self.in_check() => Verdict::Loss(2),
            true => Verdict::Loss(4),
        }
    }

    #[inline]
    fn generate(&self, stage: Stage, moves: &mut MoveList) {
        self.add_moves(stage, moves);
    }

    #[inline]
    fn is_legal(&self, mv: Move) -> bool {
        let point = Point::of(mv);
        point.column.max(point.row) < self.grid.size
            && self.grid.is_empty(point)
            && !self.is_forbidden(self.now.turn, mv)
    }

    #[inline]
    fn is_noisy(&self, mv: Move) -> bool {
        self.own().pattern(mv).threat >= Threat::BuildingFour
            || self.other().pattern(mv).threat == Threat::Five
    }

    #[inline]
    fn is_forcing(&self, mv: Move) -> bool {
        self.own().pattern(mv).lines[0] >= Line::OpenThree
            || self.other().pattern(mv).threat == Threat::OpenFour
    }

    /// A four can lead to a win, whatever the score.
    #[inline]
    fn gain(&self, mv: Move) -> Score {
        if self.is_noisy(mv) { 2000 } else { 0 }
    }

    #[inline]
    fn wins_at_least(&self, _mv: Move, least: Score) -> bool {
        least < Score::MAX
    }

    #[inline]
    fn slot(&self, mv: Move) -> usize {
        32 * ROWS * self.now.turn as usize + usize::from(mv)
    }

    #[inline]
    fn play(&mut self, mv: Move) {
        let (us, point, before) = (self.now.turn, Point::of(mv), self.now);
        self.earlier.push(before);
        let is_lost = self.own().pattern(mv).threat == Threat::Five;
        let (stones, logged) = (before.stones + 1, self.log.len());
        self.now = State { turn: !us, last: Some(mv), is_lost, stones, logged, ..before };
        self.now.keys[us as usize] ^= stone_key(us, mv);
        self.grid.toggle(us, point);
        let sides = [Colour::Black, Colour::White].map(|side| (side, self.lines(side)));
        sides.iter().for_each(|&(side, _)| self.set(side, mv, 0));
        for direction in 0..4 {
            for (place, windows) in self.grid.neighbours(point, direction) {
                let at = Grid::point_in_window(point, direction, place).code();
                for ((side, lines), window) in sides.into_iter().zip(windows) {
                    let others = self.points[side as usize].lines(at) & !(15 << (4 * direction));
                    self.set(side, at, others | (lines[window.index()] as u16) << (4 * direction));
                }
            }
        }
    }

    /// An open three has to be answered.
    #[inline]
    fn may_pass(&self) -> bool {
        self.other().count(Threat::OpenFour) == 0
    }

    fn pass(&mut self) {
        self.earlier.push(self.now);
        self.now = State { turn: !self.now.turn, last: None, logged: self.log.len(), ..self.now };
    }

    #[inline]
    fn undo(&mut self) {
        for (side, point, lines) in self.log.drain(self.now.logged..).rev() {
            self.points[side as usize].set(point, lines);
        }
        if let Some(mv) = self.now.last {
            self.grid.toggle(!self.now.turn, Point::of(mv));
        }
        self.now = self.earlier.pop().expect("a move to take back");
    }
}
