//! Gomoku as alpha-beta sees it. Every point's pattern is kept up to date, which is cheap because a
//! stone changes patterns only along its four lines.

mod inputs;
mod moves;
mod patterns;
mod points;
mod prior;

use patterns::{LineShape, PatternCode, PatternTables, PatternThreat, TABLES};
use points::{ROWS, SidePatterns};

use super::grid::Grid;
use super::{Gomoku, Point, Rules, renju};
use crate::games::move_list::MoveList;
use crate::games::position::{MoveStage, Position, RulesVerdict, Score, splitmix64};
use crate::games::types::{Colour, Move, Setup};

#[derive(Clone)]
pub struct GomokuPosition {
    tables: &'static PatternTables,
    rules: Rules,
    grid: Grid,
    /// Black's patterns, then White's.
    points: [SidePatterns; 2],
    now: PlyState,
    /// The state before each move, with both sides' threat counts at that time.
    earlier: Vec<(PlyState, [u64; 2])>,
    /// The undo log: each point that a move has changed, with both sides' earlier lines and codes.
    log: Vec<(Move, [(u16, PatternCode); 2])>,
}

#[derive(Clone, Copy)]
struct PlyState {
    turn: Colour,
    /// The Zobrist keys of Black's stones and of White's.
    keys: [u64; 2],
    /// The move that led here, or `None` after a null move.
    last: Option<Move>,
    /// Whether the last move made five.
    is_lost: bool,
    stones: usize,
    logged: usize,
}

/// This puts the moves that are not generated behind those that are.
const FALLBACK_PENALTY: i32 = 20_000;
const WHITES_TURN: u64 = splitmix64(3 << 16);

fn stone_key(side: Colour, point: Move) -> u64 {
    splitmix64(u64::from(point) << 1 | side as u64)
}

impl GomokuPosition {
    #[inline(always)]
    fn remember(&mut self) {
        self.earlier.push((self.now, [self.points[0].counts, self.points[1].counts]));
    }

    #[inline]
    fn own(&self) -> &SidePatterns {
        &self.points[self.now.turn as usize]
    }

    #[inline]
    fn other(&self) -> &SidePatterns {
        &self.points[!self.now.turn as usize]
    }

    /// Returns the table from a window's index to its shape for `side`.
    #[inline]
    fn lines(&self, side: Colour) -> &'static [LineShape] {
        &self.tables.lines[usize::from(self.rules.needs_exact_five(side))]
    }

    #[inline]
    fn is_forbidden(&self, side: Colour, point: Move) -> bool {
        self.rules.has_fouls(side)
            && self.points[side as usize].pattern(point).may_be_foul
            && renju::is_forbidden(&self.grid, Point::of(point))
    }
}

impl Position for GomokuPosition {
    const EXTENDS_EVASIONS: bool = true;
    const UNSETTLED: Score = Score::MAX;
    const PIECE_TO_COUNT: usize = 2 * 32 * ROWS;

    fn start(setup: &Setup) -> Result<Self, String> {
        let (Gomoku { rules, grid, set_up, opener, .. }, tables) = (Gomoku::new(setup)?, &*TABLES);
        let rules = rules.in_play();
        let mut keys = [splitmix64(1 << 16 | grid.size as u64), splitmix64(2 << 16 | rules as u64)];
        set_up
            .iter()
            .for_each(|&(side, point)| keys[side as usize] ^= stone_key(side, point.code()));
        let now = PlyState {
            turn: opener,
            keys,
            last: None,
            is_lost: false,
            stones: set_up.len(),
            logged: 0,
        };
        let points = [SidePatterns::new(tables, grid.size), SidePatterns::new(tables, grid.size)];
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

    #[inline(always)]
    fn turn(&self) -> Colour {
        self.now.turn
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.now.keys[0] ^ self.now.keys[1] ^ (WHITES_TURN * self.now.turn as u64)
    }

    #[inline(always)]
    fn approximate_key_after(&self, mv: Move) -> u64 {
        self.key() ^ stone_key(self.now.turn, mv) ^ WHITES_TURN
    }

    #[inline(always)]
    fn partial_keys(&self) -> [u64; 3] {
        let fours = self.points[0].fours() << 32 ^ self.points[1].fours();
        [self.now.keys[0], self.now.keys[1], splitmix64(fours)]
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        self.other().count(PatternThreat::Five) > 0
    }

    #[inline(always)]
    fn verdict(&self, _ply: usize) -> Option<RulesVerdict> {
        let (own, us) = (self.own(), self.now.turn);
        if self.now.is_lost {
            return Some(RulesVerdict::Loss(0));
        }
        if own.count(PatternThreat::Five) > 0 {
            return Some(RulesVerdict::Win(1));
        }
        match self.other().count(PatternThreat::Five) {
            0 if own.count(PatternThreat::OpenFour) > 0 => {
                let is_allowed = |point| !self.is_forbidden(us, point);
                let wins = !self.rules.has_fouls(us)
                    || own.at_least(PatternThreat::OpenFour).iter().any(is_allowed);
                wins.then_some(RulesVerdict::Win(3))
            }
            0 => (self.now.stones == self.grid.size.pow(2)).then_some(RulesVerdict::Draw),
            1 => None,
            _ => Some(RulesVerdict::Loss(2)),
        }
    }

    fn verdict_without_moves(&self) -> RulesVerdict {
        let us = self.now.turn;
        let is_playable = |at: Point| self.grid.is_empty(at) && !self.is_forbidden(us, at.code());
        match self.grid.points().any(is_playable) {
            false => RulesVerdict::Draw,
            true if self.in_check() => RulesVerdict::Loss(2),
            true => RulesVerdict::Loss(4),
        }
    }

    #[inline(always)]
    fn generate(&self, stage: MoveStage, moves: &mut MoveList) {
        self.add_noisy(stage, moves);
    }

    fn fallback_rank(&self, mv: Move) -> i32 {
        self.rank(mv) - FALLBACK_PENALTY
    }

    /// A stone is pointless if it shares no open line with another.
    fn is_pointless(&self, mv: Move) -> bool {
        self.points.iter().all(|side| side.pattern(mv).threat < PatternThreat::Some)
    }

    #[inline]
    fn is_legal(&self, mv: Move) -> bool {
        let point = Point::of(mv);
        point.column.max(point.row) < self.grid.size
            && self.grid.is_empty(point)
            && !self.is_forbidden(self.now.turn, mv)
    }

    #[inline(always)]
    fn is_noisy(&self, mv: Move) -> bool {
        self.own().pattern(mv).threat >= PatternThreat::BuildingFour
            || self.other().pattern(mv).threat == PatternThreat::Five
    }

    #[inline]
    fn is_forcing(&self, mv: Move) -> bool {
        self.own().pattern(mv).lines[0] >= LineShape::OpenThree
            || self.other().pattern(mv).threat == PatternThreat::OpenFour
    }

    /// A four can lead to a win whatever the score is, so its gain is too large to prune.
    #[inline(always)]
    fn gain(&self, mv: Move) -> Score {
        if self.is_noisy(mv) { 2000 } else { 0 }
    }

    #[inline]
    fn see_at_least(&self, _mv: Move, min: Score) -> bool {
        min < Score::MAX
    }

    #[inline(always)]
    fn piece_to(&self, mv: Move) -> usize {
        32 * ROWS * self.now.turn as usize + usize::from(mv)
    }

    #[inline(always)]
    fn play(&mut self, mv: Move) {
        let (us, point, before) = (self.now.turn, Point::of(mv), self.now);
        self.remember();
        let is_lost = self.own().pattern(mv).threat == PatternThreat::Five;
        let (stones, logged) = (before.stones + 1, self.log.len());
        self.now = PlyState { turn: !us, last: Some(mv), is_lost, stones, logged, ..before };
        self.now.keys[us as usize] ^= stone_key(us, mv);
        self.grid.toggle(us, point);
        let tables = [self.lines(Colour::Black), self.lines(Colour::White)];
        let [black, white] = &mut self.points;
        self.log.push((mv, [black.get(mv), white.get(mv)]));
        black.set(mv, 0);
        white.set(mv, 0);
        // The fifth point from the stone matters only under rules in which an overline does not
        // win.
        let reach = if self.rules == Rules::Freestyle { 4 } else { 5 };
        for direction in 0..4 {
            for (place, windows) in self.grid.neighbours(point, direction, reach) {
                let at = Grid::point_in_window(point, direction, place).code();
                let old = [black.get(at), white.get(at)];
                self.log.push((at, old));
                let new = |side: usize| {
                    let line = tables[side][windows[side].index()] as u16;
                    old[side].0 & !(15 << (4 * direction)) | line << (4 * direction)
                };
                black.set(at, new(0));
                white.set(at, new(1));
            }
        }
    }

    /// An open three has to be answered, so there is no null move against one.
    #[inline]
    fn allows_null_move(&self) -> bool {
        self.other().count(PatternThreat::OpenFour) == 0
    }

    fn pass(&mut self) {
        self.remember();
        self.now =
            PlyState { turn: !self.now.turn, last: None, logged: self.log.len(), ..self.now };
    }

    #[inline]
    fn undo(&mut self) {
        for &(point, [black, white]) in &self.log[self.now.logged..] {
            self.points[0].put(point, black);
            self.points[1].put(point, white);
        }
        self.log.truncate(self.now.logged);
        if let Some(mv) = self.now.last {
            self.grid.toggle(!self.now.turn, Point::of(mv));
        }
        let [black, white] = &mut self.points;
        (self.now, [black.counts, white.counts]) = self.earlier.pop().expect("a move to take back");
    }
}
