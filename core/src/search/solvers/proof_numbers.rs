//! Depth-first proof-number search (Nagai, 2002), with weak proof numbers (Ueda et al., 2008),
//! which do not count a position twice when two lines lead to it.
//!
//! A cycle counts as a defence, and is remembered as one even where another path would avoid it. So
//! a win is always real, but in rare cases "no win" is wrong. `exact.rs` verifies that answer.

use crate::games::game::Game;
use crate::games::types::{Colour, Move};

const INFINITY: u32 = u32::MAX / 4;
const MAX_DEPTH: u32 = 127;
/// The effort allowed for proving again the parts of a winning line that the table has lost.
const EFFORT_FOR_A_LINE: i32 = 20_000;
const FIRST_SLOTS: usize = 1024;

pub enum ProofResult {
    Win(Vec<Move>),
    NoWin,
    /// The effort ran out. The next call continues from the table.
    NotYet,
}

/// The proof and disproof numbers from the mover's side: how much work remains to show that the
/// mover succeeds, and that it fails.
#[derive(Clone, Copy, Default)]
struct ProofNumbers {
    success: u32,
    failure: u32,
    /// The number of plies to the end of the game, once the attack is proven.
    plies: u32,
}

const UNKNOWN: ProofNumbers = ProofNumbers { success: 1, failure: 1, plies: 0 };
const UNLIMITED: ProofNumbers = ProofNumbers { success: INFINITY, failure: INFINITY, plies: 0 };

impl ProofNumbers {
    fn settled(succeeds: bool) -> Self {
        let (success, failure) = if succeeds { (0, INFINITY) } else { (INFINITY, 0) };
        Self { success, failure, plies: 0 }
    }

    fn of(children: &[(Move, ProofNumbers)]) -> Self {
        let open = || children.iter().map(|(_, child)| child.success).filter(|&number| number > 0);
        let success = children.iter().map(|(_, child)| child.failure).min().unwrap_or(INFINITY);
        let failure = open().max().map_or(0, |max| (max + open().count() as u32 - 1).min(INFINITY));
        Self {
            success,
            failure,
            plies: main_line(children).map_or(0, |(_, child)| child.plies + 1),
        }
    }
}

/// Returns the child with the quickest success, or if there is none, the slowest failure.
fn main_line(children: &[(Move, ProofNumbers)]) -> Option<&(Move, ProofNumbers)> {
    let successes = children.iter().filter(|(_, child)| child.failure == 0);
    let slowest = || children.iter().max_by_key(|(_, child)| child.plies);
    successes.min_by_key(|(_, child)| child.plies).or_else(slowest)
}

pub struct Prover {
    /// The transposition table, in which a new entry always replaces an old one. It starts small and
    /// grows, because most proofs take less time than clearing a large table would.
    table: Vec<(u64, ProofNumbers)>,
    max_slots: usize,
    /// The number of slots that are not empty.
    filled: usize,
    attacker: Colour,
    /// The ply of the position that `ask` was last called with.
    root: usize,
    effort: i32,
    /// Whether the moves of each new position are counted. A unit of effort then takes longer, but
    /// a hard problem needs far fewer.
    counts_moves: bool,
}

impl Prover {
    pub fn new(bytes: usize) -> Self {
        let max_slots = (bytes / size_of::<(u64, ProofNumbers)>()).max(1);
        let table = vec![Default::default(); max_slots.min(FIRST_SLOTS)];
        Self {
            table,
            max_slots,
            filled: 0,
            attacker: Colour::Black,
            root: 0,
            effort: 0,
            counts_moves: false,
        }
    }

    /// Returns a prover for hard problems, which counts the moves of each new position.
    pub(super) fn counting_moves(bytes: usize) -> Self {
        Self { counts_moves: true, ..Self::new(bytes) }
    }

    /// Tries to prove that the mover wins, within `effort` moves.
    pub fn ask(&mut self, game: &mut dyn Game, effort: i32) -> ProofResult {
        (self.attacker, self.root, self.effort) = (game.turn(), game.history().len(), effort);
        match self.explore(game, UNLIMITED, 0).0 {
            ProofNumbers { success: 0, .. } => {
                self.line(game).map_or(ProofResult::NotYet, ProofResult::Win)
            }
            ProofNumbers { failure: 0, .. } => ProofResult::NoWin,
            _ => ProofResult::NotYet,
        }
    }

    /// Searches a position below the last root, unless it is already settled. Returns the effort
    /// spent.
    pub(super) fn study(&mut self, game: &mut dyn Game, effort: i32) -> i32 {
        let ProofNumbers { success, failure, .. } = self.stored(game);
        self.effort = effort;
        if success != 0 && failure != 0 {
            self.explore(game, UNLIMITED, 0);
        }
        effort - self.effort
    }

    /// Returns the disproof number: how much work remains to show that the mover fails.
    pub(super) fn left_to_fail(&self, game: &dyn Game) -> u32 {
        self.stored(game).failure
    }

    /// Returns the number of plies to the attacker's win, if the table holds one.
    pub(super) fn proven_plies(&self, game: &dyn Game) -> Option<u32> {
        let numbers = self.stored(game);
        let left = if game.turn() == self.attacker { numbers.success } else { numbers.failure };
        (left == 0).then_some(numbers.plies)
    }

    pub(super) fn note_win(&mut self, game: &dyn Game, plies: u32) {
        self.store(
            game,
            ProofNumbers { plies, ..ProofNumbers::settled(game.turn() == self.attacker) },
        );
    }

    fn line(&mut self, game: &mut dyn Game) -> Option<Vec<Move>> {
        self.effort = EFFORT_FOR_A_LINE;
        let mut line = Vec::new();
        let is_whole = loop {
            let (numbers, next) = self.explore(game, UNLIMITED, 0);
            let left = if game.turn() == self.attacker { numbers.success } else { numbers.failure };
            let (0, Some(mv)) = (left, next) else { break left == 0 };
            game.play(mv);
            line.push(mv);
        };
        line.iter().for_each(|_| game.undo());
        is_whole.then_some(line)
    }

    /// Searches until either number reaches its limit or the effort runs out. Returns the numbers
    /// and the first move of the main line.
    fn explore(
        &mut self,
        game: &mut dyn Game,
        limits: ProofNumbers,
        ply: u32,
    ) -> (ProofNumbers, Option<Move>) {
        let attacks = game.turn() == self.attacker;
        let Some(moves) = self.moves(game).filter(|_| ply < MAX_DEPTH) else {
            return (self.store(game, ProofNumbers::settled(!attacks)), None);
        };
        let mut children: Vec<_> = moves.into_iter().map(|mv| (mv, self.known(game, mv))).collect();
        loop {
            let now = ProofNumbers::of(&children);
            if now.success >= limits.success || now.failure >= limits.failure || self.effort <= 0 {
                return (self.store(game, now), main_line(&children).map(|&(mv, _)| mv));
            }
            children.sort_by_key(|(_, child)| child.failure);
            let (mv, easiest) = children[0];
            let rival = children.get(1).map_or(INFINITY, |(_, child)| child.failure);
            // Staying with this child a little past its rival's number saves much switching between
            // the two (the 1 + epsilon trick).
            let limits = ProofNumbers {
                success: (limits.failure - now.failure + easiest.success).min(INFINITY),
                failure: limits.success.min(rival + rival / 4 + 1),
                plies: 0,
            };
            self.effort -= 1;
            game.play(mv);
            children[0].1 = self.explore(game, limits, ply + 1).0;
            game.undo();
        }
    }

    fn known(&mut self, game: &mut dyn Game, mv: Move) -> ProofNumbers {
        self.effort -= 1;
        game.play(mv);
        let is_mate = || game.defences().is_some_and(|defences| defences.is_empty());
        let numbers = if game.cycle(self.root).is_some() && !is_mate() {
            ProofNumbers::settled(game.turn() != self.attacker)
        } else {
            self.entry(game).unwrap_or_else(|| self.estimated(game))
        };
        game.undo();
        numbers
    }

    /// Returns the first numbers of a new position. The fewer moves its mover has, the less work it
    /// should take to show that the mover fails.
    fn estimated(&mut self, game: &dyn Game) -> ProofNumbers {
        if !self.counts_moves {
            return UNKNOWN;
        }
        let numbers = match self.moves(game).map(|moves| moves.len() as u32) {
            None => ProofNumbers::settled(true),
            Some(0) => ProofNumbers::settled(false),
            Some(moves) => ProofNumbers { failure: moves, ..UNKNOWN },
        };
        self.store(game, numbers)
    }

    /// Returns the attacks or the defences, or `None` if the defender is not under attack.
    pub(super) fn moves(&self, game: &dyn Game) -> Option<Vec<Move>> {
        if game.turn() == self.attacker { Some(game.attacks(true)) } else { game.defences() }
    }

    fn entry(&self, game: &dyn Game) -> Option<ProofNumbers> {
        let key = self.key(game);
        let (stored, numbers) = self.table[self.slot(key)];
        (stored == key).then_some(numbers)
    }

    fn stored(&self, game: &dyn Game) -> ProofNumbers {
        self.entry(game).unwrap_or(UNKNOWN)
    }

    fn store(&mut self, game: &dyn Game, numbers: ProofNumbers) -> ProofNumbers {
        if self.filled > self.table.len() / 8 && self.table.len() < self.max_slots {
            self.grow();
        }
        self.insert(self.key(game), numbers);
        numbers
    }

    fn insert(&mut self, key: u64, numbers: ProofNumbers) {
        let slot = self.slot(key);
        self.filled += usize::from(self.table[slot].0 == 0);
        self.table[slot] = (key, numbers);
    }

    fn grow(&mut self) {
        let slots = (4 * self.table.len()).min(self.max_slots);
        // The old table's empty slots are freed first, so that growing takes little extra memory.
        let mut entries = std::mem::take(&mut self.table);
        entries.retain(|&(key, _)| key != 0);
        entries.shrink_to_fit();
        (self.table, self.filled) = (vec![Default::default(); slots], 0);
        entries.into_iter().for_each(|(key, numbers)| self.insert(key, numbers));
    }

    fn key(&self, game: &dyn Game) -> u64 {
        let key = if self.attacker == Colour::Black { game.key() } else { !game.key() };
        // The lowest bit is set, because an empty slot has the key 0.
        key | 1
    }

    fn slot(&self, key: u64) -> usize {
        (key >> 1) as usize % self.table.len()
    }
}
