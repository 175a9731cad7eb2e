// tailwave run my_hotspot.cu -p n=1M,4M
#include <thrust/count.h>
#include <thrust/device_vector.h>

#include <tailwave/tasks.hpp>

__global__ void scale(const float* in, float* out, int n) {
  if (const int i = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x); i < n) {
    out[i] = 2 * in[i];
  }
}

struct Scale : tailwave::TaskDefaults {  // One task, with buffers of its own.
  int n;
  thrust::device_vector<float> in, out;

  Scale(const tailwave::Setup& setup, int /*index*/)
      : n(static_cast<int>(setup.arguments.count("n"))), in(n, 21), out(n) {}
  void enqueue(int /*step*/, cudaStream_t stream) {
    scale<<<(n + 255) / 256, 256, 0, stream>>>(in.data().get(), out.data().get(), n);
  }
  void spoil(cudaStream_t stream) { cudaMemsetAsync(out.data().get(), 0, 4UL * n, stream); }
  bool correct(cudaStream_t /*stream*/) { return thrust::count(out.begin(), out.end(), 42) == n; }
};

TAILWAVE_WORKLOAD(.parameters = {{.name = "n", .fallback = "1M", .max = 2e9}},
                  .create = tailwave::make_tasks<Scale>)
