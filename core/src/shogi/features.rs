//! The default shogi encoding. White's board is turned round, so that the mover always plays upwards.

use rsshogi::board::{KING_ATTACKS, Position};
use rsshogi::types::{Bitboard, Color, HandPiece, PieceType, Square};

use super::exchange::{Contest, attacks, value};
use super::{PROMOTES, Shogi, destination, legal_moves, origin, unpack};
use crate::features::{Fact, Features, band, fact, flag};
use crate::game::Move;

const RECENT_MOVES: usize = 4;
const KINDS: usize = 14;
/// Kinds that move alike share a class: P, L, N, S, golds, bishops, rooks, K.
const CLASSES: usize = 8;
const CLASS_OF: [usize; 15] = [0, 0, 1, 2, 3, 5, 6, 4, 7, 4, 4, 4, 4, 5, 6];
/// Wins of a pawn, a lance or knight, a general, and a bishop or rook.
const GAINS: [i32; 4] = [1, 3, 5, 8];
const BALANCES: [i32; 8] = [-6, -3, -1, 0, 1, 2, 5, 8];

pub fn encode(game: &mut Shogi, moves: &[Move], out: &mut Features) {
    let replies: Vec<_> = moves.iter().map(|&mv| replies_to_check(&mut game.now, mv)).collect();
    let view = View::new(game);
    view.planes(out);
    view.globals(out);
    for (&mv, replies) in moves.iter().zip(replies) {
        view.describe(mv, replies, out);
    }
}

/// How many answers there are to `mv`, if it gives check.
fn replies_to_check(position: &mut Position, mv: Move) -> Option<usize> {
    let mv = unpack(mv);
    position.gives_check_move(mv).then(|| {
        position.apply_move(mv);
        let replies = legal_moves(position).len();
        position.undo_move(mv).expect("the move just played");
        replies
    })
}

/// The squares that one side attacks.
#[derive(Default)]
struct Reach {
    by_class: [Bitboard; CLASSES],
    /// At least once, twice and three times.
    times: [Bitboard; 3],
}

impl Reach {
    fn of(position: &Position, side: Color) -> Self {
        let mut reach = Self::default();
        for from in position.pieces_by_color(side).iter() {
            let kind = position.piece_on(from).piece_type();
            let squares = attacks(kind, side, from, position.pieces());
            reach.by_class[CLASS_OF[kind.to_index()]] |= squares;
            let [once, twice, thrice] = reach.times;
            reach.times = [once | squares, twice | once & squares, thrice | twice & squares];
        }
        reach
    }
}

/// What is worked out once for a position and shared by all its moves. Pairs are ours, then theirs.
struct View<'a> {
    game: &'a Shogi,
    now: &'a Position,
    us: Color,
    places: [(u8, u8); 81],
    reach: [Reach; 2],
    kings: [Option<Square>; 2],
    contests: [Contest; 81],
    /// What the other side wins by taking the piece on each square.
    hanging: [i32; 81],
    our_hanging: Bitboard,
    /// The most that the side can win by a capture.
    best_threat: [i32; 2],
}

impl<'a> View<'a> {
    fn new(game: &'a Shogi) -> Self {
        let (now, us) = (&game.now, game.now.turn());
        let sides = [us, us.flip()];
        let reach = sides.map(|side| Reach::of(now, side));
        let contests = Contest::all(now);
        let (mut hanging, mut our_hanging, mut best_threat) = ([0; 81], Bitboard::EMPTY, [0; 2]);
        for square in now.pieces().and_not(now.pieces_by_type(PieceType::KING)).iter() {
            let piece = now.piece_on(square);
            let gain =
                contests[square.to_index()].gain(piece.color().flip(), value(piece.piece_type()));
            hanging[square.to_index()] = gain;
            let taker = usize::from(piece.color() == us);
            best_threat[taker] = gain.max(best_threat[taker]);
            if gain > 0 && piece.color() == us {
                our_hanging.set(square);
            }
        }
        let kings = sides.map(|side| Some(now.king_square(side)).filter(|king| !king.is_none()));
        let places = std::array::from_fn(|index| {
            let seen = if us == Color::BLACK { index } else { 80 - index } as u8;
            (8 - seen / 9, seen % 9)
        });
        Self { game, now, us, places, reach, kings, contests, hanging, our_hanging, best_threat }
    }

    /// Column and row, counted from the far left corner as the mover sees it.
    fn place(&self, square: Square) -> (i32, i32) {
        let (column, row) = self.places[square.to_index()];
        (column.into(), row.into())
    }

    fn index(&self, square: Square) -> usize {
        let (column, row) = self.place(square);
        (9 * row + column) as usize
    }

    /// Columns to the right and rows back from `base` to `square`.
    fn offset(&self, base: Square, square: Square) -> (i32, i32) {
        let (base, square) = (self.place(base), self.place(square));
        (square.0 - base.0, square.1 - base.1)
    }

    /// Where `square` lies from `base`, up to `far` squares, left and right alike.
    fn bearing(&self, base: Option<Square>, square: Square, far: i32) -> Fact {
        let (across, back) = base.map_or((far, far), |base| self.offset(base, square));
        fact(across.unsigned_abs() as usize, far as usize + 1)
            .by(fact((back + far).max(0) as usize, 2 * far as usize + 1))
    }

    fn recent(&self, back: usize) -> Option<Move> {
        self.game.history.iter().rev().nth(back).copied()
    }

    fn around_king(&self, side: usize) -> Bitboard {
        self.kings[side].map_or(Bitboard::EMPTY, |king| KING_ATTACKS[king])
    }

    fn planes(&self, out: &mut Features) {
        let now = self.now;
        let mut plane = |squares: Bitboard| out.plane(squares.iter().map(|at| self.index(at)));
        let union = |all: Bitboard, squares: Bitboard| all | squares;
        let only = |square: Option<Square>| square.map_or(Bitboard::EMPTY, Bitboard::from_square);
        for (i, side) in [self.us, self.us.flip()].into_iter().enumerate() {
            for kind in 1..=KINDS {
                plane(now.pieces_for(PieceType::new(kind as i8), side));
            }
            self.reach[i].by_class.into_iter().for_each(&mut plane);
            self.reach[i].times.into_iter().for_each(&mut plane);
            for least in [1, 4] {
                let pieces = now.pieces_by_color(side).iter();
                let hanging = pieces.filter(|at| self.hanging[at.to_index()] >= least);
                plane(hanging.map(Bitboard::from_square).fold(Bitboard::EMPTY, union));
            }
            let pawns = now.pieces_for(PieceType::PAWN, side).iter();
            plane(pawns.map(|at| Bitboard::file_mask(at.file())).fold(Bitboard::EMPTY, union));
            plane(
                self.around_king(i).iter().map(|at| KING_ATTACKS[at]).fold(Bitboard::EMPTY, union),
            );
            plane(now.blockers_for_king(side));
        }
        for back in 0..RECENT_MOVES {
            plane(only(self.recent(back).and_then(origin)));
            plane(only(self.recent(back).map(destination)));
        }
        out.planes(18, |square| 1 << (square % 9) | 1 << (9 + square / 9));
    }

    fn globals(&self, out: &mut Features) {
        let now = self.now;
        let mut material = [0; 2];
        for (i, side) in [self.us, self.us.flip()].into_iter().enumerate() {
            for kind in HandPiece::iter() {
                let held = now.hand(side).count(kind);
                out.global(held >= 1);
                out.global(held >= 2);
                material[i] += held as i32 * value(kind.to_piece_type());
            }
            out.global(now.hand(side).count(HandPiece::PAWN).min(8) as f32 / 4.0);
            let pieces = now.pieces_by_color(side).and_not(now.pieces_by_type(PieceType::KING));
            material[i] +=
                pieces.iter().map(|at| value(now.piece_on(at).piece_type())).sum::<i32>();
            out.global((self.around_king(i) & self.reach[1 - i].times[0]).count() as f32 / 4.0);
            out.global(self.best_threat[i] as f32 / 8.0);
        }
        out.global(((material[0] - material[1]) as f32 / 20.0).clamp(-2.0, 2.0));
        out.global(now.is_in_check());
        out.global(self.us == Color::BLACK);
        out.global(f32::from(now.game_ply().min(160)) / 80.0);
    }

    fn describe(&self, mv: Move, replies_to_check: Option<usize>, out: &mut Features) {
        let (now, us, them) = (self.now, self.us, self.us.flip());
        let (from, to) = (origin(mv), destination(mv));
        let kind = match from {
            Some(from) => now.piece_on(from).piece_type(),
            None => unpack(mv).dropped_piece().expect("a drop"),
        };
        let promotes = mv & PROMOTES != 0;
        let becomes = if promotes { kind.promote() } else { kind };
        let captured = now.piece_on(to).piece_type();
        let left = from.map_or(Bitboard::EMPTY, Bitboard::from_square);
        let occupied = now.pieces().and_not(left);
        let contest = self.contests[to.to_index()];
        let contest = if from.is_some() { contest.without(us, kind) } else { contest };
        let exchange = value(captured) - contest.gain(them, value(kind));

        let reach = attacks(becomes, us, to, occupied);
        let mut threats = [0; 2];
        for target in (reach & now.pieces_by_color(them)).iter() {
            let defended = self.reach[1].times[0].test(target);
            let prey = value(now.piece_on(target).piece_type());
            let gain = prey - if defended { value(kind) } else { 0 };
            threats = [threats[0].max(gain), threats[1].max(threats[0].min(gain))];
        }
        let worst = |pieces: Bitboard| pieces.iter().map(|at| self.hanging[at.to_index()]).max();
        let exposed = self.our_hanging.and_not(left);
        let defends = worst(exposed & reach).unwrap_or(0);
        let leaves = worst(exposed).unwrap_or(0);
        let escapes = worst(self.our_hanging & left).unwrap_or(0);

        let zone = Bitboard::promotion_zone(us);
        let manner = match from {
            None => 1,
            Some(_) if promotes => 2,
            Some(from) if kind.is_promotable() && (zone.test(from) || zone.test(to)) => 3,
            Some(_) => 0,
        };
        let (across, back) = from.map_or((0, 0), |from| self.offset(from, to));
        let direction = fact((3 * (back.signum() + 1) + across.signum() + 1) as usize, 9);
        let held = HandPiece::from_piece_type(kind).map_or(0, |kind| now.hand(us).count(kind));
        let [last_to, own_last_to] = [0, 1].map(|back| self.recent(back).map(destination));
        let their_lines = [1, 5, 6].iter().any(|&class| self.reach[1].by_class[class].test(to));

        let piece = fact(kind.to_index() - 1, KINDS);
        let class = fact(CLASS_OF[kind.to_index()], CLASSES);
        let (drop, safe) = (flag(from.is_none()), flag(exchange >= 0));
        let count = |squares: Bitboard, values| fact(squares.count() as usize, values);
        let mobility = reach.and_not(now.pieces_by_color(us)).count() as i32;
        let facts = [
            piece.by(fact(manner, 4)).by(flag(now.is_in_check())),
            piece.by(fact(captured.to_index(), KINDS + 1)),
            band(exchange, BALANCES).by(class).by(drop),
            fact(contest.count(us), 4).by(fact(contest.count(them), 4)).by(class).by(drop),
            band(contest.cheapest(them), [1, 2, 5, 8, 50]).by(class).by(drop),
            fact(replies_to_check.map_or(0, |replies| 1 + replies), 6).by(safe).by(drop),
            band(threats[0], GAINS).by(band(threats[1], GAINS)).by(safe).by(drop),
            band(escapes, GAINS).by(band(leaves, GAINS)).by(safe),
            band(defends, GAINS).by(flag(their_lines)).by(safe).by(drop),
            band(self.best_threat[0], GAINS).by(band(exchange, BALANCES)),
            self.bearing(last_to, to, 3).by(safe).by(drop),
            self.bearing(own_last_to, to, 3).by(flag(from.is_some() && from == own_last_to)),
            flag(last_to.is_some_and(|at| reach.test(at))).by(class).by(safe).by(drop),
            self.bearing(self.kings[0], to, 4).by(class).by(drop),
            self.bearing(self.kings[1], to, 4).by(class).by(drop),
            count(reach & self.around_king(1), 4)
                .by(count(reach & self.around_king(0), 4))
                .by(safe),
            class.by(fact(from.map_or(81 + (held as usize).min(3), |at| self.index(at)), 85)),
            class.by(fact(self.index(to), 81)).by(drop),
            piece.by(direction),
            band(mobility, [1, 2, 3, 5, 8, 12]).by(class).by(drop),
        ];
        out.add_move(self.index(from.unwrap_or(to)), self.index(to), facts);
    }
}
