import numpy as np
import pytest

import kibitz
from kibitz import KibitzError, MatchResult
from kibitz.arena.elo import score_interval


@pytest.mark.parametrize(
    ("game", "suffix"), [("chess", "pgn"), ("shogi", "csa"), ("gomoku", "sgf")]
)
def test_the_saved_games_bear_out_the_result(tiny_model, tmp_path, game, suffix):
    path = tmp_path / f"games.{suffix}"
    result = kibitz.match(f"{tiny_model(game)},temperature=0.5", "random", games=5, output=path)
    games = list(kibitz.read(path))
    colours = [
        next(colour for colour, name in each.players.items() if name != "random") for each in games
    ]
    assert colours[0] != colours[1] != colours[2]
    assert result.wins == sum(
        each.winner == colour for each, colour in zip(games, colours, strict=True)
    )
    assert result.draws == sum(each.winner == "draw" for each in games)
    assert result.wins + result.draws + result.losses == result.games == 5


def test_the_seed_decides_the_games(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        kibitz.match(
            "random",
            "random",
            game="gomoku",
            size=9,
            rules="renju",
            games=130,
            seed=seed,
            output=tmp_path / name,
        )
    a, b, c = (list(kibitz.read(tmp_path / name)) for name in "abc")
    assert a == b != c
    assert {(each.rules, each.size) for each in a} == {("renju", 9)}


def test_players_that_never_vary_get_paired_openings(tiny_model, tmp_path):
    model = tiny_model("gomoku")
    assert kibitz.match(model, model, games=8, size=9, output=tmp_path / "a").score == 0.5
    assert len({tuple(game.moves) for game in kibitz.read(tmp_path / "a")}) == 4


def test_a_path_may_hold_commas(tiny_model, tmp_path):
    kibitz.load(tiny_model("gomoku")).save(tmp_path / "a, b=c.kibitz")
    for options in ("", ",rating=1500, temperature=1"):
        assert (
            kibitz.match(f"{tmp_path}/a, b=c.kibitz{options}", "random", games=1, size=9).games == 1
        )


@pytest.mark.parametrize(
    ("second", "options", "message"),
    [
        ("{shogi}", {}, "shogi model, so it cannot play chess"),
        ("{chess},nodez=4", {}, "no option 'nodez'"),
        ("{chess},temperature=hot", {}, "give a number"),
        ("missing.kibitz", {}, "no model file"),
        ("random", {"games": 0}, "--games"),
        ("random", {"output": "a.kif"}, "kif cannot hold chess"),
    ],
)
def test_mistakes(tiny_model, second, options, message):
    with pytest.raises(KibitzError, match=message):
        kibitz.match(
            tiny_model("chess"),
            second.format(chess=tiny_model("chess"), shogi=tiny_model("shogi")),
            **options,
        )


def test_elo():
    assert MatchResult.of(76, 0, 24).elo == pytest.approx(200, abs=1)
    sweep = MatchResult.of(100, 0, 0)
    assert 500 < sweep.elo_low < sweep.elo <= sweep.elo_high < 1000


@pytest.mark.parametrize("chances", [(0.5, 0, 0.5), (0.2, 0.7, 0.1), (0.93, 0.05, 0.02)])
def test_the_interval_covers_the_true_score(chances):
    truth = chances[0] + chances[1] / 2
    intervals = [
        score_interval(*counts)
        for counts in np.random.default_rng(0).multinomial(100, chances, 2000)
    ]
    assert 0.93 < np.mean([low <= truth <= high for low, high in intervals]) < 0.995
