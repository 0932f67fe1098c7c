"""The operations that suit Triton. Each takes the inputs of its namesake in `eager`."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from eager import RATE, SAXPY_FACTOR, VOLATILITY, Function

BLOCK = 1024


@triton.jit
def copy_kernel(x: tl.tensor, y: tl.tensor, n: tl.tensor, block: tl.constexpr) -> None:
    at = tl.program_id(0) * block + tl.arange(0, block)
    tl.store(y + at, tl.load(x + at, at < n), at < n)


def copy(x: Tensor, y: Tensor) -> Tensor:
    copy_kernel[(triton.cdiv(x.numel(), BLOCK),)](x, y, x.numel(), BLOCK)
    return y


@triton.jit
def saxpy_kernel(
    a: tl.tensor, x: tl.tensor, y: tl.tensor, n: tl.tensor, block: tl.constexpr
) -> None:
    at = tl.program_id(0) * block + tl.arange(0, block)
    tl.store(y + at, tl.load(y + at, at < n) + a * tl.load(x + at, at < n), at < n)


def saxpy(x: Tensor, y: Tensor) -> Tensor:
    saxpy_kernel[(triton.cdiv(x.numel(), BLOCK),)](SAXPY_FACTOR, x, y, x.numel(), BLOCK)
    return y


@triton.jit
def softmax_kernel(x: tl.tensor, y: tl.tensor, columns: tl.tensor, block: tl.constexpr) -> None:
    column = tl.arange(0, block)
    at, inside = tl.program_id(0) * columns + column, column < columns
    row = tl.load(x + at, inside, -float("inf"))
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(y + at, weights / tl.sum(weights, 0), inside)


def softmax(x: Tensor) -> Tensor:
    (rows, columns), y = x.shape, torch.empty_like(x)
    softmax_kernel[(rows,)](x, y, columns, triton.next_power_of_2(columns))
    return y


@triton.jit
def layer_norm_kernel(
    x: tl.tensor,
    gain: tl.tensor,
    bias: tl.tensor,
    y: tl.tensor,
    columns: tl.tensor,
    block: tl.constexpr,
) -> None:
    column = tl.arange(0, block)
    at, inside = tl.program_id(0) * columns + column, column < columns
    row = tl.load(x + at, inside, 0.0)
    centred = tl.where(inside, row - tl.sum(row, 0) / columns, 0.0)
    scaled = centred / tl.sqrt(tl.sum(centred * centred, 0) / columns + 1e-5)
    shifted = scaled * tl.load(gain + column, inside) + tl.load(bias + column, inside)
    tl.store(y + at, shifted, inside)


def layer_norm(x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
    (rows, columns), y = x.shape, torch.empty_like(x)
    block = triton.next_power_of_2(columns)
    layer_norm_kernel[(rows,)](x, gain, bias, y, columns, block, num_warps=8)
    return y


@triton.jit
def normal_cdf(x: tl.tensor) -> tl.tensor:
    return 0.5 + 0.5 * tl.erf(x * 0.7071067811865476)


@triton.jit
def black_scholes_kernel(
    rate: tl.tensor,
    volatility: tl.tensor,
    spots: tl.tensor,
    strikes: tl.tensor,
    terms: tl.tensor,
    prices: tl.tensor,
    n: tl.tensor,
    block: tl.constexpr,
) -> None:
    at = tl.program_id(0) * block + tl.arange(0, block)
    spot, strike = tl.load(spots + at, at < n, 1.0), tl.load(strikes + at, at < n, 1.0)
    years = tl.load(terms + at, at < n, 1.0)
    spread = volatility * tl.sqrt(years)
    d1 = (tl.log(spot / strike) + (rate + 0.5 * volatility * volatility) * years) / spread
    discounted = strike * tl.exp(-rate * years)
    call = spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread)
    tl.store(prices + at, call, at < n)
    tl.store(prices + n + at, call - spot + discounted, at < n)


def black_scholes(spots: Tensor, strikes: Tensor, terms: Tensor) -> Tensor:
    n, grid = spots.numel(), (triton.cdiv(spots.numel(), BLOCK),)
    prices = spots.new_empty(2, n)
    black_scholes_kernel[grid](RATE, VOLATILITY, spots, strikes, terms, prices, n, BLOCK)
    return prices


@triton.jit
def matmul_kernel(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    n: tl.tensor,
    k: tl.tensor,
    side: tl.constexpr,
    depth: tl.constexpr,
) -> None:
    rows = (tl.program_id(1) * side + tl.arange(0, side))[:, None]
    columns = (tl.program_id(0) * side + tl.arange(0, side))[None, :]
    left = a + rows * k + tl.arange(0, depth)[None, :]
    right = b + tl.arange(0, depth)[:, None] * n + columns
    sums = tl.zeros((side, side), tl.float32)
    for first in range(0, k, depth):
        sums = tl.dot(tl.load(left + first), tl.load(right + first * n), sums)
    tl.store(c + rows * n + columns, sums.to(tl.float16))


def tensor_matmul(a: Tensor, b: Tensor, c: Tensor) -> Tensor:
    (m, k), n, side = a.shape, b.shape[1], 128
    matmul_kernel[(n // side, m // side)](a, b, c, n, k, side, 64, num_stages=3)
    return c


BY_NAME: list[Function] = [copy, saxpy, softmax, layer_norm, black_scholes, tensor_matmul]
OPERATIONS = {function.__name__: function for function in BY_NAME}
