import pytest
from helpers import GAMES, random_record, write_games

import kibitz
from kibitz import KibitzError, Record


@pytest.mark.parametrize(
    ("game", "arch"),
    [*((game, "default") for game in GAMES), ("chess", "lstm"), ("shogi", "resnet")],
)
def test_credit_is_the_change_in_the_movers_expected_score(tiny_model, game, arch):
    model, record = kibitz.load(tiny_model(game, arch)), random_record(game, 3, 6)
    predictions = model.predict_batch([record.moves[:ply] for ply in range(7)])
    to_move = [each.win + each.draw / 2 for each in predictions]
    review = kibitz.review(record, model)
    assert [each.move for each in review.moves] == record.moves
    for ply, each in enumerate(review.moves):
        assert (each.ply, each.score) == (ply + 1, pytest.approx(to_move[ply], abs=1e-5))
        assert each.credit == pytest.approx(1 - to_move[ply + 1] - to_move[ply], abs=1e-5)
        likely = predictions[ply].moves and dict(predictions[ply].moves)[each.move]
        assert each.probability == (likely and pytest.approx(likely, abs=1e-5))
    assert review.credit(2, 5) == pytest.approx(to_move[5] - to_move[1], abs=1e-5)
    assert review.credit(3, 5) == pytest.approx(1 - to_move[5] - to_move[2], abs=1e-5)


def test_the_rules_decide_the_last_position(tiny_model):
    def last(game, moves, **fields):
        move = kibitz.review(
            Record(game=game, moves=moves.split(), **fields), tiny_model(game)
        ).moves[-1]
        return move, move.score + move.credit

    mate, score = last("chess", "f3 e5 g4 Qh4#")
    assert (mate.move, mate.best, mate.label, score) == ("d8h4", "d8h4", None, pytest.approx(1))
    foul, score = last("gomoku", "e8 a1 g8 c1 i8 e1 k8 g1 h8", rules="renju")
    assert (foul.label, foul.probability, score) == ("blunder", 0, pytest.approx(0))
    assert foul.best != "h8"
    repetition = "Nf3 Nf6 Ng1 Ng8 " * 2
    assert last("chess", repetition, winner="draw")[1] == pytest.approx(0.5, abs=1e-9)
    assert last("chess", repetition, winner="white")[1] != pytest.approx(0.5, abs=1e-9)


def test_a_game_is_picked_from_records(tiny_model, tmp_path):
    path, model = write_games(tmp_path / "a.pgn", "chess", 3, plies=4), tiny_model("chess")
    review = kibitz.review(path, model, index=3)
    assert review.record == list(kibitz.read(path))[2]
    for attempt, message in (
        (lambda: kibitz.review(path, model, index=4), "hold 3 games"),
        (lambda: kibitz.review(path, tiny_model("shogi")), "cannot review chess"),
        (lambda: kibitz.review(path, tiny_model("chess", "policy-cnn")), "predicts only moves"),
        (lambda: review.credit(3, 5), "not within 1 to 4"),
    ):
        with pytest.raises(KibitzError, match=message):
            attempt()
