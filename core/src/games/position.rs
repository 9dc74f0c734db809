//! The `Position` trait: a game's rules as alpha-beta needs them. The search is compiled separately
//! for each game, and move lists live on the stack.

use crate::games::move_list::MoveList;
use crate::games::move_prior::MovePrior;
use crate::games::types::{Colour, Move, Setup};

/// A score for the side to move. `nnue::ONE` is one unit of the log-odds of the expected score.
pub type Score = i32;

/// A result that the rules give without a search, for the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RulesVerdict {
    /// The mover wins in this many plies. `Loss` counts in the same way.
    Win(u8),
    Loss(u8),
    Draw,
    /// The opponent should not have played the line that led here, although it is no mate: it gave
    /// perpetual check, or returned to the same board with fewer pieces in hand. `Behind` says the
    /// same of the mover.
    Ahead,
    Behind,
}

/// A group of moves that `Position::generate` can produce. All other moves are *quiet*, and come
/// from `MovePrior::add_quiet`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveStage {
    /// The moves that change the score at once: captures and promotions, or strong fours.
    Noisy,
    /// The moves that quiescence tries when not in check. The number counts the plies since
    /// quiescence began.
    Quiescent(u32),
}

/// A position that alpha-beta can search, with the moves that led to it.
pub trait Position: MovePrior + Clone + Send + Sync + 'static {
    /// Whether the reply to a check is extended by a ply, because there is only one.
    const EXTENDS_EVASIONS: bool = false;
    /// A position is not quiet enough to train on if a noisy move's exchange wins this much.
    const UNSETTLED: Score;
    /// The number of values that `piece_to` can return.
    const PIECE_TO_COUNT: usize;

    fn start(setup: &Setup) -> Result<Self, String>;

    fn turn(&self) -> Colour;

    /// Returns a hash of everything that decides the legal moves. It is never saved, so it may
    /// change.
    fn key(&self) -> u64;

    /// Returns the key after a move, so that its table entry can be prefetched. It may be wrong for
    /// special moves.
    fn approximate_key_after(&self, mv: Move) -> u64;

    /// Returns hashes of parts of the position, which index the correction history.
    fn partial_keys(&self) -> [u64; 3];

    /// Returns whether the mover is in check, or has a four to block.
    fn in_check(&self) -> bool;

    /// Returns what the rules decide about a position that is `ply` plies from the root.
    ///
    /// One repetition of a position from below the root ends the game. Any other position must
    /// recur as often as the rules demand, as `Lookahead::cycle` explains.
    fn verdict(&self, ply: usize) -> Option<RulesVerdict>;

    /// Returns how many plies are left before a rule such as chess's fifty moves draws the game,
    /// unless a move resets its count.
    fn plies_left(&self) -> i32 {
        i32::MAX
    }

    /// Returns the result of a position in which `generate` gives no move.
    fn verdict_without_moves(&self) -> RulesVerdict;

    /// Returns a mate in one if a cheap test finds it. The mover must not be in check.
    fn mate_in_one(&self) -> Option<Move> {
        None
    }

    /// Adds the legal moves of a stage, each with a static rank on the scale of the history tables.
    fn generate(&self, stage: MoveStage, moves: &mut MoveList);

    /// Returns the rank of a legal move that is never generated. The root still orders such
    /// moves, so that it plays a natural one when every move loses.
    fn fallback_rank(&self, _mv: Move) -> i32 {
        i16::MIN.into()
    }

    /// Returns whether a legal move has so little effect that the root need not try it.
    fn is_pointless(&self, _mv: Move) -> bool {
        false
    }

    /// Returns whether `mv` is legal. It may be any 16 bits.
    fn is_legal(&self, mv: Move) -> bool;

    fn is_noisy(&self, mv: Move) -> bool;

    /// Returns whether a move could change the score too much to be pruned as futile.
    fn is_forcing(&self, mv: Move) -> bool;

    /// Returns the most that a move wins at once.
    fn gain(&self, mv: Move) -> Score;

    /// Returns whether the exchange that a move starts wins at least `threshold`, which may be
    /// negative (static exchange evaluation).
    fn see_at_least(&self, mv: Move, threshold: Score) -> bool;

    /// Returns an index for the moving piece and its destination, for the history tables.
    fn piece_to(&self, mv: Move) -> usize;

    fn play(&mut self, mv: Move);

    /// Returns whether null-move pruning is safe, because passing is surely no better than moving.
    /// The mover must not be in check.
    fn allows_null_move(&self) -> bool;

    /// Plays a null move.
    fn pass(&mut self);

    /// Takes back a move or a null move.
    fn undo(&mut self);

    /// Corrects the network's `score` for what its inputs do not show, such as a drawn ending.
    fn adjusted(&self, score: Score) -> Score {
        score
    }

    /// Returns whether the position is quiet, so that a static evaluation can be trusted.
    fn is_settled(&self) -> bool {
        if self.in_check() || self.verdict(0).is_some() {
            return false;
        }
        let mut moves = MoveList::new();
        self.generate(MoveStage::Noisy, &mut moves);
        !moves.iter().any(|each| self.see_at_least(each.mv(), Self::UNSETTLED))
    }

    /// Returns the position that the allowed `moves` lead to from `setup`.
    fn after(setup: &Setup, moves: &[Move]) -> Result<Self, String> {
        let mut position = Self::start(setup)?;
        moves.iter().for_each(|&mv| position.play(mv));
        Ok(position)
    }

    /// Plays a recorded game, and calls `each` before the move of every `wanted` ply. An illegal
    /// move is an error, unless it is the last, since a game can end with a foul.
    fn replay(
        mut self,
        moves: &[Move],
        wanted: &[bool],
        mut each: impl FnMut(&mut Self, usize),
    ) -> Result<(), String> {
        let needed = wanted.iter().rposition(|&is_wanted| is_wanted).map_or(0, |last| last + 1);
        for (ply, &mv) in moves[..needed].iter().enumerate() {
            if !self.is_legal(mv) {
                return if ply + 1 == moves.len() {
                    Ok(())
                } else {
                    Err(format!("an illegal move at ply {}", ply + 1))
                };
            }
            if wanted[ply] {
                each(&mut self, ply);
            }
            self.play(mv);
        }
        Ok(())
    }
}

/// Hashes a number with SplitMix64. It makes Zobrist keys at compile time, and seeded random
/// choices.
pub const fn splitmix64(number: u64) -> u64 {
    let bits = number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
