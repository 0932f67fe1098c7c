"""The operations in eager PyTorch. Each takes its sizes, and gives a function and its inputs."""

from collections.abc import Callable

import torch
from torch import Tensor

Function = Callable[..., Tensor]
Posed = tuple[Function, list[Tensor]]

RATE, VOLATILITY = 0.02, 0.3
SAXPY_FACTOR = 0.75


def copy(vectors: int) -> Posed:
    return lambda x, y: y.copy_(x), [torch.rand(4 * vectors), torch.empty(4 * vectors)]


def saxpy(n: int) -> Posed:
    return lambda x, y: y.add_(x, alpha=SAXPY_FACTOR), [torch.rand(n), torch.rand(n)]


def dot(n: int) -> Posed:
    return torch.dot, [torch.rand(n), torch.rand(n)]


def reduction(n: int) -> Posed:
    return torch.sum, [torch.rand(n)]


def scan(rows: int, columns: int) -> Posed:
    return lambda x: torch.cumsum(x, 1), [torch.rand(rows, columns)]


def histogram(words: int) -> Posed:
    data = torch.randint(256, (4 * words,), dtype=torch.uint8)
    return lambda x: torch.bincount(x, minlength=256), [data]


def transpose(rows: int, columns: int) -> Posed:
    return lambda x, y: y.copy_(x.t()), [torch.rand(rows, columns), torch.empty(columns, rows)]


def stencil(rows: int, columns: int) -> Posed:
    def step(old: Tensor, new: Tensor) -> Tensor:
        around = old[:-2, 1:-1] + old[2:, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:]
        return torch.add(0.6 * old[1:-1, 1:-1], around, alpha=0.1, out=new[1:-1, 1:-1])

    return step, [torch.rand(rows, columns), torch.zeros(rows, columns)]


def softmax(rows: int, columns: int) -> Posed:
    return lambda x: torch.softmax(x, 1), [8 * torch.rand(rows, columns)]


def layer_norm(rows: int, columns: int) -> Posed:
    def normalise(x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
        return torch.nn.functional.layer_norm(x, (columns,), gain, bias)

    return normalise, [torch.rand(rows, columns), torch.rand(columns), torch.rand(columns)]


def black_scholes(n: int) -> Posed:
    def prices(spot: Tensor, strike: Tensor, years: Tensor) -> Tensor:
        spread = VOLATILITY * years.sqrt()
        d1 = ((spot / strike).log() + (RATE + 0.5 * VOLATILITY**2) * years) / spread
        discounted = strike * (-RATE * years).exp()
        call = spot * torch.special.ndtr(d1) - discounted * torch.special.ndtr(d1 - spread)
        return torch.stack((call, call - spot + discounted))

    ranges = [(5, 30), (1, 100), (0.25, 10)]
    return prices, [torch.empty(n).uniform_(low, high) for low, high in ranges]


def spmv(rows: int, mean_entries: int) -> Posed:
    lens = torch.randint(2 * mean_entries + 1, (rows,))
    starts = torch.nn.functional.pad(lens.cumsum(0), (1, 0)).int()
    entries = int(starts[-1])
    columns = torch.randint(rows, (entries,), dtype=torch.int32)
    matrix = torch.sparse_csr_tensor(starts, columns, torch.rand(entries), (rows, rows))
    return torch.mv, [matrix, torch.rand(rows)]


def matmul(m: int, n: int, k: int, dtype: torch.dtype = torch.float32) -> Posed:
    # The same kind of numbers as ours has, since a GPU's clock depends on them.
    a, b = (torch.randint(-4, 5, shape).to(dtype) for shape in [(m, k), (k, n)])
    return lambda a, b, c: torch.mm(a, b, out=c), [a, b, torch.empty(m, n, dtype=dtype)]


def tensor_matmul(m: int, n: int, k: int) -> Posed:
    return matmul(m, n, k, torch.float16)


BY_NAME: list[Callable[..., Posed]] = [
    *(copy, saxpy, dot, reduction, scan, histogram, transpose, stencil),
    *(softmax, layer_norm, black_scholes, spmv, tensor_matmul),
]
OPERATIONS = {pose.__name__: pose for pose in BY_NAME} | {
    "naive_matmul": matmul,
    "tiled_matmul": matmul,
}
