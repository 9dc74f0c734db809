import pytest
from helpers import GAMES, write_games

import kibitz
from kibitz.records.advice import SELF_PLAY
from kibitz.selfplay import cycle


@pytest.mark.parametrize("game", GAMES)
def test_its_own_games_are_scored_to_the_end_and_the_same_on_any_number_of_workers(game, tmp_path):
    for workers in (1, 2):
        kibitz.generate(
            f"{game}-nnue", tmp_path / str(workers), games=4, nodes=200, parallel=workers
        )
    games = list(kibitz.read(tmp_path / "1"))
    assert games == list(kibitz.read(tmp_path / "2"))
    assert len(games) == 4
    for each in games:
        assert (each.event, bool(each.winner)) == (SELF_PLAY, True)
        assert [list(advice["moves"]) for advice in each.advice[8:]] == [[move] for move in each.moves[8:]]  # fmt: skip
        if each.winner != "draw":
            assert each.advice[-1]["score"] > 1000


def test_labels_are_for_the_mover_before_each_move(tmp_path):
    game = kibitz.Record(game="chess", moves=["f2f3", "e7e5", "g2g4", "a7a6", "a2a3"])
    kibitz.write([game], tmp_path / "game.jsonl")
    kibitz.generate("chess-nnue", tmp_path / "labelled", label=tmp_path / "game.jsonl")
    (labelled,) = kibitz.read(tmp_path / "labelled")
    assert (labelled.moves, labelled.winner, all(labelled.advice)) == (game.moves, None, True)
    assert labelled.advice[3] == {"score": 99_999, "moves": {"d8h4": 1}}


def test_an_imitator_can_learn_from_its_labels(tmp_path):
    games = write_games(tmp_path / "games.jsonl", "gomoku", 20, rules="renju")
    kibitz.generate("gomoku-nnue", tmp_path / "labelled", label=games, nodes=50)
    model = kibitz.train(tmp_path / "labelled", samples=64, channels=8)
    assert model.info["data"]["positions_with_advice"] > 300


def test_improve_makes_an_evaluator_from_nothing(tmp_path, monkeypatch, caplog):
    path = tmp_path / "m.kibitz"
    monkeypatch.setattr("kibitz.progress._FIRST_COUNT_SECONDS", 0)
    caplog.set_level("INFO", "kibitz")
    made = kibitz.improve(None, path, minutes=0.05, game="gomoku", size=9, arch="nnue", nodes=100)
    assert [each.split(":")[0] for each in caplog.messages] == ["Round 1"]
    model = kibitz.load(path)
    assert (model.architecture["name"], made.rounds[0].accepted) == ("nnue", True)
    assert kibitz.match(model, "random", games=4, nodes=100, opening_plies=0).score == 1


@pytest.mark.parametrize(
    ("model", "arch"), [("chess", "nnue"), ("chess-nnue", "default"), (None, "lstm")]
)
def test_improve_refuses_an_architecture_that_it_cannot_give(model, arch, tmp_path):
    with pytest.raises(kibitz.KibitzError, match="architecture"):
        kibitz.improve(model, tmp_path / "m.kibitz", minutes=1, game="chess", arch=arch)


@pytest.mark.parametrize("given", [None, "gomoku-nnue"])
def test_every_round_trains_from_the_model_that_the_run_was_given(given, tmp_path, monkeypatch):
    monkeypatch.setattr(cycle.Cycle, "_playing", 0.5)
    monkeypatch.setattr(cycle.Cycle, "has_time", property(lambda self: len(self.rounds.done) < 2))
    bases = []

    def train(*arguments, from_model, **options):
        bases.append(from_model and from_model.file.weights)
        return kibitz.train(*arguments, from_model=from_model, **options)

    monkeypatch.setattr(cycle, "train", train)
    options = {"game": "gomoku", "arch": "nnue", "nodes": 20, "minutes": 1}
    kibitz.improve(given, tmp_path / "m.kibitz", **options)
    assert bases == [given and kibitz.load(given).file.weights] * 2
