"""The core's layers against PyTorch's, which run in double precision."""

import numpy as np
import pytest
import torch
from helpers import write_games

import kibitz
from kibitz import _core
from kibitz.data.encodings import encoding_named
from kibitz.games import GAMES
from kibitz.model.graph import Graph
from kibitz.nets.convolution import Convolution
from kibitz.nets.default import DefaultNet
from kibitz.nets.default.block import Block
from kibitz.nets.default.every_move import combined
from kibitz.nets.default.moves import Moves
from kibitz.nets.kernels import Linear
from kibitz.nets.rows import spread_rows, sum_rows
from kibitz.training.export import onnx_graph
from kibitz.training.learner import Learner
from kibitz.training.muon import _orthogonal
from kibitz.training.recipes import RECIPES
from kibitz.training.sizing import Size

pytestmark = pytest.mark.skipif(not _core.has_layers(), reason="the processor is too old")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def assert_close(found, wanted):
    assert found.dtype == torch.float32
    assert (found - wanted).abs().max() <= 2e-4 * wanted.abs().max()


def assert_same_both_ways(function, *tensors):
    results = []
    for dtype in (torch.float32, torch.float64):
        inputs = [each.to(dtype).detach().requires_grad_() for each in tensors]
        out = function(*inputs)
        weights = torch.randn(out.shape, generator=torch.Generator().manual_seed(1)).to(dtype)
        results.append([out, *torch.autograd.grad((out * weights).sum(), inputs)])
    for found, wanted in zip(*results, strict=True):
        assert_close(found, wanted)
    return results[0][0]


def assert_same_module(module, given):
    names = [name for name, _ in module.named_parameters()]

    def call(given, *weights):
        return torch.func.functional_call(module, dict(zip(names, weights, strict=True)), given)

    weights = [torch.randn_like(each) / 8 for each in module.parameters()]
    return assert_same_both_ways(call, given, *weights)


@pytest.mark.parametrize(("boards", "size", "channels"), [
    (1, 5, 8), (13, 8, 48), (11, 9, 24), (4, 15, 16), (2, 20, 40), (2, 22, 8), (1, 6, 104),
])  # fmt: skip
def test_a_block(boards, size, channels):
    out = assert_same_module(Block(channels), torch.randn(boards, channels, size, size))
    assert "InCore" in str(out.grad_fn.next_functions)


@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize(("size", "channels"), [(9, 192), (8, 32), (15, 8)])
def test_a_convolution(size, channels, bias):
    layers = torch.nn.Sequential(torch.nn.ReLU(), Convolution(channels, bias))
    assert_same_module(layers, boards := torch.randn(3, channels, size, size))
    assert "InCore" in str(Convolution(channels, bias=False)(boards).grad_fn.next_functions)


@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize("shape", [(64, 8, 8), (77, 40, 24), (3, 9, 9, 88, 16), (301, 200, 56)])
def test_a_linear_layer(shape, bias):
    out = assert_same_module(Linear(*shape[-2:], bias=bias), torch.randn(shape[:-1]))
    assert "_Linear" in str(out.grad_fn)


@pytest.mark.parametrize("width", [1, 8, 32, 56])
def test_sums_of_rows(width):
    numbers = torch.randint(50, (300, 7))
    assert_same_both_ways(lambda table: sum_rows(table, numbers), torch.randn(50, width))
    assert_same_both_ways(
        lambda terms: spread_rows(terms, numbers[:, 0], 60), torch.randn(300, width)
    )


@pytest.mark.parametrize("width", [8, 48])
def test_the_moves_vectors(width):
    origins, destinations = torch.randint(3 * 64, (2, 100), dtype=torch.int32)
    moves = Moves(origins, destinations, torch.randint(50, (100, 9), dtype=torch.int32), None)
    tables = *torch.randn(2, 3, 8, 8, width), torch.randn(50, width)
    assert_same_both_ways(lambda *each: combined(*each, moves), *tables)


@pytest.mark.parametrize("shape", [(16, 16), (432, 48), (64, 1024), (8, 12)])
def test_muons_update_is_nearly_orthogonal(shape):
    matrix = torch.randn(shape)
    assert (_orthogonal(matrix) - _orthogonal(matrix.double())).abs().max() < 2e-3
    assert torch.linalg.svdvals(_orthogonal(matrix))[:8].sub(1).abs().max() < 0.35


def test_a_nan_is_not_rectified_away():
    board = torch.zeros(1, 8, 8, 8)
    block = Block(8)
    block.first.weight.data[0, 0, 1, 1] = torch.nan
    assert block(board).isnan().any()


def test_arrays_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="do not fit"):
        _core.multiply(*np.zeros((3, 12, 12), np.float32))
    with pytest.raises(ValueError, match="do not fit"):
        _core.multiply(*(np.zeros((16, 8), np.float32).T for _ in range(3)))


@pytest.mark.parametrize("channels", [12, 16])
@pytest.mark.parametrize("game", GAMES)
def test_the_graph_is_the_network_that_was_trained(game, channels, tmp_path):
    """Only one of the widths fits the core."""
    encoding, is_stones = encoding_named("tactics")(GAMES[game]), GAMES[game].moves_are_points
    size = Size(1, channels, channels, 4 * is_stones, interplay=not is_stones, foresight=1)
    network = DefaultNet(**encoding.shapes(), **size._asdict())
    learner = Learner(network, RECIPES["muon"], torch.device("cpu"))
    batches = kibitz.batches(write_games(tmp_path / "a.jsonl", game, 10), batch_size=64)
    for batch in batches:
        lesson = learner.backward(batch)
        learner.update([lesson], 0.2)
    assert len(lesson.gradients) == len(list(network.parameters()))
    found = Graph(onnx_graph(network, encoding, ["policy", "value"])).outputs(batch.inputs)
    wanted = learner.outputs(batch.inputs)
    assert found.policy == pytest.approx(wanted.policy, abs=1e-3)
    assert found.value == pytest.approx(wanted.value, abs=1e-3)
