"""Routes about one position. They keep nothing, so games cannot be mixed up."""

from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from fastapi import APIRouter, Response

from kibitz._core import Board
from kibitz.analysis.people import probabilities, rating_ladder, whose
from kibitz.data.filters import ENDINGS
from kibitz.errors import KibitzError, check_choice
from kibitz.files import scratch_folder
from kibitz.games import GAMES, forced_outcome
from kibitz.model.model import Model
from kibitz.play.turn import Limits, Line, Thought, Turn
from kibitz.protocols.dialects import MAX_LEVEL
from kibitz.protocols.player_options import IMITATING
from kibitz.protocols.players import model_with_options
from kibitz.records.record import Record, record_of
from kibitz.records.writing import write
from kibitz.web import boards
from kibitz.web.requests import AnalysisRequest, GameRecord, MoveRequest, Position, Question
from kibitz.web.shelf import Shelf

Document = dict[str, Any]

_HASH, _LINE_PLIES, _MOVES_BY_RATING = 16, 8, 4


def routes(shelf: Shelf) -> APIRouter:
    router = APIRouter()

    def model_for(asked: Question, board: Board) -> Model:
        model = shelf.for_game(asked.model, asked.game)
        model.encoding.check_size(GAMES[asked.game].size_of(board))
        return model

    @router.get("/options")
    def options() -> Document:
        """The games, the models, and pictures of the chess pieces."""
        games = {
            name: {
                "rules": game.rules,
                "starts": boards.STARTS.get(name, {}),
                "format": game.format,
            }
            for name, game in GAMES.items()
        }
        pieces = boards.chess_pieces()
        return {"games": games, "models": shelf.cards(), "levels": MAX_LEVEL, "pieces": pieces}

    @router.post("/position")
    def position(asked: Position) -> Document:
        """The board after some moves, and the legal ones."""
        return boards.state(asked.board())

    @router.post("/predict")
    def predict(asked: Question) -> Document:
        """As `kibitz predict --json`."""
        model = model_for(asked, board := asked.board())
        size, rating = GAMES[asked.game].size_of(board), model.parsed_rating(asked.rating)
        known = rating and model.nearest_rating(rating)
        setup: Document = {"start": asked.start, "rules": asked.rules, "size": size}
        predicted = model.predict(asked.moves, rating=known and str(known), **setup)
        return predicted.as_dict() | {"whose": whose(model, rating)}

    @router.post("/ratings")
    def ratings(asked: Question) -> Document:
        """How the likeliest moves change with the mover's rating."""
        model = model_for(asked, board := asked.board())
        ladder = [] if forced_outcome(board) else rating_ladder(model)
        rungs = [probabilities(model, board, rating) for rating in ladder]
        moves = sorted(rungs[0] if rungs else [], key=lambda move: -max(r[move] for r in rungs))
        return {
            "ratings": [each.number for each in ladder],
            "moves": [
                {"move": board.text(move), "probabilities": [rung[move] for rung in rungs]}
                for move in moves[:_MOVES_BY_RATING]
            ],
        }

    @router.post("/move")
    def move(asked: MoveRequest) -> Document:
        """A move at a level or a rating, or in imitation, or else the evaluator's best."""
        model = model_for(asked, board := asked.board())
        given = {"level": asked.level, "rating": asked.rating}
        text = "".join(f",{key}={value}" for key, value in given.items() if value)
        if text or asked.imitate:
            model = shelf.imitator(asked.model, asked.game)
        elif len(model.heads) == 2:
            model = shelf.evaluator(model)
        if asked.imitate:
            text += IMITATING
        elif len(model.heads) == 2 or model.is_evaluator:
            text += f",hash={_HASH}"
        return {"move": board.text(_thought(model, text, board, asked.seconds, 1).move)}

    @router.post("/analyse")
    def analyse(asked: AnalysisRequest) -> Document:
        """The evaluator's best lines, with the mover's expected score."""
        model, board = shelf.evaluator(shelf.for_game(asked.model, asked.game)), asked.board()
        thought = _thought(model, f",hash={_HASH}", board, asked.seconds, asked.lines)
        return {"nodes": thought.nodes, "lines": [_line(board, each) for each in thought.lines]}

    @router.post("/record")
    def record(asked: GameRecord) -> Response:
        """The game as a file, in its usual format."""
        made = as_record(asked)
        return download(f"game.{GAMES[made.game].format}", lambda path: write([made], path))

    return router


def _thought(model: Model, options: str, board: Board, seconds: float, lines: int) -> Thought:
    if forced_outcome(board):
        raise KibitzError("The game is over.")
    player = model_with_options(model, options, is_limited=True)
    turn = Turn(board, Limits(movetime=seconds, overhead=0), lines=lines)
    return player.think(turn, np.random.default_rng())


def _line(board: Board, line: Line) -> Document:
    moves = line.moves[:_LINE_PLIES]
    steps = list(zip(accumulate(moves, Board.after, initial=board), moves, strict=False))
    return {
        "moves": [each.text(move) for each, move in steps],
        "notations": [each.notation(move) for each, move in steps],
        "score": (1 + line.value) / 2,
        "mate": line.mate,
    }


def as_record(asked: GameRecord) -> Record:
    check_choice("ending", asked.ending or "unknown", ENDINGS)
    return record_of(
        asked.board(),
        winner=asked.winner,
        ending=None if asked.ending == "unknown" else asked.ending,
        players={str(colour): name for colour, name in asked.players.items()},
    )


def download(name: str, write: Callable[[Path], object]) -> Response:
    with scratch_folder() as folder:
        write(path := folder / name)
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(path.read_bytes(), headers=headers, media_type="application/octet-stream")
