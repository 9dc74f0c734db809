"""Showing the review of one game as text: a coach's account of it, or a table of some moves."""

from collections.abc import Sequence
from itertools import groupby

from kibitz.analysis.explaining.lines import numbered
from kibitz.analysis.explaining.terms import colour_term, term
from kibitz.analysis.review import overview
from kibitz.analysis.review.game import Review
from kibitz.analysis.review.move import ReviewedMove
from kibitz.analysis.review.overview import PlayerHeading, signed
from kibitz.analysis.review.timing import MoveTime
from kibitz.cli.review_views import COMMA, indented, lines, paragraphs, share
from kibitz.cli.terminal import aligned
from kibitz.games import GAMES, side_name
from kibitz.language import Phrase, Voice, joined, phrase, phrase_in
from kibitz.records.record import Record

_MAX_LESSONS = 8
#: The score sheet has this many move numbers on a line.
_SHEET_COLUMNS = 5
_VERDICTS = {
    "inaccuracy": lambda move: phrase("{move} is an inaccuracy", move=move),
    "mistake": lambda move: phrase("{move} is a mistake", move=move),
    "blunder": lambda move: phrase("{move} is a blunder", move=move),
}


def whole(review: Review, voice: Voice) -> Phrase:
    """Return the whole review: the summary, the moves, and then what can be learnt from them."""
    game, whose = review.record.game, _whose(review.record, review.moves)
    turns = joined((signed(game, each) for each in review.turning_points), COMMA)
    return paragraphs(
        _introduction(review),
        _figures(review, voice),
        _score_sheet(review, voice),
        lines(
            turns and phrase("Turning points: {moves}.", moves=turns),
            *overview.hurry_sentences(review),
        ),
        _lessons(review),
        _chances_given(review),
        _praise(review),
        lines(
            whose and phrase("The chances of finding a move are for {whose}.", whose=whose),
            phrase("To see every move's figures, add --plies 1-{last}.", last=len(review.moves)),
        ),
    )


def _players(record: Record) -> Phrase:
    """Return the line that names the players, which is empty if the record names neither."""

    def named(player: PlayerHeading, name: str) -> Phrase:
        if player.strength:
            name = phrase("{name} ({detail})", name=name, detail=player.strength)
        return phrase("{side}: {name}", side=player.side, name=name)

    players = overview.player_headings(record).values()
    return joined((named(each, each.name) for each in players if each.name), COMMA)


def _introduction(review: Review) -> Phrase:
    """Say who played, when and with what result, and name the opening."""
    record, opening = review.record, review.opening
    facts = [
        phrase("Played {date}.", date=record.date) if record.date else "",
        phrase("You had {side}.", side=_side(record, review.colour)) if review.colour else "",
        overview.result_sentence(record),
    ]
    said = [_players(record), joined(filter(None, facts))]
    if opening and opening.title:
        said.append(phrase("Opening: {name}.", name=opening.title))
    if opening:
        said += [indented(2, each) for each in overview.formations(record, opening)]
    if opening and opening.left_book:
        move = review.moves[opening.left_book - 1].numbered_move(record.game)
        said.append(phrase("{move} left the book.", move=move))
    return lines(*said)


def _side(record: Record, colour: str) -> Phrase:
    return side_name(record.game, colour, record.start)


def _figures(review: Review, voice: Voice) -> str:
    """Return the table of each side's accuracy, best moves and labels."""
    heads = [phrase("Inaccuracies"), phrase("Mistakes"), phrase("Blunders")]
    rows: list[list[str]] = [["", phrase("Accuracy"), phrase("Best moves"), *heads]]
    for colour, side in review.sides.items():
        name = _side(review.record, colour)
        if side.accuracy is not None:
            rows.append(
                [
                    phrase("{side} (you)", side=name) if colour == review.colour else name,
                    share(side.accuracy / 100),
                    share(side.best_share),
                    *map(str, (side.inaccuracies, side.mistakes, side.blunders)),
                ]
            )
    return aligned(voice.said(rows), right=range(1, len(rows[0]))) if rows[1:] else ""


def _score_sheet(review: Review, voice: Voice) -> str:
    """Return all the moves in columns, with a sign after each labelled or praised one."""
    cells = []
    for number, group in groupby(review.moves, lambda each: each.number):
        moves = list(group)
        marked = [joined([each.notation, overview.sign_of(each)], "") for each in moves]
        cells.append(voice.said(numbered(review.record.game, number, moves[0].colour, marked)))
    padded = [*cells, *[""] * (-len(cells) % _SHEET_COLUMNS)]
    return aligned(
        [padded[at : at + _SHEET_COLUMNS] for at in range(0, len(cells), _SHEET_COLUMNS)]
    )


def _lessons(review: Review) -> Phrase:
    """Explain the labelled moves that are most worth studying."""
    if not (lessons := review.lessons):
        if review.colour:
            return phrase("You made no mistakes or inaccuracies.")
        return phrase("Neither side made a mistake or an inaccuracy.")
    times = review.times
    told = (_lesson(review, x, times[x.ply - 1] if times else None) for x in lessons[:_MAX_LESSONS])
    return lines(phrase("Worth studying first:"), paragraphs(*told))


def _lesson(review: Review, move: ReviewedMove, time: MoveTime | None) -> Phrase:
    game = review.record.game
    verdict = phrase("{result}.", result=_VERDICTS[move.label or ""](signed(game, move)))
    before, after = share(move.score), share(move.score + move.credit)
    if review.colour:
        cost = phrase("Your chances fell from {before} to {after}.", before=before, after=after)
    else:
        cost = phrase(
            "{side}'s chances fell from {before} to {after}.",
            side=_side(review.record, move.colour),
            before=before,
            after=after,
        )
    hurry = overview.time_sentence(time) if time and time.hurry else ""
    better = move.numbered_line(game)
    if (found := move.best_probability) is not None:
        chance = share(found) if round(found, 2) else "<1%"
        better = phrase("{line} ({chance} find it)", line=better, chance=chance)
    details = [
        move.reason,
        phrase("Refutation: {line}", line=move.numbered_refutation(game))
        if move.refutation
        else "",
        phrase("Better: {line}", line=better),
    ]
    heading = joined(filter(None, [verdict, cost, hurry]))
    return lines(indented(2, heading), *(indented(4, each) for each in details if each))


def _chances_given(review: Review) -> str:
    """List the opponent's mistakes and whether each was punished, in a review for one player."""
    game, said = review.record.game, []
    for move, answer in zip(review.moves, review.moves[1:], strict=False):
        if not (move.is_mistake and answer.colour == review.colour):
            continue
        mistake, played = signed(game, move), signed(game, answer)
        if answer.is_mistake:
            told = phrase(
                "{move}: you missed {best}, and played {played}",
                move=mistake,
                best=numbered(game, answer.number, answer.colour, [answer.best_notation]),
                played=played,
            )
        else:
            told = phrase("{move}: you took the chance with {played}", move=mistake, played=played)
        said.append(indented(2, told))
    return lines(phrase("Your opponent's mistakes:"), *said) if said else ""


def _praise(review: Review) -> str:
    """List the moves that were the only good one, and hard to find."""
    said = [
        phrase("{move}: {why}", move=signed(review.record.game, each), why=each.reason or "")
        for each in review.moves
        if each.is_praised and review.colour in (None, each.colour)
    ]
    heading = phrase("The only good move, which few would find:")
    return lines(heading, *(indented(2, each) for each in said)) if said else ""


def _whose(record: Record, moves: Sequence[ReviewedMove]) -> str:
    """Return the words for the people whom the moves' probabilities describe."""
    by_colour = {each.colour: each.whose for each in moves if each.whose}
    if len(set(by_colour.values())) < 2:
        return next(iter(by_colour.values()), "")
    first, second = (
        phrase("{players} as {side}", players=whose, side=_side(record, colour))
        for colour, whose in by_colour.items()
    )
    return phrase("{first}, and {second}", first=first, second=second)


def run(review: Review, first: int, last: int, voice: Voice) -> Phrase:
    """Return the table of plies `first` to `last`, and what they gained or lost in all."""
    record, shown = review.record, review.moves[first - 1 : last]
    points, whose = f"{100 * review.credit(first, last):+.1f}", _whose(record, shown)
    table = lines(
        _players(record),
        phrase(
            "Score is the mover's expected score after the move, and credit is its change in "
            "percentage points."
        ),
        whose and phrase("Likely, and who finds a better move, are for {whose}.", whose=whose),
        _table(review, shown, voice),
    )
    earned = phrase_in(
        record.game,
        "Plies {first} to {last} earn {side} {points} percentage points.",
        first=first,
        last=last,
        side=colour_term(record.game, shown[0].colour, record.start),
        points=points,
    )
    return paragraphs(table, earned)


def _table(review: Review, moves: Sequence[ReviewedMove], voice: Voice) -> str:
    """Return the figures of each move, leaving out any column of figures that would be empty."""
    record, game, times = review.record, review.record.game, review.times
    spent = [times[each.ply - 1].spent if times else None for each in moves]
    figures: dict[str, list[str]] = {
        phrase_in("column", "Time"): ["" if x is None else overview.duration(x) for x in spent],
        phrase_in(game, "Evaluation"): [overview.evaluation_after(game, x) for x in moves],
        phrase_in("column", "Likely"): [share(x.probability) for x in moves],
        phrase_in("column", "Score"): [share(x.score + x.credit) for x in moves],
        phrase_in("column", "Credit"): [f"{100 * x.credit:+z.1f}" for x in moves],
    }
    leading = [
        [phrase_in(game, "Ply"), *(str(x.ply) for x in moves)],
        ["", *(colour_term(game, x.colour, record.start) for x in moves)],
        [phrase_in(game, "Move"), *(_numbered_unless_ply(game, x) for x in moves)],
    ]
    filled = [[head, *cells] for head, cells in figures.items() if any(cells)]
    remarks = [["", *(_kind(game, x) for x in moves)], ["", *(_remark(record, x) for x in moves)]]
    rows = list(zip(*leading, *filled, *remarks, strict=True))
    return aligned(voice.said(rows), right=[0, *range(len(leading), len(leading) + len(filled))])


def _numbered_unless_ply(game: str, move: ReviewedMove) -> str:
    """Write a move with its number, unless the table's column of plies shows that already."""
    is_plain = move.number == move.ply and not GAMES[game].pairs_moves
    return move.notation if is_plain else move.numbered_move(game)


def _kind(game: str, move: ReviewedMove) -> str:
    """Return a move's label, or a word or two about a move that has none."""
    if move.label:
        return term(game, move.label)
    if move.is_opening_stone:
        return phrase("opening stone")
    if move.is_praised:
        return phrase("only move")
    return phrase_in("move", "book") if move.is_book else ""


def _remark(record: Record, move: ReviewedMove) -> str:
    """Return the better move, or for an opening stone the player who placed it."""
    if move.label:
        return phrase("better: {move}", move=move.best_notation)
    if not move.placed_by:
        return ""
    placer = record.players.get(move.placed_by) or term(record.game, move.placed_by)
    return phrase("placed by {player}", player=placer)
