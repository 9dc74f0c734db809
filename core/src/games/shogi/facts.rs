//! What the default encoding says about one shogi move.

use rsshogi::types::{Bitboard, HandPiece, Piece, PieceType, Square};

use super::exchange::{Contest, attacks, value};
use super::mates::Mates;
use super::view::{CLASSES, KINDS, View, class_of, only};
use super::{PROMOTES, destination, moving_kind, origin};
use crate::games::features::{Fact, Features, age, band, fact, flag};
use crate::games::game::Move;

/// Wins of a pawn, a lance or knight, a general, and a bishop or rook.
const GAINS: [i32; 4] = [1, 3, 5, 8];
const BALANCES: [i32; 8] = [-6, -3, -1, 0, 1, 2, 5, 8];

pub fn describe(view: &View, mv: Move, mates: Mates, threatened: bool, out: &mut Features) {
    let step = Step::new(view, mv);
    let mating = fact(mates.replies.map_or(0, |replies| 1 + replies), 6)
        .by(flag(mates.threatens))
        .by(flag(mates.allows))
        .by(flag(threatened));
    out.add_move(view.index(step.from.unwrap_or(step.to)), view.index(step.to));
    out.facts([mating.by(step.safe).by(step.drop)]);
    out.facts(step.material());
    out.facts(step.threats_after());
    out.facts(step.attack());
    out.facts(step.defence());
    out.facts(step.history());
    out.facts(step.surroundings());
    out.facts(step.place());
}

/// A move, judged without playing it.
struct Step<'a> {
    view: &'a View<'a>,
    from: Option<Square>,
    to: Square,
    kind: PieceType,
    becomes: PieceType,
    captured: PieceType,
    /// The origin, if there is one, and the board after the move.
    left: Bitboard,
    occupied: Bitboard,
    /// What the piece attacks, and what it did before.
    reach: Bitboard,
    old_reach: Bitboard,
    /// For its destination, once it stands there.
    contest: Contest,
    /// What it takes, less what they win by an exchange there.
    exchange: i32,
    class: Fact,
    drop: Fact,
    safe: Fact,
    takes: Fact,
}

impl<'a> Step<'a> {
    fn new(view: &'a View, mv: Move) -> Self {
        let (now, us, from, to) = (view.now, view.us, origin(mv), destination(mv));
        let (kind, captured) = (moving_kind(now, mv), now.piece_on(to).piece_type());
        let becomes = if mv & PROMOTES != 0 { kind.promote() } else { kind };
        let occupied = now.pieces().and_not(only(from)) | only(Some(to));
        let contest = view.contests[to.to_index()];
        let contest = if from.is_some() { contest.without(us, kind) } else { contest };
        let exchange = value(captured) - contest.gain(us.flip(), value(kind));
        Self {
            view,
            from,
            to,
            kind,
            becomes,
            captured,
            left: only(from),
            occupied,
            reach: attacks(becomes, us, to, occupied),
            old_reach: from.map_or(Bitboard::EMPTY, |from| attacks(kind, us, from, now.pieces())),
            contest,
            exchange,
            class: fact(class_of(kind), CLASSES),
            drop: flag(from.is_none()),
            safe: flag(exchange >= 0),
            takes: flag(captured != PieceType::NONE),
        }
    }

    fn material(&self) -> [Fact; 6] {
        let &Self { view, contest, class, drop, .. } = self;
        let (us, zone) = (view.us, Bitboard::promotion_zone(view.us));
        let manner = match self.from {
            None => 1,
            Some(_) if self.becomes != self.kind => 2,
            Some(from) if self.kind.is_promotable() && (zone.test(from) || zone.test(self.to)) => 3,
            Some(_) => 0,
        };
        let piece = fact(self.kind.to_index() - 1, KINDS);
        let captured = fact(self.captured.to_index(), KINDS + 1);
        [
            piece.by(fact(manner, 4)).by(flag(view.now.is_in_check())),
            class.by(captured),
            band(self.exchange, BALANCES).by(class).by(drop),
            band(self.exchange, BALANCES).by(band(view.best_threat[0], GAINS)),
            fact(contest.count(us), 4).by(fact(contest.count(us.flip()), 4)).by(class).by(drop),
            band(contest.cheapest(us.flip()), [1, 2, 5, 8, 50]).by(class).by(drop),
        ]
    }

    /// The squares whose attackers change, and how many each side's line pieces gain or lose.
    fn changes(&self) -> (Bitboard, [i32; 2]) {
        let &Self { view, to, occupied, .. } = self;
        let (mut changed, mut opened) = (self.reach ^ self.old_reach, [0; 2]);
        let watchers =
            view.watchers[self.from.unwrap_or(to).to_index()] | view.watchers[to.to_index()];
        for at in watchers.and_not(self.left | only(Some(to))).iter() {
            let watcher = view.now.piece_on(at);
            let [before, after] = [view.now.pieces(), occupied]
                .map(|occupied| attacks(watcher.piece_type(), watcher.color(), at, occupied));
            changed |= before ^ after;
            opened[usize::from(watcher.color() != view.us)] +=
                after.count() as i32 - before.count() as i32;
        }
        if self.captured != PieceType::NONE {
            changed |= attacks(self.captured, view.us.flip(), to, occupied);
        }
        (changed, opened)
    }

    /// What the piece on `square` would be lost for after the move.
    fn hanging_after(&self, square: Square) -> i32 {
        let (now, prey) = (self.view.now, self.view.now.piece_on(square));
        let others =
            now.attackers_to(square, self.occupied).and_not(self.left | only(Some(self.to)));
        let mover = self.reach.test(square).then(|| Piece::from_parts(self.view.us, self.becomes));
        let contest = Contest::between(others.iter().map(|at| now.piece_on(at)).chain(mover));
        contest.gain(prey.color().flip(), value(prey.piece_type()))
    }

    fn threats_after(&self) -> [Fact; 4] {
        let &Self { view, exchange, safe, drop, takes, .. } = self;
        let (now, (changed, opened)) = (view.now, self.changes());
        let theirs = now.pieces_by_color(view.us.flip());
        let exposed = if opened[1] > 0 { changed } else { changed & (view.reach[1].once | theirs) };
        let gone = self.left | only(Some(self.to)) | now.pieces_by_type(PieceType::KING);
        let at_stake = exposed & now.pieces() | view.hanging_pieces[0] | view.hanging_pieces[1];
        let (mut ours, mut new, mut their_threat) = (0, 0, 0);
        for at in at_stake.and_not(gone).iter() {
            let before = view.hanging[at.to_index()];
            let gain = if changed.test(at) { self.hanging_after(at) } else { before };
            if theirs.test(at) {
                (ours, new) = (gain.max(ours), if gain > before { gain.max(new) } else { new });
            } else {
                their_threat = gain.max(their_threat);
            }
        }
        let balance = exchange.min(value(self.captured) - their_threat);
        [
            band(view.best_threat[1], GAINS).by(band(their_threat, GAINS)).by(safe).by(takes),
            band(new, GAINS).by(band(their_threat, GAINS)).by(band(exchange, [-1, 0])).by(drop),
            band(balance, BALANCES).by(band(ours, GAINS)),
            band(opened[0], [-4, -1, 0, 1, 3, 5]).by(band(opened[1], [-4, -1, 0, 1, 3])).by(safe),
        ]
    }

    fn attack(&self) -> [Fact; 4] {
        let &Self { view, reach, class, safe, drop, .. } = self;
        let ([ours, theirs], zone) = (&view.reach, Bitboard::promotion_zone(view.us));
        let (targets, mut fork) = (reach & view.now.pieces_by_color(view.us.flip()), [0; 2]);
        for target in targets.iter() {
            let prey = value(view.now.piece_on(target).piece_type());
            let gain = prey - if theirs.once.test(target) { value(self.kind) } else { 0 };
            fork = [fork[0].max(gain), fork[1].max(fork[0].min(gain))];
        }
        let entries = if zone.test(self.to) { reach } else { reach & zone };
        let entries = entries.and_not(view.now.pieces_by_color(view.us));
        let next_promotion = match self.becomes.is_promotable() {
            true if !entries.and_not(theirs.once).is_empty() => 2,
            true => usize::from(!(entries.and_not(theirs.twice) & ours.once).is_empty()),
            false => 0,
        };
        let contested = reach.and_not(self.old_reach) & ours.once & theirs.once;
        [
            band(fork[0], GAINS).by(band(fork[1], GAINS)).by(safe).by(drop),
            fact(next_promotion, 3).by(class).by(drop).by(safe),
            count(targets & ours.once, 3).by(count(contested, 4)).by(class).by(drop),
            count(reach & view.around_kings[1], 4)
                .by(count(reach & view.around_kings[0], 4))
                .by(safe),
        ]
    }

    fn defence(&self) -> [Fact; 5] {
        let &Self { view, to, left, reach, old_reach, class, safe, drop, .. } = self;
        let ([ours, theirs], now, them) = (&view.reach, view.now, view.us.flip());
        let worst = |pieces: Bitboard| {
            let losses =
                (pieces & view.hanging_pieces[0]).iter().map(|at| view.hanging[at.to_index()]);
            band(losses.max().unwrap_or(0), GAINS)
        };
        let holds = |kind| now.hand(them).count(kind) > 0;
        let kick = view.ahead(to, 1).filter(|&at| {
            let can_drop = holds(HandPiece::PAWN) && !view.pawn_files[1].test(at);
            !self.occupied.test(at) && (can_drop || theirs.by_class[0].test(at))
        });
        let backed = theirs.once.and_not(theirs.by_class[0]) | theirs.twice;
        let kick = kick.map_or(0, |at| 1 + usize::from(backed.test(at)));
        let unguarded = (old_reach.and_not(ours.twice) | left.and_not(ours.once)).and_not(reach);
        let guarded = reach.and_not(ours.once);
        let camp = Bitboard::promotion_zone(them).and_not(self.occupied);
        let holes = (camp & unguarded).count() as i32 - (camp & guarded).count() as i32;
        let friends = now.pieces_by_color(view.us).and_not(left);
        let covers_a_gap = !(view.gaps & (reach.and_not(old_reach) | only(Some(to)))).is_empty();
        [
            worst(left).by(worst(reach.and_not(left))).by(safe).by(drop),
            fact(kick, 3).by(class).by(drop).by(safe),
            flag(view.gaps.is_empty()).by(flag(covers_a_gap)).by(class).by(drop),
            band(holes, [-1, 0, 1, 2])
                .by(flag(holds(HandPiece::BISHOP)))
                .by(flag(holds(HandPiece::ROOK)))
                .by(class),
            count(friends & unguarded, 3).by(count(friends & guarded, 3)).by(class),
        ]
    }

    /// People answer what has just changed, and use what they have just taken.
    fn history(&self) -> [Fact; 7] {
        let &Self { view, from, to, class, safe, drop, .. } = self;
        let [last, own_last] = [0, 1].map(|back| view.recent(back).map(destination));
        let ([theirs, partners], fresh) = (view.recent_reach, self.reach.and_not(self.old_reach));
        let meet = |some: Bitboard, others: Bitboard| flag(!(some & others).is_empty());
        let own_age =
            age(from.map_or(view.hand_ages[self.kind.to_index()], |at| view.ages[at.to_index()]));
        let last_class = last.map_or(0, |at| class_of(view.now.piece_on(at).piece_type()));
        [
            own_age.by(class).by(drop),
            own_age.by(age(view.ages[to.to_index()])).by(self.takes).by(drop),
            self.bearing(last, 3).by(safe).by(drop),
            self.bearing(last, 1).by(fact(last_class, CLASSES)).by(class),
            self.bearing(own_last, 3).by(flag(from.is_some() && from == own_last)),
            flag(theirs.test(to))
                .by(meet(theirs, self.left))
                .by(meet(theirs, fresh))
                .by(meet(only(last), self.reach))
                .by(flag(view.abandoned.test(to)))
                .by(safe)
                .by(drop),
            flag(partners.test(to))
                .by(meet(partners, fresh))
                .by(meet(only(own_last), fresh))
                .by(class)
                .by(drop),
        ]
    }

    fn surroundings(&self) -> [Fact; 4] {
        let &Self { view, to, class, drop, .. } = self;
        let occupant = |rows| match view.ahead(to, rows) {
            None => 1,
            Some(at) if !self.occupied.test(at) => 0,
            Some(at) => {
                let piece = view.now.piece_on(at);
                2 + class_of(piece.piece_type()) + CLASSES * usize::from(piece.color() != view.us)
            }
        };
        let [ahead, beyond, behind] = [1, 2, -1].map(|rows| fact(occupant(rows), 2 + 2 * CLASSES));
        let on = |files: [Bitboard; 2]| flag(files[0].test(to)).by(flag(files[1].test(to)));
        [ahead, beyond, behind, on(view.pawn_files).by(on(view.rook_files))]
            .map(|each| each.by(class).by(drop))
    }

    fn place(&self) -> [Fact; 7] {
        let &Self { view, from, to, class, drop, .. } = self;
        let (across, back) = from.map_or((0, 0), |from| view.offset(from, to));
        let direction = fact((3 * (back.signum() + 1) + across.signum() + 1) as usize, 9);
        let in_hand = HandPiece::from_piece_type(self.kind);
        let held = in_hand.map_or(0, |kind| view.now.hand(view.us).count(kind)) as usize;
        let mobility = self.reach.and_not(view.now.pieces_by_color(view.us)).count() as i32;
        let [towards_ours, towards_theirs] = view.kings.map(|king| {
            let steps =
                |at| king.map(|king| view.offset(king, at)).map_or(0, |(x, y)| x.abs() + y.abs());
            band(from.map_or(0, |from| steps(from) - steps(to)), [0, 1])
        });
        let stage = band(view.now.game_ply().into(), [30, 60, 90]);
        [
            class.by(fact(from.map_or(81 + held.min(3), |at| view.index(at)), 85)),
            class.by(fact(view.index(to), 81)).by(drop),
            fact(self.kind.to_index() - 1, KINDS).by(direction),
            class.by(band(mobility, [1, 2, 3, 5, 8, 12])).by(drop),
            class.by(self.bearing(view.kings[0], 4)).by(drop),
            class.by(self.bearing(view.kings[1], 4)).by(drop),
            class.by(towards_ours).by(towards_theirs).by(stage),
        ]
    }

    /// Where the destination lies from `base`, up to `far` squares, left and right alike.
    fn bearing(&self, base: Option<Square>, far: i32) -> Fact {
        let (across, back) = base.map_or((far, far), |base| self.view.offset(base, self.to));
        fact(across.unsigned_abs() as usize, far as usize + 1)
            .by(fact((back + far).max(0) as usize, 2 * far as usize + 1))
    }
}

fn count(squares: Bitboard, values: usize) -> Fact {
    fact(squares.count() as usize, values)
}
