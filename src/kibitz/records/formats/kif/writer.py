from collections.abc import Iterator

from kibitz._core import Board
from kibitz.games import japanese, shogi_board
from kibitz.games.japanese import NUMERALS, SPELLINGS
from kibitz.games.shogi_board import FILES, HANDICAPS, RANKS
from kibitz.records.formats.format import at_ply, comment_lines, one_line
from kibitz.records.formats.kif.endings import WORDS
from kibitz.records.formats.kif.header import RATED_NAME
from kibitz.records.formats.shogi_endings import ending_word
from kibitz.records.record import Record, start_board
from kibitz.records.time_control import TimeControl

_SIDES = {"black": "先手", "white": "後手"}
_HANDICAP_NAMES = {start: name for name, _, start in HANDICAPS}
# The format has no word for a plain draw, and programs read 持将棋 as one.
_KIF_WORDS = {csa: kif for kif, csa in reversed(WORDS.items())} | dict.fromkeys(
    ("HIKIWAKE", "MAX_MOVES"), "持将棋"
)


def write(record: Record) -> str:
    board = start_board(record)
    lines = [*_header(record, board), "手数----指手---------消費時間--"]
    spent = {"black": 0, "white": 0}
    for ply, text in enumerate(record.moves):
        code = board.parse(text)
        line = f"{ply + 1:4} {japanese.with_origin(board, code)}"
        if (seconds := at_ply(record.times, ply)) is not None and 0 <= seconds < 1e6:
            spent[board.turn] += round(seconds)
            line += _times(round(seconds), spent[board.turn])
        lines.append(line)
        if (score := at_ply(record.evals, ply)) is not None:
            lines.append(f"**評価値={score:.0f}")
        # A space keeps a comment that opens with * or # from reading as an engine's.
        lines += [
            f"*{' ' * line.startswith(('*', '#'))}{line}" for line in comment_lines(record, ply)
        ]
        board.play(code)
    return "\n".join([*lines, *_ending(record, board), ""])


def _times(now: int, total: int) -> str:
    hours, minutes = divmod(total // 60, 60)
    return f"   ({now // 60:2}:{now % 60:02}/{hours:02}:{minutes:02}:{total % 60:02})"


def _header(record: Record, board: Board) -> Iterator[str]:
    values = {
        "開始日時": record.date and record.date.replace("-", "/"),
        "棋戦": record.event,
        "場所": record.site,
    }
    if control := TimeControl.parse(record.time_control):
        minutes, seconds = divmod(round(control.base), 60)
        increment = f"+{control.increment:.0f}秒加算" if control.increment else ""
        values["持ち時間"] = f"{minutes}分{f'{seconds}秒' if seconds else ''}{increment}"
        values["秒読み"] = f"{control.byoyomi:.0f}秒" if control.byoyomi else None
    yield from (f"{key}：{one_line(value)}" for key, value in values.items() if value)
    if record.start in _HANDICAP_NAMES:
        yield f"手合割：{_HANDICAP_NAMES[record.start]}"
    else:
        yield from _diagram(board)
    for colour, side in _SIDES.items():
        name = one_line(record.players.get(colour, ""))
        yield f"{side}：{name}"
        # An empty rating says that the number in "Bot (2024)" is part of the name.
        if colour in record.ratings or RATED_NAME.fullmatch(name.strip()):
            yield f"{side}レート：{record.ratings.get(colour, '')}"


def _diagram(board: Board) -> Iterator[str]:
    def cell(piece: str | None) -> str:
        return (" " if piece.isupper() else "v") + SPELLINGS[piece.upper()][1] if piece else " ・"

    def hand(*, black: bool) -> str:
        held = [
            SPELLINGS[letter.upper()][1]
            + "十" * (count >= 10)
            + ["", *NUMERALS][count % 10] * (count > 1)
            for letter, count in shogi_board.hands(board).items()
            if letter.isupper() == black
        ]
        return "\u3000".join(held) or "なし"

    yield f"後手の持駒：{hand(black=False)}"
    yield "  ９ ８ ７ ６ ５ ４ ３ ２ １"
    yield f"+{'-' * 27}+"
    for rank in RANKS:
        cells = "".join(cell(shogi_board.piece_at(board, (file, rank))) for file in FILES)
        yield f"|{cells}|{NUMERALS[rank - 1]}"
    yield f"+{'-' * 27}+"
    yield f"先手の持駒：{hand(black=True)}"
    yield f"{_SIDES[board.turn]}番"


def _ending(record: Record, board: Board) -> Iterator[str]:
    word = ending_word(record, board) or "CHUDAN"
    if word.endswith("ILLEGAL_ACTION"):
        kif_word = "反則勝ち" if record.winner == board.turn else "反則負け"
    elif record.ending == "perpetual-check" and record.winner == board.turn:
        kif_word = "反則勝ち"
    else:
        kif_word = _KIF_WORDS[word]
    yield f"{board.ply + 1:4} {kif_word}"
    yield f"まで{board.ply}手で" + (
        f"{_SIDES[record.winner]}の勝ち" if record.winner in _SIDES else kif_word
    )
