// tailwave run my_hotspot.cu -p n=1M,4M
#include <tailwave/tasks.hpp>

__global__ void scale(const float* in, float* out, int n) {
  if (const int i = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x); i < n) {
    out[i] = 2 * in[i];
  }
}

struct Scale : tailwave::TaskDefaults {  // One task, with buffers of its own.
  int n;
  tailwave::DeviceArray<float> in, out;

  Scale(const tailwave::Setup& setup, int /*index*/)
      : n(static_cast<int>(setup.arguments.count("n"))), in(n), out(n) {
    cudaMemcpy(in.data(), std::vector(n, 21.0F).data(), in.bytes(), cudaMemcpyDefault);
  }
  void enqueue(int /*step*/, cudaStream_t stream) const {
    scale<<<(n + 255) / 256, 256, 0, stream>>>(in.data(), out.data(), n);
  }
  void spoil(cudaStream_t stream) const { tailwave::spoil_array(out, stream); }
  bool correct(cudaStream_t /*stream*/) const {
    std::vector<float> host(n);
    cudaMemcpy(host.data(), out.data(), out.bytes(), cudaMemcpyDefault);
    return std::ranges::count(host, 42) == n;
  }
};

TAILWAVE_WORKLOAD(.parameters = {{.name = "n", .fallback = "1M", .max = 2e9}},
                  .create = tailwave::make_tasks<Scale>)
