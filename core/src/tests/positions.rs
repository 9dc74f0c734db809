//! Tests each `Position` against its `Game`, whose rules the Python tests compare with other
//! libraries.

use std::collections::BTreeSet;

use super::{for_each_game, for_positions, from, setup_of};
use crate::games::chess::position::ChessPosition;
use crate::games::game::Game;
use crate::games::move_list::MoveList;
use crate::games::new_game;
use crate::games::position::{MoveStage, Position, RulesVerdict};
use crate::games::shogi::position::ShogiPosition;
use crate::games::types::Move;

pub fn of<P: Position>(game: &dyn Game) -> P {
    P::after(game.setup(), game.history()).unwrap()
}

/// Returns the noisy moves, and then the quiet ones.
fn generated<P: Position>(position: &P) -> [Vec<Move>; 2] {
    let (mut noisy, mut quiet) = (MoveList::new(), MoveList::new());
    position.generate(MoveStage::Noisy, &mut noisy);
    position.add_quiet(&mut quiet);
    [noisy, quiet].map(|moves| moves.iter().map(|each| each.mv()).collect())
}

fn all_generated<P: Position>(position: &P) -> Vec<Move> {
    generated(position).concat()
}

for_each_game!(the_move_prior_has_a_weight_for_each_value_of_each_feature);
fn the_move_prior_has_a_weight_for_each_value_of_each_feature<P: Position>(name: &str) {
    assert_eq!(P::WEIGHTS.len(), P::FEATURES.iter().sum::<usize>());
    for_positions(name, 10, |game| {
        of::<P>(game).describe_quiet(|_, values| {
            assert_eq!(values.len(), P::FEATURES.len());
            assert!(values.iter().zip(P::FEATURES).all(|(value, count)| value < count));
        });
    });
}

for_each_game!(generated_moves_are_legal_and_distinct);
fn generated_moves_are_legal_and_distinct<P: Position>(name: &str) {
    for_positions(name, 10, |game| {
        let (position, legal) = (of::<P>(game), BTreeSet::from_iter(game.legal_moves()));
        let (moves, context) = (all_generated(&position), game.position());
        let distinct = BTreeSet::from_iter(moves.iter().copied());
        assert!(distinct.len() == moves.len() && distinct.is_subset(&legal), "{context}");
        for (moves, is_noisy) in generated(&position).into_iter().zip([true, false]) {
            assert!(moves.into_iter().all(|mv| position.is_noisy(mv) == is_noisy), "{context}");
        }
        match name {
            "chess" => assert_eq!(distinct, legal, "{context}"),
            // Only moves that decline a promotion are left out.
            "shogi" => assert!(
                legal.difference(&distinct).all(|mv| distinct.contains(&(mv | 1 << 14))),
                "{context}"
            ),
            _ => {}
        }
    });
}

for_each_game!(any_bits_are_judged_as_the_game_judges_them);
fn any_bits_are_judged_as_the_game_judges_them<P: Position>(name: &str) {
    for_positions(name, 1, |game| {
        if game.history().len().is_multiple_of(5) {
            let position = of::<P>(game);
            let found = BTreeSet::from_iter((0..=Move::MAX).filter(|&mv| position.is_legal(mv)));
            assert_eq!(found, BTreeSet::from_iter(game.legal_moves()), "{}", game.position());
        }
    });
}

for_each_game!(keys_are_those_of_a_fresh_position);
fn keys_are_those_of_a_fresh_position<P: Position>(name: &str) {
    for_positions(name, 4, |game| {
        let Ok(fresh) = P::start(&setup_of(game)) else { return };
        let (mut position, keys) = (of::<P>(game), (fresh.key(), fresh.partial_keys()));
        assert_eq!((position.key(), position.partial_keys()), keys, "{}", game.position());
        for mv in game.legal_moves() {
            let likely = position.approximate_key_after(mv);
            position.play(mv);
            assert_ne!(position.key(), keys.0);
            if !is_special_chess_move(game, mv) {
                assert_eq!(position.key(), likely, "{mv} in {}", game.position());
            }
            position.undo();
        }
        if !position.in_check() {
            position.pass();
            assert_ne!(position.key(), keys.0);
            position.undo();
        }
        assert_eq!((position.key(), position.partial_keys()), keys);
        assert_eq!(all_generated(&position), all_generated(&fresh), "{}", game.position());
    });
}

/// Returns whether a chess move promotes, or changes the castling rights or the en passant square.
/// The approximate key may be wrong after such a move.
fn is_special_chess_move(game: &mut dyn Game, mv: Move) -> bool {
    let rights = |game: &dyn Game| -> Vec<String> {
        game.position().split(' ').skip(2).take(2).map(String::from).collect()
    };
    game.name() == "chess" && {
        let before = rights(game);
        mv >> 12 != 0 || after(game, mv, |game| rights(game) != before)
    }
}

/// Returns whether the mover wins within `plies` plies against every defence.
pub fn wins_within(game: &mut dyn Game, plies: u8) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner == Some(game.turn());
    }
    plies > 0
        && game
            .legal_moves()
            .into_iter()
            .any(|mv| after(game, mv, |game| loses_within(game, plies - 1)))
}

pub fn loses_within(game: &mut dyn Game, plies: u8) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner == Some(!game.turn());
    }
    plies > 0
        && game
            .legal_moves()
            .into_iter()
            .all(|mv| after(game, mv, |game| wins_within(game, plies - 1)))
}

fn after(game: &mut dyn Game, mv: Move, look: impl FnOnce(&mut dyn Game) -> bool) -> bool {
    game.play(mv);
    let found = look(game);
    game.undo();
    found
}

for_each_game!(verdicts_are_true);
fn verdicts_are_true<P: Position>(name: &str) {
    let mut checked = 0;
    for_positions(name, if name == "gomoku" { 4 } else { 15 }, |game| {
        let position = of::<P>(game);
        let stuck = all_generated(&position).is_empty().then(|| position.verdict_without_moves());
        let mut verdict = position.verdict(0).or(stuck);
        if verdict.is_none() && !position.in_check() && position.mate_in_one().is_some() {
            verdict = Some(RulesVerdict::Win(1));
        }
        let is_true = match verdict {
            // Looking further would take too long.
            Some(RulesVerdict::Win(3..) | RulesVerdict::Loss(3..))
                if game.size() > 9 || !game.history().len().is_multiple_of(9) =>
            {
                return;
            }
            Some(RulesVerdict::Loss(4..)) | None => {
                return assert!(game.outcome().is_none_or(|outcome| outcome.winner.is_none()));
            }
            Some(RulesVerdict::Win(plies)) => wins_within(game, plies),
            Some(RulesVerdict::Loss(plies)) => loses_within(game, plies),
            Some(RulesVerdict::Draw) => {
                game.outcome().is_some_and(|outcome| outcome.winner.is_none())
            }
            Some(RulesVerdict::Ahead | RulesVerdict::Behind) => return,
        };
        assert!(is_true, "{verdict:?} in {}", game.position());
        checked += 1;
    });
    assert!(checked >= 5);
}

#[test]
fn a_gomoku_move_that_is_left_out_against_a_threat_loses() {
    let mut checked = 0;
    for_positions("gomoku", 3, |game| {
        let position = of::<crate::games::gomoku::position::GomokuPosition>(game);
        if game.size() == 9 && position.verdict(0).is_none() && !position.allows_null_move() {
            let kept = all_generated(&position);
            for mv in game.legal_moves().into_iter().filter(|mv| !kept.contains(mv)).step_by(7) {
                assert!(
                    after(game, mv, |game| wins_within(game, 3)),
                    "{mv} in {}",
                    game.position()
                );
                checked += 1;
            }
        }
    });
    assert!(checked > 50);
}

#[test]
fn a_forcing_move_in_shogi_is_a_check() {
    for_positions("shogi", 3, |game| {
        let mut position = of::<ShogiPosition>(game);
        for mv in game.legal_moves() {
            let is_forcing = position.is_forcing(mv);
            position.play(mv);
            let checks = after(game, mv, |game| game.defences().is_some());
            assert_eq!(
                [is_forcing, position.in_check()],
                [checks; 2],
                "{mv} in {}",
                game.position()
            );
            position.undo();
        }
    });
}

#[test]
fn a_pawn_may_be_dropped_to_check_but_not_to_mate() {
    let pawn = |start| played::<ShogiPosition>("shogi", start, "").is_legal(81 << 7 | 1);
    assert!(pawn("8k/9/8G/9/9/9/9/9/K8 b P 1") && !pawn("7nk/9/7G1/9/9/9/9/9/K8 b P 1"));
}

#[test]
fn the_same_board_with_more_in_hand_is_ahead() {
    let moves = "P*1b 1a1b 9i9h 1b2a 9h8i 2a1a 8i9i";
    let position: ShogiPosition =
        played("shogi", "8k/9/9/9/9/9/9/9/K8 w P 1", &format!("1a2a 9i9h 2a2b 9h9i 2b1a {moves}"));
    assert_eq!([position.verdict(20), position.verdict(1)], [Some(RulesVerdict::Ahead), None]);
}

pub fn played<P: Position>(name: &str, start: &str, moves: &str) -> P {
    let mut game = new_game(name, &from(start)).unwrap();
    moves.split_whitespace().for_each(|text| game.play(game.parse_move(text).ok().unwrap()));
    of(game.as_ref())
}

#[test]
fn a_declaration_needs_its_points() {
    let verdict = |hand| {
        played::<ShogiPosition>(
            "shogi",
            &format!("+R+R+B+BKGGGG/+P+P7/9/9/9/9/9/9/4k4 b {hand} 1"),
            "",
        )
        .verdict(0)
    };
    assert_eq!([verdict("2P"), verdict("P")], [Some(RulesVerdict::Win(1)), None]);
}

#[test]
fn an_exchange_counts_the_pieces_behind() {
    let start = "3rk3/3r4/8/3p4/8/3R4/3R4/3QK3 w - - 0 1";
    let mv = new_game("chess", &from(start)).unwrap().parse_move("Rxd5").ok().unwrap();
    let position: ChessPosition = played("chess", start, "");
    assert!(position.see_at_least(mv, 100) && !position.see_at_least(mv, 101));
    let without_queen: ChessPosition = played("chess", &start.replace("3QK3", "4K3"), "");
    assert!(without_queen.see_at_least(mv, -390) && !without_queen.see_at_least(mv, -389));
}
