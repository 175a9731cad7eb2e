#include <unistd.h>

#include <span>

#include "workloads/builtin.hpp"
#include "workloads/data.cuh"
#include "workloads/task_size.hpp"

namespace tailwave {
namespace {

/// x -> a x + c, modulo 2^32. Many rounds fold into one, which gives the host a cheap reference.
struct Affine {
  std::uint32_t a;
  std::uint32_t c;

  __host__ __device__ std::uint32_t operator()(std::uint32_t x) const { return (a * x) + c; }
};

constexpr Affine one_round{1664525, 1013904223};

__global__ void transform(std::uint32_t* data, std::size_t count, Affine round, int rounds) {
  for (std::size_t i = thread_index(); i < count; i += thread_count()) {
    std::uint32_t x = data[i];
    for (int r = 0; r < rounds; ++r) {
      x = round(x);
    }
    data[i] = x;
  }
}

class PipelineTask : public TaskDefaults {
 public:
  PipelineTask(const Setup& setup, int index)
      : rounds_(static_cast<int>(setup.arguments.count("work"))), device_(task_size(setup, index)) {
    // The kernel would grant more host memory than there is, then kill some process for it.
    const double host_bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
    if (2.0 * static_cast<double>(device_.bytes()) * setup.tasks > host_bytes / 2) {
      throw DoesNotFit("does not fit in half of the host's memory");
    }
    const std::size_t count = device_.size();
    if (setup.arguments.text("memory") == "pinned") {
      pinned_ = PinnedArray<std::uint32_t>(2 * count);
    } else {
      pageable_.resize(2 * count);
    }
    std::uint32_t* const host = pageable_.empty() ? pinned_.data() : pageable_.data();
    input_ = {host, count};
    output_ = {host + count, count};
    for (std::size_t i = 0; i < count; ++i) {
      input_[i] = random_value<std::uint32_t>(index, i);
    }
  }

  static int steps() { return 3; }

  void enqueue(int step, cudaStream_t stream) {
    if (step == 0) {
      check(cudaMemcpyAsync(device_.data(), input_.data(), device_.bytes(), cudaMemcpyHostToDevice,
                            stream));
    } else if (step == 1) {
      transform<<<blocks_for(device_.size()), default_block, 0, stream>>>(
          device_.data(), device_.size(), one_round, rounds_);
    } else {
      check(cudaMemcpyAsync(output_.data(), device_.data(), device_.bytes(), cudaMemcpyDeviceToHost,
                            stream));
    }
  }

  void spoil(cudaStream_t stream) {
    std::ranges::fill(output_, 0);
    spoil_array(device_, stream);
  }

  bool correct(cudaStream_t /*stream*/) const {
    Affine all{1, 0};
    for (int r = 0; r < rounds_; ++r) {
      all = {one_round.a * all.a, one_round(all.c)};
    }
    return std::ranges::equal(input_, output_, {}, all);
  }

  std::string obstacle(Launch launch) const {
    return launch == Launch::gated && !pageable_.empty()
               ? "a copy to pageable memory makes the host wait, so nothing can queue behind it"
               : "";
  }

  std::int64_t scratch_bytes() const { return static_cast<std::int64_t>(device_.bytes()); }

 private:
  int rounds_;
  DeviceArray<std::uint32_t> device_;
  PinnedArray<std::uint32_t> pinned_;
  std::vector<std::uint32_t> pageable_;
  std::span<std::uint32_t> input_;
  std::span<std::uint32_t> output_;
};

}  // namespace

WorkloadInfo pipeline_workload() {
  return {.name = "pipeline",
          .summary = "Upload, kernel, download",
          .parameters = with_size("32-bit integers", "1M",
                                  {{.name = "memory",
                                    .help = "The host's buffers",
                                    .type = Parameter::Type::choice,
                                    .fallback = "pinned",
                                    .choices = {"pinned", "pageable"}},
                                   {.name = "work",
                                    .help = "Multiply-adds for each integer",
                                    .fallback = "1000",
                                    .max = 1e5}}),
          .create = make_tasks<PipelineTask>};
}

}  // namespace tailwave
