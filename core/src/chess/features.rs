//! The default chess encoding. Black's board is flipped, so that the mover always plays upwards.

use shakmaty::{Bitboard, Board, CastlingSide, Color, Position, Rank, Role, Square, attacks};

use super::exchange::{attacked_by, gain, threats, value};
use super::{Chess, destination, origin, unpack_allowed};
use crate::features::{Fact, Features, band, fact, flag};
use crate::game::Move;

const RECENT_MOVES: usize = 4;
/// Wins of a pawn, an exchange, a minor piece, a rook and a queen.
const GAINS: [i32; 5] = [1, 2, 3, 4, 6];
const BALANCES: [i32; 8] = [-5, -3, -1, 0, 1, 2, 4, 6];

pub fn encode(game: &Chess, moves: &[Move], out: &mut Features) {
    let view = View::new(game);
    view.planes(out);
    view.globals(out);
    for &mv in moves {
        view.describe(mv, out);
    }
}

/// What is worked out once for a position and shared by all its moves.
struct View<'a> {
    game: &'a Chess,
    board: &'a Board,
    us: Color,
    /// What the other side wins by taking the piece on each square.
    hanging: [i32; 64],
    our_best_threat: i32,
    their_best_threat: i32,
    passed_pawns: Bitboard,
    material_lead: i32,
    /// How much is left besides pawns: ending, late middle game, or full board.
    phase: Fact,
}

impl<'a> View<'a> {
    fn new(game: &'a Chess) -> Self {
        let (board, us) = (game.now.board(), game.now.turn());
        let mut hanging = [0; 64];
        let [our_best_threat, their_best_threat] = [us, !us].map(|side| {
            threats(board, side).fold(0, |best, (square, gain)| {
                hanging[square as usize] = gain;
                gain.max(best)
            })
        });
        let material = |squares: Bitboard| -> i32 {
            (squares & !board.kings()).into_iter().flat_map(|at| board.role_at(at)).map(value).sum()
        };
        Self {
            game,
            board,
            us,
            hanging,
            our_best_threat,
            their_best_threat,
            passed_pawns: passed_pawns(board, us) | passed_pawns(board, !us),
            material_lead: material(board.by_color(us)) - material(board.by_color(!us)),
            phase: band(material(board.occupied() & !board.pawns()), [21, 45]),
        }
    }

    fn index(&self, square: Square) -> usize {
        self.us.fold_wb(square, square.flip_vertical()) as usize
    }

    fn recent(&self, back: usize) -> Option<Move> {
        self.game.history.iter().rev().nth(back).copied()
    }

    fn planes(&self, out: &mut Features) {
        let board = self.board;
        let mut plane = |squares: Bitboard| out.plane(squares.into_iter().map(|at| self.index(at)));
        for side in [self.us, !self.us] {
            for role in Role::ALL {
                plane(board.by_piece(role.of(side)));
                plane(attacked_by(board, side, role));
            }
            let (mut once, mut twice) = (Bitboard::EMPTY, Bitboard::EMPTY);
            for from in board.by_color(side) {
                twice |= once & board.attacks_from(from);
                once |= board.attacks_from(from);
            }
            plane(once);
            plane(twice);
            for least in [1, 2, 4] {
                let pieces = board.by_color(side).into_iter();
                plane(pieces.filter(|&at| self.hanging[at as usize] >= least).collect());
            }
            plane(pinned(board, side));
            plane(self.passed_pawns & board.by_color(side));
        }
        for back in 0..RECENT_MOVES {
            plane(self.recent(back).map(origin).into_iter().collect());
            plane(self.recent(back).map(destination).into_iter().collect());
        }
        plane(self.game.now.castles().castling_rights());
        plane(self.game.now.legal_ep_square().into_iter().collect());
        out.planes(16, |square| 1 << (square % 8) | 1 << (8 + square / 8));
    }

    fn globals(&self, out: &mut Features) {
        let now = &self.game.now;
        for side in [self.us, !self.us] {
            for (role, usual) in Role::ALL.into_iter().zip([8.0, 2.0, 2.0, 2.0, 1.0]) {
                out.global(self.board.by_piece(role.of(side)).count() as f32 / usual);
            }
            for wing in CastlingSide::ALL {
                out.global(now.castles().has(side, wing));
            }
        }
        out.global((self.material_lead as f32 / 3.0).clamp(-1.0, 1.0));
        out.global((self.material_lead as f32 / 10.0).clamp(-2.0, 2.0));
        out.global(self.our_best_threat as f32 / 5.0);
        out.global(self.their_best_threat as f32 / 5.0);
        out.global(now.is_check());
        out.global(self.us.is_white());
        out.global(now.halfmoves().min(100) as f32 / 50.0);
        out.global(now.fullmoves().get().min(60) as f32 / 30.0);
    }

    fn describe(&self, code: Move, out: &mut Features) {
        let (us, them) = (self.us, !self.us);
        let mv = unpack_allowed(&self.game.now, code);
        let from = origin(code);
        let to = mv.castling_side().map_or(mv.to(), |wing| wing.king_to(us));
        let mut after = self.game.now.clone();
        after.play_unchecked(mv);
        let board = after.board();

        let won = mv.capture().map_or(0, value) + mv.promotion().map_or(0, |role| value(role) - 1);
        let exchange = won - gain(board, them, to);
        let their_threat = threats(board, them).map(|(_, gain)| gain).max().unwrap_or(0);
        let (mut our_threat, mut new_threats) = (0, 0);
        for (square, gain) in threats(board, us) {
            our_threat = gain.max(our_threat);
            new_threats += usize::from(gain > self.hanging[square as usize]);
        }
        let reach = board.attacks_from(to);
        let best_target = (reach & board.by_color(them) & !board.kings())
            .into_iter()
            .flat_map(|at| board.role_at(at))
            .max();
        let their_king = board.king_of(them).unwrap_or(to);
        let last_to = self.recent(0).map(destination);

        // Counting replies is dear, so it is done only where they may be few.
        let check = after.is_check();
        let few_pieces = (board.by_color(them) & !board.pawns()).count() <= 2;
        let replies = if check || few_pieces { after.legal_moves().len() } else { usize::MAX };
        let special = match (mv.castling_side(), mv.promotion()) {
            (Some(wing), _) => 1 + wing as usize,
            (_, Some(Role::Queen)) => 3,
            (_, Some(_)) => 4,
            _ if mv.is_en_passant() => 5,
            _ if self.passed_pawns.contains(from) => 6,
            _ => 0,
        };
        let again = match self.recent(1) {
            Some(own) if destination(own) == from => 1 + usize::from(origin(own) == to),
            _ => 0,
        };
        let repeats = self.game.repeats(&after, self.game.history.len() + 1);

        let piece = fact(mv.role() as usize - 1, 6);
        let role_or_none = |role: Option<Role>| fact(role.map_or(0, |role| role as usize), 6);
        let safe = flag(exchange >= 0);
        let lead = band(self.material_lead, [-2, 3]);
        let count = |squares: Bitboard, values| fact(squares.count(), values);
        let attackers = |side| count(board.attacks_to(to, side, board.occupied()), 3);
        let distance = |square: Square, values| fact(to.distance(square) as usize, values);
        let mobility = |squares: Bitboard| (squares & !board.by_color(us)).count() as i32;
        let freed = mobility(reach) - mobility(self.board.attacks_from(from));
        let facts = [
            piece.by(role_or_none(mv.capture())).by(lead),
            piece.by(band(exchange, BALANCES)),
            band(won - their_threat, BALANCES).by(band(self.our_best_threat, GAINS)),
            band(self.their_best_threat, GAINS).by(band(their_threat, GAINS)),
            band(self.our_best_threat, GAINS).by(band(our_threat, GAINS)).by(safe),
            fact(new_threats, 3).by(safe).by(flag(check)),
            flag(check).by(fact(replies, 5)).by(safe),
            fact(special, 7).by(safe).by(self.phase),
            flag(last_to == Some(to)).by(band(exchange, [0, 1])).by(piece),
            fact(again, 3).by(piece),
            fact(repeats, 3).by(lead),
            piece.by(role_or_none(best_target)).by(safe),
            flag(last_to.is_some_and(|at| reach.contains(at))).by(piece).by(safe),
            band(self.hanging[from as usize], GAINS).by(safe),
            attackers(us).by(attackers(them)).by(piece),
            piece.by(fact(self.index(from), 64)),
            piece.by(fact(self.index(to), 64)),
            piece.by(distance(their_king, 8)).by(self.phase),
            count(reach & attacks::king_attacks(their_king), 4).by(piece).by(safe),
            last_to.map_or(fact(7, 8), |at| distance(at, 8)),
            band(freed, [-3, 0, 1, 3, 6]).by(piece),
        ];
        out.add_move(self.index(from), self.index(to), facts);
    }
}

/// `side`'s pieces that alone shield its king or queen from a cheaper line piece.
fn pinned(board: &Board, side: Color) -> Bitboard {
    let mut pinned = Bitboard::EMPTY;
    for target in (board.kings() | board.queens()) & board.by_color(side) {
        let queens = if board.kings().contains(target) { board.queens() } else { Bitboard::EMPTY };
        let snipers = attacks::rook_attacks(target, Bitboard::EMPTY) & (board.rooks() | queens)
            | attacks::bishop_attacks(target, Bitboard::EMPTY) & (board.bishops() | queens);
        for sniper in snipers & board.by_color(!side) {
            let shields = attacks::between(target, sniper) & board.occupied();
            if !shields.more_than_one() {
                pinned |= shields & board.by_color(side);
            }
        }
    }
    pinned
}

fn passed_pawns(board: &Board, side: Color) -> Bitboard {
    let guards = board.by_piece(Role::Pawn.of(!side));
    let ahead = |rank: Rank, of: Rank| side.relative_rank(rank) > side.relative_rank(of);
    let pawns = board.by_piece(Role::Pawn.of(side)).into_iter();
    pawns
        .filter(|pawn| {
            let stops =
                |at: Square| at.file().distance(pawn.file()) <= 1 && ahead(at.rank(), pawn.rank());
            !guards.into_iter().any(stops)
        })
        .collect()
}
