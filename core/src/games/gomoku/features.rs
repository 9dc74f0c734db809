//! The default gomoku encoding. Nothing in it depends on the size of the board.

use super::forcing::{Attack, Win, best_line};
use super::prospect::{Prospect, Ripple, Threat};
use super::shapes::Shape;
use super::{Gomoku, Point, Rules};
use crate::games::features::{Fact, Features, band, fact, flag};
use crate::games::game::{Colour, Game, Move};

const RECENT_MOVES: usize = 4;
const WORTHS: [i32; 9] = [1, 5, 9, 14, 20, 28, 38, 50, 70];

pub fn encode(game: &Gomoku, moves: &[Move], out: &mut Features) {
    let mut view = View::new(game);
    view.planes(out);
    view.globals(out);
    for &mv in moves {
        view.describe(Point::of(mv), out);
    }
}

/// What is worked out once for a position and shared by all its moves. Pairs are ours, then theirs.
struct View<'a> {
    game: &'a Gomoku,
    sides: [Colour; 2],
    prospects: [Vec<Prospect>; 2],
    best_threat: [Threat; 2],
    attacks: [Attack<'a>; 2],
    /// What each side has if it moves first.
    wins: [Win; 2],
    /// For each point, the side's stones one step away and two.
    neighbours: [Vec<[u8; 2]>; 2],
}

impl<'a> View<'a> {
    fn new(game: &'a Gomoku) -> Self {
        let sides = [game.turn(), !game.turn()];
        let prospects = sides.map(|side| {
            let prospect = |point| match game.grid.is_empty(point) {
                true => Prospect::new(game, side, point),
                false => Prospect::NONE,
            };
            game.grid.points().map(prospect).collect::<Vec<_>>()
        });
        let best_threat = [0, 1].map(|side| {
            prospects[side].iter().map(|each| each.threat).max().unwrap_or(Threat::None)
        });
        let mut attacks = [0, 1].map(|side| {
            let at = |point| prospects[side][game.index(point)];
            let mut points: Vec<_> =
                game.grid.points().filter(|&point| at(point).has(Shape::OpenThree)).collect();
            points.sort_by_key(|&point| (at(point).threat, at(point).worth()));
            let shaped = points.into_iter().map(|point| (point, best_line(at(point).shapes).1));
            Attack::new(game, sides[side], shaped.collect())
        });
        let wins = [0, 1].map(|side| match best_threat.contains(&Threat::Five) {
            true => Win::NotFound,
            false => attacks[side].now(best_threat[1 - side] < Threat::OpenFour),
        });
        let neighbours = [0, 1].map(|side| neighbours(game, stones(game, side)));
        Self { game, sides, prospects, best_threat, attacks, wins, neighbours }
    }

    fn recent(&self, back: usize) -> Option<Point> {
        self.game.history.iter().rev().nth(back).copied().map(Point::of)
    }

    fn edge_distance(&self, Point { column, row }: Point) -> usize {
        column.min(row).min(self.game.size() - 1 - column.max(row))
    }

    fn planes(&self, out: &mut Features) {
        let index = |point| self.game.index(point);
        for side in 0..2 {
            out.plane(stones(self.game, side).map(index));
            out.planes(Prospect::PLANES, |square| self.prospects[side][square].planes());
        }
        (0..RECENT_MOVES).for_each(|back| out.plane(self.recent(back).map(index)));
        for within in [2, 4] {
            let points = self.game.grid.points();
            out.plane(points.filter(|&point| self.edge_distance(point) < within).map(index));
        }
    }

    fn globals(&self, out: &mut Features) {
        for side in 0..2 {
            (1..Threat::COUNT)
                .for_each(|least| out.global(self.best_threat[side] as usize >= least));
            out.global(self.wins[side] == Win::WithThrees);
            out.global(self.wins[side] == Win::ByFours);
            let worth: i32 = self.prospects[side].iter().map(|each| each.worth()).sum();
            out.global(worth.min(600) as f32 / 200.0);
        }
        out.global(self.sides[0] == Colour::Black);
        out.global(self.game.stone_count().min(80) as f32 / 40.0);
        (0..12).for_each(|ply| out.global(self.game.stone_count() == ply));
        // Games under standard rules are rare. A network that has seen none plays it as freestyle.
        out.global(!self.game.has_fouls(Colour::Black));
        out.global(self.game.rules == Rules::Standard);
        out.global(self.game.rules == Rules::Renju);
    }

    /// What the move starts or threatens for us, and what it leaves to them.
    fn forcing_lines(&mut self, point: Point, [ours, theirs]: [Prospect; 2]) -> [Win; 2] {
        let [us, _] = self.sides;
        let is_pressed = self.best_threat[1] >= Threat::OpenFour;
        let may_parry =
            if is_pressed { theirs.has(Shape::Four) } else { theirs.has(Shape::OpenTwo) };
        if self.best_threat.contains(&Threat::Five) || ours.has(Shape::Four) {
            let is_free = self.best_threat[1] < Threat::Five || theirs.has(Shape::Five);
            let may_win = is_free && ours.has(Shape::Four);
            let threes = !is_pressed || may_parry;
            let win =
                if may_win { self.attacks[0].starting_at(point, threes) } else { Win::NotFound };
            return [win, self.wins[1]];
        }
        let ours_after = match ours.has(Shape::OpenThree) {
            _ if is_pressed && !may_parry => Win::NotFound,
            true => self.attacks[0].starting_at(point, true),
            false if ours.worth() >= 4 && self.wins[0] == Win::NotFound => {
                self.attacks[0].after(us, point, false)
            }
            false => Win::NotFound,
        };
        let theirs_after = match self.wins[1] {
            Win::NotFound => Win::NotFound,
            _ if may_parry => self.attacks[1].after(us, point, !ours.has(Shape::OpenThree)),
            win => win,
        };
        [ours_after, theirs_after]
    }

    /// The most that they make by answering our four or open three.
    fn best_answer(&self, point: Point, ours: Prospect) -> Option<Prospect> {
        let (line, _) = Some(best_line(ours.shapes)).filter(|_| ours.has(Shape::OpenThree))?;
        let answers = self.game.answers(&self.game.grid, self.sides[0], point, line);
        answers
            .map(|at| self.prospects[1][self.game.index(at)])
            .max_by_key(|each| (each.threat, each.worth()))
    }

    fn describe(&mut self, point: Point, out: &mut Features) {
        let (game, square) = (self.game, self.game.index(point));
        let [ours, theirs] = [0, 1].map(|side| self.prospects[side][square]);
        let [built, spoilt] = [0, 1].map(|side| {
            Ripple::of(game, &self.prospects[side], self.sides[side], self.sides[0], point)
        });
        let win = |win: Win| fact(win as usize, 3);
        let [starts, leaves] = self.forcing_lines(point, [ours, theirs]).map(win);
        let answer = self.best_answer(point, ours).unwrap_or(Prospect::NONE);

        let black = flag(self.sides[0] == Colour::Black);
        let centre = Point { column: game.size() / 2, row: game.size() / 2 };
        let [our_best, their_best] = self.best_threat.map(Threat::fact);
        let [makes, stops] = [ours.threat.fact(), theirs.threat.fact()];
        let force = band(ours.threat as i32, [Threat::Three as i32, Threat::Four as i32]);
        let parry = band(theirs.threat as i32, [Threat::Three as i32, Threat::Four as i32]);
        let [[own_near, own_far], [their_near, their_far]] =
            [0, 1].map(|side| self.neighbours[side][square].map(|count| fact(count.into(), 5)));
        let facts = [
            ours.best_lines().by(black),
            theirs.best_lines().by(black),
            makes.by(stops).by(flag(ours.forbidden)).by(flag(theirs.forbidden)),
            makes.by(our_best).by(their_best),
            stops.by(our_best).by(their_best),
            offset(self.recent(0), point).by(parry),
            offset(self.recent(1), point).by(force),
            offset(Some(centre), point).by(fact(game.stone_count(), 7)),
            starts.by(win(self.wins[0])).by(makes).by(win(self.wins[1])),
            leaves.by(win(self.wins[1])).by(stops).by(force),
            built.best.fact().by(fact(built.threats, 8)).by(force),
            spoilt.best.fact().by(fact(spoilt.threats, 8)).by(parry),
            band(built.worth, WORTHS).by(makes).by(black),
            band(spoilt.worth, WORTHS).by(stops).by(black),
            fact(built.fouls, 3).by(fact(spoilt.fouls, 3)).by(flag(answer.forbidden)).by(force),
            answer.threat.fact().by(band(answer.worth(), [2, 4, 8])).by(force),
            own_near.by(their_near).by(black),
            own_far.by(their_far).by(fact(self.edge_distance(point), 5)),
        ];
        out.add_move(square, square);
        out.facts(facts);
    }
}

/// The mover's for side 0, and the other's for side 1.
fn stones(game: &Gomoku, side: usize) -> impl Iterator<Item = Point> {
    let colour = if side == 0 { game.turn() } else { !game.turn() };
    let played = game.history.iter().rev().skip(1 - side).step_by(2).copied().map(Point::of);
    played.chain(game.set_up.iter().filter(move |stone| stone.0 == colour).map(|stone| stone.1))
}

fn neighbours(game: &Gomoku, stones: impl Iterator<Item = Point>) -> Vec<[u8; 2]> {
    let mut counts = vec![[0; 2]; game.size().pow(2)];
    let around = |at: usize| at.saturating_sub(2)..game.size().min(at + 3);
    for stone in stones {
        for row in around(stone.row) {
            for column in around(stone.column) {
                let steps = column.abs_diff(stone.column).max(row.abs_diff(stone.row));
                counts[game.index(Point { column, row })][steps / 2] += 1;
            }
        }
    }
    counts
}

/// How far `point` is from `base` along its longer and its shorter axis.
fn offset(base: Option<Point>, point: Point) -> Fact {
    let (across, up) = base
        .map_or((7, 7), |base| (base.column.abs_diff(point.column), base.row.abs_diff(point.row)));
    let (longer, shorter) = (across.max(up).min(7), across.min(up).min(7));
    fact(longer * (longer + 1) / 2 + shorter, 36)
}
