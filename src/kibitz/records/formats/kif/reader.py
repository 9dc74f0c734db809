import re
from collections.abc import Iterator
from functools import partial

from kibitz._core import MATE
from kibitz.games import japanese, opponent
from kibitz.games.japanese import MOVE, NUMERALS, SIDE_MARKS
from kibitz.records.formats.format import Text
from kibitz.records.formats.kif.endings import VERDICTS, WORDS, summary_verdict
from kibitz.records.formats.kif.header import Header
from kibitz.records.formats.shogi_replay import Replay
from kibitz.records.items import Draft, Item, Skip
from kibitz.records.text import LOST, lines

# All but _KEY are for lines in NFKC form.
_KEY = re.compile(r"([^\s\d*#&|▲△☗☖][^\s：:]{0,20})\s*[：:]\s*(.*)")
_NUMBERED = re.compile(r"(\d{1,5})(?:\s+|\.\s*|(?=[▲△☗☖]))(?=\S)")
_TIME = re.compile(r"\s*+(?:\(\s*+(?:(\d{1,5}):\s*+(\d{1,5}))?[\s\d:./]*+\))?[\s+]*+")
_WORD = re.compile(rf"[{SIDE_MARKS}]?\s*([^\s\d({SIDE_MARKS}同{NUMERALS}][^\s\d(]*)")
_SUMMARY = re.compile(r"まで、?\s*(\d{1,5})\s*手(.*)")
_EVAL = re.compile(r"[*#].*?評価値\s*[= ]\s*([-+]?)(詰)?\s*(\d{0,6})")
_DIAGRAM = re.compile(r"\||\+-|9\s+8\s+7|[先後上下]手番|手数\s*[=-]|盤面")
#: Keys that belong at the top. Below a game's moves, they begin the next game.
_OPENING_KEY = re.compile(r"開始日時|対局日|棋戦|手合割|場所|表題|[先後上下]手(の持駒)?")


def read(text: Text) -> Iterator[Item]:
    game = _Game()
    for entry in lines(text.blocks):
        if isinstance(entry, Skip):
            game.skip = game.skip or entry
            continue
        number, line = entry
        if game.is_followed_by(line):
            yield from game.finish()
            game = _Game()
        game.take(number, line)
    yield from game.finish()


class _Game:
    def __init__(self) -> None:
        self.header = Header()
        self.replay: Replay | None = None
        self.skip: Skip | None = None
        self.line: int | None = None
        self.has_moves = False
        self.in_variation = False
        self.names_origins = False
        #: The number of the latest numbered line. A game from a diagram may start at any.
        self.number: int | None = None

    def is_followed_by(self, line: str) -> bool:
        if line[0] in "*&":
            return False
        key = _KEY.match(line)
        if not self.has_moves:
            # A header that was cut short ends where its first key comes again.
            return bool(
                key
                and key[1] == next(iter(self.header.values), None)
                and _OPENING_KEY.fullmatch(key[1])
            )
        if key:
            return bool(_OPENING_KEY.fullmatch(key[1]))
        over = self.replay and self.replay.ended and not self.in_variation
        restarts = over and re.match(rf"1\s+\S*\(\d\d\)|[{SIDE_MARKS}][1-9１-９]", line)
        return line.startswith(("#KIF", "手数--")) or bool(restarts)

    def take(self, number: int, line: str) -> None:
        # A foul breaks the record only once more moves follow, but the foul is the line to show.
        if not (self.replay and self.replay.foul):
            self.line = number
        try:
            self._take(line)
        except ValueError as cause:
            self.skip = self.skip or Skip(self.line, str(cause))

    def _take(self, line: str) -> None:
        if line[0] in "#&" or self.in_variation:
            return None
        if line[0] == "*":
            return self._comment(line[1:])
        plain = japanese.normal(line)
        numbered = _NUMBERED.match(plain)
        if _DIAGRAM.match(plain):
            self.header.take_diagram_line(line)
        elif summary := _SUMMARY.match(plain):
            self.has_moves = True
            self._summary(int(summary[1]), summary[2])
        elif key := _KEY.match(line):
            self.in_variation = key[1] == "変化" and self.has_moves
            self.header.values[key[1]] = key[2]
        elif self.skip:
            self.has_moves |= bool(MOVE.search(plain))
        elif self.replay and self.replay.ended and not MOVE.search(plain):
            pass
        elif numbered and (self.has_moves or _is_move_or_ending(plain[numbered.end() :])):
            self.has_moves = True
            self._numbered(int(numbered[1]), plain[numbered.end() :])
        elif MOVE.match(plain):
            self.has_moves = True
            self._unnumbered(plain)
        elif self.has_moves and plain.strip(SIDE_MARKS) in WORDS | VERDICTS:
            self._end(plain.strip(SIDE_MARKS))
        # Prose may stand around a record. Among its moves, it may be a move that was damaged.
        elif self.replay and not self.replay.ended and re.search(rf"[\d{SIDE_MARKS}{LOST}]", plain):
            raise ValueError(f"unreadable line {line[:40]!r}")
        return None

    def _started(self) -> Replay:
        self.replay = self.replay or Replay(self.header.start())
        return self.replay

    def _numbered(self, number: int, text: str) -> None:
        replay = self._started()
        if self.number is None and not self.header.has_diagram:
            self.number = 0
        if self.number is not None and number != self.number + 1:
            raise ValueError(f"moves are missing or repeated: {number} follows {self.number}")
        self.number = number
        found = MOVE.match(text) or _WORD.match(text)
        time = found and _TIME.fullmatch(text, found.end())
        if not found or not time or LOST in text:
            raise ValueError(f"unreadable move {text[:40]!r}")
        if found.re is _WORD:
            return self._end(found[1])
        replay.play(partial(japanese.resolve, found=found, names_origins=self.names_origins))
        self.names_origins |= bool(found["origin"])
        if time[1] and replay.is_running:
            replay.draft.note(replay.draft.times, 60 * int(time[1]) + int(time[2]))
        return None

    def _unnumbered(self, text: str) -> None:
        replay, at = self._started(), 0
        while found := MOVE.match(text, at):
            replay.play(partial(japanese.resolve, found=found))
            at = len(text) - len(text[found.end() :].lstrip(" \t、,"))
        if rest := text[at:]:
            if not (_SUMMARY.match(rest) or rest.strip(SIDE_MARKS) in WORDS | VERDICTS):
                raise ValueError(f"unreadable move {rest[:40]!r}")
            self._take(rest)

    def _end(self, word: str) -> None:
        replay = self._started()
        replay.end(WORDS.get(word, ""))
        if word in VERDICTS:
            mover_wins, replay.draft.ending = VERDICTS[word]
            replay.draft.winner = replay.board.turn if mover_wins else opponent(replay.board.turn)

    def _summary(self, plies: int, words: str) -> None:
        if self.skip:
            return
        replay = self._started()
        draft, (winner, ending) = replay.draft, summary_verdict(words)
        # Unnumbered moves have only this count to show that none was lost.
        if (
            self.number is None
            and not self.header.has_diagram
            and not 0 <= plies - draft.board.ply <= 1
        ):
            raise ValueError(
                f"the closing line counts {plies} moves, but there are {draft.board.ply}"
            )
        if winner and winner != draft.winner:
            draft.winner, draft.ending = winner, ending
        elif not replay.ended:
            draft.ending = ending
        if "詰" in words and not draft.winner and "不詰" not in words:
            replay.end("TSUMI")
        replay.ended = True

    def _comment(self, text: str) -> None:
        if not (self.replay and self.replay.is_running):
            return
        draft = self.replay.draft
        if (found := _EVAL.match(text)) and (found[2] or found[3]):
            score = MATE - int(found[3] or 0) if found[2] else int(found[3])
            draft.note(draft.evals, -score if found[1] == "-" else score)
        else:
            draft.comment(text)

    def finish(self) -> Iterator[Draft | Skip]:
        if self.skip:
            yield self.skip
        elif self.replay:
            draft = self.replay.finish()
            draft.tags = self.header.tags()
            # Shogi Wars names the winner in the header.
            marks = {"▲": "black", "△": "white", "先手": "black", "後手": "white"}
            draft.winner = draft.winner or marks.get(self.header.values.get("勝者", ""))
            yield draft
        elif self.header.values:
            yield Skip(self.line, "the record stops before its moves")


def _is_move_or_ending(text: str) -> bool:
    return bool(MOVE.match(text)) or text.startswith((*WORDS, *VERDICTS))
