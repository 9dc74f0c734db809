"""Shogi squares, move codes and start positions, for the formats that spell them out."""

import re
from collections.abc import Mapping
from typing import NamedTuple, NoReturn, TypeAlias

from kibitz._core import Board, MoveError

#: File and rank, each from 1.
Square: TypeAlias = tuple[int, int]

#: In SFEN's letters, in the order of the codes for drops.
DROPS = "PLNSBRG"
HAND_ORDER = "RBGSNLP"
CSA_NAMES = {
    "P": "FU", "L": "KY", "N": "KE", "S": "GI", "G": "KI", "B": "KA", "R": "HI", "K": "OU",
    "+P": "TO", "+L": "NY", "+N": "NK", "+S": "NG", "+B": "UM", "+R": "RY",
}  # fmt: skip
FILES = range(9, 0, -1)
RANKS = range(1, 10)


class IllegalMoveError(MoveError):
    """A move that can be read, but not played."""


class FoulError(IllegalMoveError):
    """A move that could be made on a real board, but loses the game."""

    def __init__(self, board: Board, text: str, kind: str, destination: Square) -> None:
        super().__init__(f"illegal move {text!r}")
        self.destination = destination
        squares = ((file, rank) for file in FILES for rank in RANKS)
        kings = (at for at in squares if movers_piece(board, at) == "K")
        #: Where the mover's king stands afterwards.
        self.king = destination if kind == "K" else next(kings, None)


class Move(NamedTuple):
    #: A square, or the letter of the piece dropped.
    origin: Square | str
    destination: Square
    promotes: bool = False

    @classmethod
    def of(cls, code: int) -> "Move":
        origin = code >> 7 & 127
        source = _square(origin) if origin < 81 else DROPS[origin - 81]
        return cls(source, _square(code & 127), bool(code >> 14))

    @property
    def code(self) -> int:
        origin = (
            81 + DROPS.index(self.origin) if isinstance(self.origin, str) else _index(self.origin)
        )
        return _index(self.destination) | origin << 7 | self.promotes << 14


def _square(index: int) -> Square:
    return index // 9 + 1, index % 9 + 1


def _index(square: Square) -> int:
    return 9 * (square[0] - 1) + square[1] - 1


def piece_at(board: Board, square: Square) -> str | None:
    """In SFEN's letters: black's in upper case."""
    return board.piece_at(9 - square[0], square[1] - 1)


def movers_piece(board: Board, square: Square) -> str | None:
    """The kind, in upper case, of the piece there if it belongs to the side to move."""
    piece = piece_at(board, square)
    return piece.upper() if piece and piece.isupper() == (board.turn == "black") else None


def arrivals(board: Board, kind: str, to: Square) -> list[Square]:
    """Where the pieces of this kind stand that can legally move to `to`."""
    target = Move(to, to).code & 127
    origins = {Move.of(code).origin for code in board.legal_moves() if code & 127 == target}
    return [at for at in origins if not isinstance(at, str) and movers_piece(board, at) == kind]


def hands(board: Board) -> dict[str, int]:
    held = re.findall(r"(\d*)([A-Za-z])", board.position().split()[2])
    return {letter: int(count or 1) for count, letter in held}


def mover_holds(board: Board, kind: str) -> bool:
    return (kind if board.turn == "black" else kind.lower()) in hands(board)


def checked(board: Board, move: Move, text: str) -> int:
    """The code of a legal move. An illegal one is a foul only if its piece is there to move."""
    if board.allows(move.code):
        return move.code
    origin = move.origin
    kind = origin if isinstance(origin, str) else movers_piece(board, origin)
    if kind and (not isinstance(origin, str) or mover_holds(board, kind)):
        raise FoulError(board, text, kind, move.destination)
    raise IllegalMoveError(f"impossible move {text!r}")


def refuse_pass(_: Board) -> NoReturn:
    raise IllegalMoveError("null move")


def sfen(pieces: Mapping[Square, str], held: Mapping[str, int], turn: str) -> str:
    rows = "/".join("".join(pieces.get((file, rank), "1") for file in FILES) for rank in RANKS)
    rows = re.sub("1+", lambda empty: str(len(empty[0])), rows)
    counts = [(held.get(letter, 0), letter) for letter in HAND_ORDER + HAND_ORDER.lower()]
    hand = "".join(f"{count if count > 1 else ''}{letter}" for count, letter in counts if count)
    return f"{rows} {turn[0]} {hand or '-'} 1"


def _handicap(back_rank: str, second_rank: str) -> str:
    return f"{back_rank}/{second_rank}/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1"


#: Each handicap's name in KIF, its name in JKF, and its start.
HANDICAPS = [
    ("平手", "HIRATE", None),
    ("香落ち", "KY", _handicap("lnsgkgsn1", "1r5b1")),
    ("右香落ち", "KY_R", _handicap("1nsgkgsnl", "1r5b1")),
    ("両香落ち", "KY_2", _handicap("1nsgkgsn1", "1r5b1")),
    ("角落ち", "KA", _handicap("lnsgkgsnl", "1r7")),
    ("飛車落ち", "HI", _handicap("lnsgkgsnl", "7b1")),
    ("飛香落ち", "HIKY", _handicap("lnsgkgsn1", "7b1")),
    ("二枚落ち", "2", _handicap("lnsgkgsnl", "9")),
    ("三枚落ち", "3", _handicap("lnsgkgsn1", "9")),
    ("四枚落ち", "4", _handicap("1nsgkgsn1", "9")),
    ("五枚落ち", "5", _handicap("2sgkgsn1", "9")),
    ("左五枚落ち", "5_L", _handicap("1nsgkgs2", "9")),
    ("六枚落ち", "6", _handicap("2sgkgs2", "9")),
    ("左七枚落ち", "7_L", _handicap("2sgkg3", "9")),
    ("右七枚落ち", "7_R", _handicap("3gkgs2", "9")),
    ("八枚落ち", "8", _handicap("3gkg3", "9")),
    ("十枚落ち", "10", _handicap("4k4", "9")),
]
