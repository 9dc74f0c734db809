//! The default shogi encoding of a position. `facts.rs` describes its moves.

use rsshogi::board::KING_ATTACKS;
use rsshogi::types::{Bitboard, Color, HandPiece, PieceType};

use super::exchange::value;
use super::view::{KINDS, View, only, union};
use super::{Shogi, destination, facts, mates, origin};
use crate::games::features::Features;
use crate::games::game::Move;

const RECENT_MOVES: usize = 4;

pub fn encode(game: &mut Shogi, moves: &[Move], out: &mut Features) {
    let (threatened, mates) = mates::find(&mut game.now, moves);
    let view = View::new(game);
    planes(&view, out);
    globals(&view, out);
    out.global(threatened);
    out.global(mates.iter().any(|each| each.replies.is_some() && each.threatens));
    for (&mv, mates) in moves.iter().zip(mates) {
        facts::describe(&view, mv, mates, threatened, out);
    }
}

fn planes(view: &View, out: &mut Features) {
    let now = view.now;
    let mut plane = |squares: Bitboard| out.plane(squares.iter().map(|at| view.index(at)));
    for (i, side) in [view.us, view.us.flip()].into_iter().enumerate() {
        for kind in 1..=KINDS {
            plane(now.pieces_for(PieceType::new(kind as i8), side));
        }
        let (reach, hanging) = (&view.reach[i], view.hanging_pieces[i]);
        reach.by_class.into_iter().for_each(&mut plane);
        [reach.once, reach.twice, reach.thrice, hanging].into_iter().for_each(&mut plane);
        let dear = hanging.iter().filter(|at| view.hanging[at.to_index()] >= 4);
        plane(union(dear.map(Bitboard::from_square)));
        plane(view.pawn_files[i]);
        plane(union(view.around_kings[i].iter().map(|at| KING_ATTACKS[at])));
        plane(now.blockers_for_king(side));
    }
    for back in 0..RECENT_MOVES {
        plane(only(view.recent(back).and_then(origin)));
        plane(only(view.recent(back).map(destination)));
    }
    out.planes(18, |square| 1 << (square % 9) | 1 << (9 + square / 9));
}

fn globals(view: &View, out: &mut Features) {
    let now = view.now;
    let mut material = [0; 2];
    for (i, side) in [view.us, view.us.flip()].into_iter().enumerate() {
        for kind in HandPiece::iter() {
            let held = now.hand(side).count(kind);
            out.global(held >= 1);
            out.global(held >= 2);
            material[i] += held as i32 * value(kind.to_piece_type());
        }
        out.global(now.hand(side).count(HandPiece::PAWN).min(8) as f32 / 4.0);
        let pieces = now.pieces_by_color(side).and_not(now.pieces_by_type(PieceType::KING));
        material[i] += pieces.iter().map(|at| value(now.piece_on(at).piece_type())).sum::<i32>();
        out.global((view.around_kings[i] & view.reach[1 - i].once).count() as f32 / 4.0);
        out.global(view.best_threat[i] as f32 / 8.0);
    }
    out.global(((material[0] - material[1]) as f32 / 20.0).clamp(-2.0, 2.0));
    out.global(now.is_in_check());
    out.global(view.us == Color::BLACK);
    out.global(f32::from(now.game_ply().min(160)) / 80.0);
}
