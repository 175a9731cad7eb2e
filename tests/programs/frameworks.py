"""Runs a framework's work inside the NVTX range "step".

frameworks.py CASE           does only that
frameworks.py CASE --count   prints how many kernels torch.profiler sees in the range
"""

import sys

import torch


def training(batches):
    model = torch.nn.Sequential(
        torch.nn.Conv2d(3, 16, 3),
        torch.nn.BatchNorm2d(16),
        torch.nn.ReLU(),
        torch.nn.Flatten(),
        torch.nn.Linear(16 * 30 * 30, 10),
    ).cuda()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)

    def step():
        for images, labels in batches:
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(
                model(images.cuda()), labels.cuda()
            ).backward()
            optimizer.step()

    return step


def data():
    return torch.randn(32, 3, 32, 32), torch.randint(10, (32,))


def eager():
    return training([data()])


def loader():
    dataset = torch.utils.data.TensorDataset(*data())
    return training(
        torch.utils.data.DataLoader(dataset, 8, num_workers=2, pin_memory=True)
    )


def graphs():
    step = training([[tensor.cuda() for tensor in data()]])
    with torch.cuda.stream(torch.cuda.Stream()):
        step()
        step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return lambda: [graph.replay() for _ in range(3)]


def cupy():
    import cupy

    values = cupy.random.rand(1 << 20)
    return lambda: cupy.sort(cupy.abs(cupy.fft.fft(values))).sum()


def jax():
    import jax

    values = jax.numpy.ones((512, 512))
    function = jax.jit(lambda x: jax.nn.softmax(x @ x).sum())
    return lambda: function(values).block_until_ready()


def main():
    step = globals()[sys.argv[1]]()
    step()
    torch.cuda.synchronize()
    if "--count" in sys.argv:
        with torch.profiler.profile(
            activities=[torch.profiler.ProfilerActivity.CUDA]
        ) as profile:
            step()
            torch.cuda.synchronize()
        print(
            sum(
                event.device_type == torch.autograd.DeviceType.CUDA
                and not event.name.startswith(("Memcpy", "Memset", "Optimizer."))
                for event in profile.events()
            )
        )
    else:
        with torch.cuda.nvtx.range("step"):
            step()
            torch.cuda.synchronize()


if __name__ == "__main__":
    main()
