//! Plays whole games inside the core, to make training data or to compare two engines. It scores a
//! record's moves, and then plays on from its end.

use super::{AlphaBeta, Limits, PvLine, SearchControl};
use crate::games::game::Game;
use crate::games::position::{Score, splitmix64};
use crate::games::types::{Move, Outcome};
use crate::nnue::ONE;

/// A game is adjudicated as won after this many plies in which both sides agree on a lead of
/// `RESIGN_SCORE`.
const RESIGN_PLIES: usize = 4;
const RESIGN_SCORE: Score = 9 * ONE;
/// A match between two engines needs only the result, so its games end at a smaller lead.
const MATCH_RESIGN_SCORE: Score = 4 * ONE;
/// A game of at least `MIN_DRAW_PLY` plies is adjudicated as drawn after this many plies with
/// scores within `DRAW_SCORE` of zero.
const DRAW_PLIES: usize = 12;
const DRAW_SCORE: Score = 6;
const MIN_DRAW_PLY: usize = 90;

pub struct SelfPlayPlan {
    /// The number of nodes to search in each position. In a match it is exact, and otherwise it is
    /// an average.
    pub nodes: u64,
    /// The record's moves before this ply get no score.
    pub first_scored: usize,
    /// The ply up to which the game is played on after the record. Reaching it is a draw, and 0
    /// means that the game is not played on.
    pub move_limit: usize,
    /// This many moves after the record are chosen at random among the best four.
    pub varied_plies: usize,
    pub seed: u64,
}

#[derive(Default)]
pub struct SelfPlayGame {
    /// The best move and its score in the position before each move, if that position was scored.
    pub advice: Vec<Option<(String, Score)>>,
    /// How the game ended, or `None` if it was not played on.
    pub outcome: Option<Outcome>,
}

/// Plays the `record`'s moves on `game`, and then the moves of the `engines`. These take turns, and
/// the first one moves first after the record.
pub fn play(
    engines: &mut [&mut dyn AlphaBeta],
    game: &mut dyn Game,
    record: &[Move],
    plan: &SelfPlayPlan,
) -> Result<SelfPlayGame, String> {
    let (mut played, is_match) = (SelfPlayGame::default(), engines.len() > 1);
    let limits = if is_match {
        Limits { nodes: plan.nodes, ..Limits::NONE }
    } else {
        // An iteration that is cut short gives no new score, so the hard limit is high enough to
        // let most of them finish.
        Limits {
            soft_nodes: plan.nodes * 2 / 3,
            nodes: plan.nodes.saturating_mul(4),
            ..Limits::NONE
        }
    };
    let resign_score = if is_match { MATCH_RESIGN_SCORE } else { RESIGN_SCORE };
    engines.iter_mut().for_each(|engine| engine.clear());
    for (ply, &mv) in record.iter().enumerate() {
        if !game.allows(mv) {
            return Err(format!("an illegal move at ply {}", ply + 1));
        }
        let is_open = || game.outcome().is_none_or(|outcome| !outcome.automatic);
        let lines = if ply >= plan.first_scored && is_open() {
            think(engines[0], game, limits, 1)?
        } else {
            Vec::new()
        };
        played.advice.push(lines.first().map(|best| (game.move_text(best.moves[0]), best.score)));
        game.play(mv);
    }
    let mut scores = Vec::new();
    while plan.move_limit > 0 && played.outcome.is_none() {
        let ply = game.history().len();
        played.outcome =
            game.outcome().or_else(|| adjudicated(game, &scores, resign_score, plan.move_limit));
        if played.outcome.is_none() {
            let choices = if ply < record.len() + plan.varied_plies { 4 } else { 1 };
            let lines = think(engines[scores.len() % engines.len()], game, limits, choices)?;
            // A score is learnt together with the move that followed, so it is kept only if the
            // best move is played.
            played
                .advice
                .push((choices == 1).then(|| (game.move_text(lines[0].moves[0]), lines[0].score)));
            scores.push(lines[0].score);
            game.play(
                lines[splitmix64(plan.seed ^ splitmix64(ply as u64)) as usize % lines.len()].moves
                    [0],
            );
        }
    }
    Ok(played)
}

fn think(
    engine: &mut dyn AlphaBeta,
    game: &dyn Game,
    limits: Limits,
    lines: usize,
) -> Result<Vec<PvLine>, String> {
    let control = SearchControl::new(limits);
    let moves = game.legal_moves();
    if !moves.is_empty() {
        engine.search(game, &moves, lines, &control)?;
    }
    Ok(control.report().lines)
}

/// Returns the adjudicated result, if there is one. `scores` has each mover's score, up to the move
/// just played.
fn adjudicated(
    game: &dyn Game,
    scores: &[Score],
    resign_score: Score,
    move_limit: usize,
) -> Option<Outcome> {
    let (ply, latest) = (game.history().len(), |plies| scores.rchunks_exact(plies).next());
    let is_lost = |scores: &[Score]| {
        scores.chunks(2).all(|pair| -pair[0] >= resign_score && pair[1] >= resign_score)
    };
    if latest(RESIGN_PLIES).is_some_and(is_lost) {
        Some(Outcome::win(!game.turn(), "adjudication"))
    } else if ply >= MIN_DRAW_PLY
        && latest(DRAW_PLIES)
            .is_some_and(|scores| scores.iter().all(|score| score.abs() <= DRAW_SCORE))
    {
        Some(Outcome::draw("adjudication"))
    } else {
        (ply >= move_limit).then(|| Outcome::draw("move-limit"))
    }
}
