//! Makes the prover's "no win" exact, however long the lines are and wherever they repeat.
//!
//! There is no win if some set of positions contains the start, the result of every attack from
//! each of the attacker's positions, and the result of one defence from each of the defender's. A
//! depth-first walk builds that set, and uses the prover's table only as advice. A position is
//! assumed to be safe from the moment that the walk enters it. If it turns out to be won,
//! everything found since then is withdrawn.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::proof_numbers::{ProofResult, Prover};
use crate::games::game::Game;
use crate::games::types::{Colour, Move};

const BYTES_PER_POSITION: usize = 48;
const MAX_DEPTH: usize = 10_000;
/// The number of moves that the prover may try to order the moves of a position that it has not
/// settled.
const EFFORT_FOR_ADVICE: i32 = 500;

struct PathNode {
    /// The moves that are still to be tried, with the next one last.
    untried: Vec<Move>,
    /// The number of plies to the attacker's win, judging by the moves tried so far.
    win: Option<u32>,
    /// The number of positions that were in the safe set before this one.
    safe_before: usize,
}

pub struct ExactProver {
    prover: Prover,
    game: Box<dyn Game>,
    attacker: Colour,
    path: Vec<PathNode>,
    safe: HashSet<u64>,
    /// The keys of `safe`, in the order in which they were added.
    found: Vec<u64>,
    max_positions: usize,
}

impl ExactProver {
    pub fn new(game: &dyn Game, bytes: usize) -> Self {
        Self {
            prover: Prover::counting_moves(bytes / 2),
            game: game.copy(),
            attacker: game.turn(),
            path: Vec::new(),
            safe: HashSet::new(),
            found: Vec::new(),
            max_positions: bytes / 2 / BYTES_PER_POSITION,
        }
    }

    /// Returns whether the prover is out of memory, so that it will never reach an answer.
    pub fn is_full(&self) -> bool {
        self.found.len() > self.max_positions || self.path.len() > MAX_DEPTH
    }

    /// Continues the proof of whether the mover wins, for about `effort` moves.
    pub fn ask(&mut self, mut effort: i32) -> ProofResult {
        if self.found.is_empty() {
            match self.prover.ask(self.game.as_mut(), effort) {
                ProofResult::NoWin => effort -= self.enter(),
                answer => return answer,
            }
        }
        while effort > 0 && !self.is_full() {
            let Some(node) = self.path.last_mut() else { break };
            effort -= 1;
            match node.untried.pop() {
                Some(mv) => effort -= self.try_move(mv),
                None => self.leave(),
            }
        }
        // If the start turned out to be won, the set is empty, and the next call finds the win in
        // the prover's table.
        if self.path.is_empty() && !self.found.is_empty() {
            ProofResult::NoWin
        } else {
            ProofResult::NotYet
        }
    }

    /// Tries one move from the current position, and returns the effort spent.
    fn try_move(&mut self, mv: Move) -> i32 {
        self.game.play(mv);
        let win = self.prover.proven_plies(self.game.as_ref());
        if win.is_none() && !self.safe.contains(&self.game.key()) {
            return self.enter();
        }
        self.back_up(win);
        0
    }

    fn enter(&mut self) -> i32 {
        let game = self.game.as_mut();
        let attacks = game.turn() == self.attacker;
        let moves = self.prover.moves(game);
        let win = (!attacks && moves.is_some()).then_some(0);
        let spent = self.prover.study(game, EFFORT_FOR_ADVICE);
        let mut untried = moves.unwrap_or_default();
        untried.sort_by_cached_key(|&mv| {
            game.play(mv);
            let promise =
                (self.safe.contains(&game.key()), Reverse(self.prover.left_to_fail(game)));
            game.undo();
            promise
        });
        let spent = spent + untried.len() as i32;
        self.path.push(PathNode { untried, win, safe_before: self.found.len() });
        self.safe.insert(game.key());
        self.found.push(game.key());
        spent
    }

    fn leave(&mut self) {
        let Some(PathNode { win, safe_before, .. }) = self.path.pop() else { return };
        if let Some(plies) = win {
            self.prover.note_win(self.game.as_ref(), plies);
            for key in self.found.drain(safe_before..) {
                self.safe.remove(&key);
            }
        }
        if !self.path.is_empty() {
            self.back_up(win);
        }
    }

    /// Takes back the last move and reports its result to the parent. `win` is the number of plies
    /// to the attacker's win, if there is one.
    fn back_up(&mut self, win: Option<u32>) {
        self.game.undo();
        let node = self.path.last_mut().expect("the position before the move");
        let win = win.map(|plies| plies + 1);
        if win.is_some() == (self.game.turn() == self.attacker) {
            (node.win, node.untried) = (win, Vec::new());
        } else {
            node.win = node.win.max(win);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::new_game;
    use crate::games::types::Setup;

    #[test]
    fn a_win_that_a_cycle_has_hidden_is_found() {
        let shogi = |sfen: &str| {
            new_game("shogi", &Setup { start: Some(sfen.into()), ..Setup::default() }).unwrap()
        };
        // When the position is reached by these moves, the mate passes through a repetition.
        let mut round = shogi("4k4/9/4B+R3/9/9/9/9/9/9 b p 1");
        let mut prover = Prover::new(1 << 20);
        prover.ask(round.as_mut(), 0);
        for text in ["4c2c", "5a4a"] {
            round.play(round.parse_move(text).ok().unwrap());
        }
        prover.study(round.as_mut(), 100_000);
        let mut game = shogi(&round.position());
        let mut exact = ExactProver { prover, ..ExactProver::new(game.as_ref(), 1 << 20) };
        assert!(matches!(exact.prover.ask(game.as_mut(), 100_000), ProofResult::NoWin));
        let answer =
            (0..100).map(|_| exact.ask(1000)).find(|it| !matches!(it, ProofResult::NotYet));
        let Some(ProofResult::Win(line)) = answer else { panic!("no win") };
        line.into_iter().for_each(|mv| game.play(mv));
        assert_eq!(game.outcome().unwrap().winner_name(), "black");
    }
}
