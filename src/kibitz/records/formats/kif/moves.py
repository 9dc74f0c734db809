"""The lines of one run of moves in KIF or KI2: the game's own, or those of a variation."""

import re
from functools import partial

from kibitz.games import japanese, opponent
from kibitz.games.japanese import MOVE, NUMERALS, SIDE_MARKS
from kibitz.games.shogi_board import refuse_pass
from kibitz.records.formats.kif.endings import VERDICTS, WORDS, summary_verdict
from kibitz.records.formats.shogi_replay import Replay
from kibitz.records.text import LOST

# These are for lines in NFKC form.
NUMBERED = re.compile(r"(\d{1,5})(?:\s+|\.\s*|(?=[▲△☗☖]))(?=\S)")
SUMMARY = re.compile(r"まで、?\s*(\d{1,5})\s*手(.*)")
_MARK = r"\s*+(?P<mark>[!?]{1,2}+)?"
_AFTER_NUMBERED = re.compile(
    rf"{_MARK}\s*+(?:\(\s*+(?:(?P<m>\d{{1,5}}):\s*+(?P<s>\d{{1,5}}))?[\s\d:./]*+\))?[\s+]*+"
)
_AFTER_UNNUMBERED = re.compile(rf"{_MARK}[ \t、,]*+")
_WORD = re.compile(rf"[{SIDE_MARKS}]?\s*([^\s\d({SIDE_MARKS}同{NUMERALS}][^\s\d(+]*)")
_ENDINGS = (*WORDS, *VERDICTS)


class Moves:
    def __init__(self, replay: Replay, number: int | None) -> None:
        self.replay = replay
        #: The number before the first move's. A game from a diagram may leave it open.
        self.first = number
        self._is_numbered = False
        self._count = 0
        self._names_origins = False

    def take(self, text: str) -> None:
        """A line in NFKC form that is no header or comment."""
        if numbered := NUMBERED.match(text):
            if not self.replay.ended or MOVE.search(text):
                self._numbered(int(numbered[1]), text[numbered.end() :])
        elif summary := SUMMARY.match(text):
            self._summary(int(summary[1]), summary[2])
        elif MOVE.match(text):
            self._unnumbered(text)
        elif self.replay.ended:
            pass
        elif text.strip(SIDE_MARKS) in _ENDINGS:
            self._end(text.strip(SIDE_MARKS))
        # Prose may stand around a record. Among its moves, it may be a move that was damaged.
        elif re.search(rf"[\d{SIDE_MARKS}{LOST}]", text):
            raise ValueError(f"unreadable line {text[:40]!r}")

    def _numbered(self, number: int, text: str) -> None:
        if self.first is None:
            self.first = number - 1 - self._count
        if number != (last := self.first + self._count) + 1:
            raise ValueError(f"moves are missing or repeated: {number} follows {last}")
        self._count += 1
        self._is_numbered = True
        found = MOVE.match(text) or _WORD.match(text)
        rest = found and _AFTER_NUMBERED.fullmatch(text, found.end())
        if not found or not rest or LOST in text:
            raise ValueError(f"unreadable move {text[:40]!r}")
        if found.re is _WORD:
            return self._end(found[1])
        self._play(found, rest["mark"], names_origins=self._names_origins)
        self._names_origins |= bool(found["origin"])
        if rest["m"] and self.replay.is_running:
            draft = self.replay.draft
            draft.note(draft.times, 60 * int(rest["m"]) + int(rest["s"]))
        return None

    def _unnumbered(self, text: str) -> None:
        at = 0
        while (found := MOVE.match(text, at)) and (
            gap := _AFTER_UNNUMBERED.match(text, found.end())
        ):
            self._play(found, gap["mark"], names_origins=False)
            at = gap.end()
        if rest := text[at:]:
            if not (SUMMARY.match(rest) or rest.strip(SIDE_MARKS) in _ENDINGS):
                raise ValueError(f"unreadable move {rest[:40]!r}")
            self.take(rest)

    def _play(self, found: re.Match[str], mark: str | None, *, names_origins: bool) -> None:
        replay = self.replay
        if replay.illegal and replay.takes_king(japanese.destination(found)):
            return
        replay.play(partial(japanese.resolve, found=found, names_origins=names_origins))
        if mark and replay.is_running:
            replay.draft.mark(mark)

    def _end(self, word: str) -> None:
        replay = self.replay
        if word == "パス":
            return replay.play(refuse_pass)
        replay.end(WORDS.get(word, ""))
        if word in VERDICTS:
            mover_wins, replay.draft.ending = VERDICTS[word]
            turn = opponent(replay.board.turn) if replay.illegal else replay.board.turn
            replay.draft.winner = turn if mover_wins else opponent(turn)
        elif word not in WORDS:
            replay.comment(word)
        return None

    def _summary(self, plies: int, words: str) -> None:
        replay, draft = self.replay, self.replay.draft
        # Unnumbered moves have only this count to show that none was lost.
        if not self._is_numbered and self.first is not None:
            played = self.first + draft.board.ply - draft.fork
            if not 0 <= plies - played <= max(1, replay.left_out):
                raise ValueError(f"the closing line counts {plies} moves, but there are {played}")
        winner, ending, is_exact = summary_verdict(words)
        if is_exact or (winner and winner != draft.winner):
            draft.winner, draft.ending = winner, ending
        elif not replay.ended:
            draft.ending = ending
        if "詰" in words and not draft.winner and "不詰" not in words:
            replay.end("TSUMI")
        replay.stop()


def begins_moves(text: str) -> bool:
    if numbered := NUMBERED.match(text):
        text = text[numbered.end() :]
        return bool(MOVE.match(text)) or text.startswith(_ENDINGS)
    return bool(MOVE.match(text) or SUMMARY.match(text))
