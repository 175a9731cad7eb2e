"""The PyTorch hotspots that the speed-up estimate is scored on."""

from collections.abc import Callable, Iterator
from functools import partial

import torch  # type: ignore[import-not-found]
from torch.nn import functional  # type: ignore[import-not-found]

Branch = Callable[[], object]
Maker = Callable[[], Branch]
HALF = torch.bfloat16


def rand(*shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    return torch.randn(*shape, device="cuda", dtype=dtype)


def gemm(dtype: torch.dtype, depth: int, n: int) -> Branch:
    a, b = rand(n, depth or n, dtype=dtype), rand(depth or n, n, dtype=dtype)
    return lambda: a @ b


def bmm(batch: int) -> Branch:
    a, b = rand(batch, 256, 256, dtype=HALF), rand(batch, 256, 256, dtype=HALF)
    return lambda: a @ b


def mlp(rows: int) -> Branch:
    x, w = rand(rows, 2048, dtype=HALF), rand(2048, 2048, dtype=HALF)
    return lambda: functional.gelu(x @ w).softmax(-1)


def conv(dtype: torch.dtype, channels: int, side: int, batch: int) -> Branch:
    x = rand(batch, channels, side, side, dtype=dtype)
    w = rand(channels, channels, 3, 3, dtype=dtype)
    return lambda: functional.conv2d(x, w, padding=1).relu()


def depthwise(batch: int) -> Branch:
    x, w = rand(batch, 96, 28, 28), rand(96, 1, 5, 5)
    return lambda: functional.max_pool2d(
        functional.conv2d(x, w, padding=2, groups=96), 2
    )


def attention(heads: int, length: int) -> Branch:
    q, k, v = (rand(1, heads, length, 64, dtype=HALF) for _ in range(3))
    return lambda: functional.scaled_dot_product_attention(q, k, v)


def encoder(tokens: int) -> Branch:
    layer = torch.nn.TransformerEncoderLayer(
        512, 8, batch_first=True, device="cuda", dtype=HALF
    )
    x = rand(1, tokens, 512, dtype=HALF)
    return partial(layer.eval(), x)


def gru_cell(batch: int) -> Branch:
    cell, x = torch.nn.GRUCell(1024, 1024, device="cuda"), rand(batch, 1024)
    return lambda: cell(x, cell(x, x))


def embedding(lookups: int) -> Branch:
    table, index = rand(100_000, 128), torch.randint(100_000, (lookups,), device="cuda")
    return lambda: functional.embedding(index, table).mean(0)


def rows_of(width: int, work: Callable[[torch.Tensor], object], rows: int) -> Branch:
    return partial(work, rand(rows, width))


def flat(work: Callable[[torch.Tensor], object], n: int) -> Branch:
    return partial(work, rand(n))


FAMILIES: dict[str, tuple[Callable[[int], Branch], tuple[int, ...]]] = {
    "gemm-f32": (
        partial(gemm, torch.float32, 0),
        (128, 192, 384, 512, 768, 1100, 1536, 3000),
    ),
    "gemm-bf16": (
        partial(gemm, HALF, 0),
        (256, 384, 768, 1024, 1536, 2304, 3072, 4096),
    ),
    "gemm-deep-bf16": (
        partial(gemm, HALF, 4096),
        (128, 256, 512, 640, 1100, 1280, 2304, 2560),
    ),
    "gemm-deep-f32": (
        partial(gemm, torch.float32, 2048),
        (64, 320, 640, 900, 1100, 1400),
    ),
    "gemm-f64": (partial(gemm, torch.float64, 0), (256, 512, 1024, 1700)),
    "bmm": (bmm, (4, 16, 80, 300)),
    "mlp": (mlp, (1, 16, 128, 256, 1024, 4096)),
    "conv-f32": (partial(conv, torch.float32, 128, 56), (1, 2, 4, 8, 16, 48)),
    "conv-bf16": (partial(conv, HALF, 256, 14), (1, 8, 32, 128)),
    "depthwise": (depthwise, (1, 8, 64)),
    "attention-8": (partial(attention, 8), (256, 512, 1024, 1536, 2304, 4096)),
    "attention-32": (partial(attention, 32), (384, 640, 1152, 2048)),
    "encoder": (encoder, (32, 256, 2048)),
    "gru-cell": (gru_cell, (1, 64, 512)),
    "embedding": (embedding, (1000, 30_000, 500_000)),
    "sort": (
        partial(flat, torch.sort),
        (3000, 20_000, 100_000, 500_000, 2_000_000, 6_000_000),
    ),
    "sort-rows": (partial(rows_of, 2048, torch.sort), (16, 200, 700, 3000)),
    "topk": (partial(rows_of, 50_000, lambda x: x.topk(50)), (1, 16, 200)),
    "softmax": (
        partial(rows_of, 131_072, lambda x: x.softmax(-1)),
        (4, 8, 32, 64, 150, 300),
    ),
    "softmax-short": (
        partial(rows_of, 1000, lambda x: x.softmax(-1)),
        (64, 1000, 5000, 50_000),
    ),
    "cumsum": (
        partial(rows_of, 65_536, lambda x: x.cumsum(-1)),
        (8, 16, 100, 200, 600, 1200),
    ),
    "layer-norm": (
        partial(rows_of, 4096, lambda x: functional.layer_norm(x, (4096,))),
        (16, 200, 1000, 8000),
    ),
    "sum-rows": (partial(rows_of, 32_768, lambda x: x.sum(-1)), (8, 64, 300, 2000)),
    "variance": (partial(rows_of, 512, lambda x: x.var(0)), (256, 8192, 100_000)),
    "fft": (partial(rows_of, 4096, torch.fft.rfft), (8, 100, 600, 5000)),
    "transpose": (
        partial(rows_of, 1024, lambda x: x.t().contiguous()),
        (128, 2048, 16_384),
    ),
    "sin": (
        partial(flat, torch.sin),
        (10_000, 100_000, 500_000, 1_000_000, 3_000_000, 10**7),
    ),
    "chain": (
        partial(flat, lambda x: ((x * 2 + 1).tanh() * x).exp().sum()),
        (20_000, 300_000, 1_500_000, 8_000_000),
    ),
}

# No size of these is used in setting the model's constants. Of the others, every second one is.
UNSEEN_FAMILIES = {
    "depthwise",
    "encoder",
    "gru-cell",
    "embedding",
    "topk",
    "variance",
    "transpose",
}


def cases() -> Iterator[tuple[str, str, Maker]]:
    """Each case's name, its set (`tuning` or `held-out`), and the maker of one branch."""
    for f, (family, (make, sizes)) in enumerate(FAMILIES.items()):
        for s, size in enumerate(sizes):
            held_out = family in UNSEEN_FAMILIES or (f + s) % 2 == 1
            yield (
                f"{family}-{size}",
                "held-out" if held_out else "tuning",
                partial(make, size),
            )
