"""PyTorch programs for plan_accuracy.py, each as written and with the change that `plan` proposes.

plan_programs.py NAME loop     runs the program as written
plan_programs.py NAME truth    prints the times of both as graphs, and whether the outputs agree

Either says "ready" once it has warmed up, and then waits for a line of input.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise

import torch  # type: ignore[import-not-found]
import torchvision  # type: ignore[import-not-found]
from torch import Tensor, nn

Step = Callable[[], Tensor]
Program = Callable[[bool], Step]


@cache
def make_streams(count: int) -> list[torch.cuda.Stream]:
    return [torch.cuda.Stream() for _ in range(count)]


def fork(branches: Sequence[Step]) -> list[Tensor]:
    """The report's sketch."""
    streams = make_streams(min(len(branches), 8))
    main = torch.cuda.current_stream()
    for stream in streams:
        stream.wait_stream(main)
    results = []
    for index, branch in enumerate(branches):
        with torch.cuda.stream(streams[index % len(streams)]):
            results.append(branch())
    for stream in streams:
        main.wait_stream(stream)
    return results


def mlp(*widths: int) -> nn.Module:
    pairs = pairwise(widths)
    return nn.Sequential(*[m for a, b in pairs for m in (nn.Linear(a, b), nn.ReLU())])


def googlenet(forked: bool) -> Step:
    model = torchvision.models.googlenet(aux_logits=False, init_weights=False).eval()
    for block in model.modules():
        if forked and hasattr(block, "branch4"):
            parts = [block.branch1, block.branch2, block.branch3, block.branch4]
            block._forward = lambda x, p=parts: fork([partial(b, x) for b in p])
    return partial(model, torch.randn(1, 3, 224, 224))


def towers(forked: bool) -> Step:
    nets = [mlp(768, 768, 768, 768).half() for _ in range(6)]
    x = torch.randn(32, 768).half()
    if forked:
        return lambda: torch.cat(fork([partial(net, x) for net in nets]))
    return lambda: torch.cat([net(x) for net in nets])


def lookups(forked: bool) -> Step:
    tables = [nn.EmbeddingBag(100_000, 64, mode="sum") for _ in range(12)]
    pairs = [(table, torch.randint(100_000, (1024, 16))) for table in tables]
    top = mlp(12 * 64, 512, 1)
    if forked:
        return lambda: top(torch.cat(fork([partial(t, i) for t, i in pairs]), 1))
    return lambda: top(torch.cat([table(ids) for table, ids in pairs], 1))


def ensemble(forked: bool) -> Step:
    nets = [mlp(512, 1024, 512) for _ in range(5)]
    x = torch.randn(48, 512)

    def step() -> Tensor:
        total = torch.zeros_like(x)
        if forked:
            for result in fork([partial(net, x) for net in nets]):
                total += result
        else:
            for net in nets:
                total += net(x)
        return total

    return step


def experts(forked: bool) -> Step:
    nets = [mlp(1024, 3072, 1024).bfloat16() for _ in range(8)]
    parts = torch.randn(1800, 1024).bfloat16().split([50 * n for n in range(1, 9)])
    pairs = list(zip(nets, parts, strict=True))
    if forked:
        return lambda: torch.cat(fork([partial(net, part) for net, part in pairs]))
    return lambda: torch.cat([net(part) for net, part in pairs])


def training(forked: bool) -> Step:
    trunk = mlp(256, 512)
    heads = nn.ModuleList(mlp(512, 512, 512, 64) for _ in range(4))
    optimizer = torch.optim.SGD([*trunk.parameters(), *heads.parameters()], 1e-3)
    x = torch.randn(128, 256)

    @torch.enable_grad()  # type: ignore[untyped-decorator]
    def step() -> Tensor:
        optimizer.zero_grad()
        shared = trunk(x)
        if forked:
            outputs = fork([partial(head, shared) for head in heads])
        else:
            outputs = [head(shared) for head in heads]
        loss = torch.cat(outputs).square().mean()
        loss.backward()
        optimizer.step()
        return loss.detach()

    return step


PROGRAMS: dict[str, Program] = {
    program.__name__: program
    for program in (googlenet, towers, lookups, ensemble, experts, training)
}


def make(name: str, forked: bool) -> Step:
    torch.manual_seed(0)
    with torch.device("cuda"):
        return PROGRAMS[name](forked)


def as_graph(step: Step) -> tuple[torch.cuda.CUDAGraph, Tensor]:
    graph, side = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        step()
    with torch.cuda.graph(graph, stream=side):
        output = step()
    return graph, output


def median_us(work: Callable[[], object]) -> float:
    times = []
    for _ in range(41):
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append((time.perf_counter() - start) * 1e6)
    return statistics.median(times)


def take_turn() -> None:
    torch.cuda.synchronize()
    print("ready", flush=True)
    sys.stdin.readline()


def main() -> None:
    name, mode = sys.argv[1:]
    torch.set_grad_enabled(False)
    if mode == "loop":
        step = make(name, False)
        step()
        take_turn()
        for _ in range(1000):
            step()
            torch.cuda.synchronize()
        return
    steps = [make(name, False), make(name, True)]
    (serial, expected), (forked, output) = map(as_graph, steps)
    take_turn()
    times = {"graph": median_us(serial.replay), "both": median_us(forked.replay)}
    same = torch.equal(output, expected)
    times |= {"written": median_us(steps[0]), "forked": median_us(steps[1])}
    print(json.dumps(times | {"same": same}))


if __name__ == "__main__":
    main()
