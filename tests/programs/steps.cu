// Programs with a main loop, for `tailwave plan`: steps CASE [forked|graph|both].
// A second argument makes the change that `plan` proposes, or puts the step in a graph, or both,
// and prints the step's median time in microseconds and a checksum of the results.
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "tailwave/cuda.hpp"

namespace {

using tailwave::check;

constexpr int threads = 256;
constexpr int fields = 4;

__global__ void smooth(const float* in, float* out, int count, int rounds) {
  const int i = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  float value = 0.5F * (in[i] + in[(i + 1) % count]);
  for (int round = 0; round < rounds; ++round) {
    value = (0.5F * sinf(value)) + (0.001F * static_cast<float>(i % 97));
  }
  out[i] = value;
}

class Program {
 public:
  Program(int blocks, bool forked)
      : count_(blocks * threads),
        forked_(forked),
        device_(std::size_t{2} * fields * count_),
        host_(std::size_t{2} * fields * count_) {
    std::iota(host_.data(), host_.data() + host_.size(), 0.0F);
    check(cudaMemcpy(device_.data(), host_.data(), host_.bytes(), cudaMemcpyHostToDevice));
    std::generate_n(std::back_inserter(streams_), fields + 1,
                    [] { return tailwave::make_stream(); });
  }

  cudaStream_t main_stream() const { return streams_.back().get(); }

  void each_field() {
    fork();
    for (int field = 0; field < fields; ++field) {
      launch(field, field + fields, 200, field);  // The loop over fields.
      launch(field + fields, field, 50, field);
    }
    join();
  }

  void pipeline() {
    const std::size_t bytes = count_ * sizeof(float);
    fork();
    for (int chunk = 0; chunk < fields; ++chunk) {
      float* const in = host_.data() + (std::ptrdiff_t{chunk} * count_);
      float* const out = in + (std::ptrdiff_t{fields} * count_);
      check(cudaMemcpyAsync(buffer(chunk), in, bytes, cudaMemcpyDefault, stream(chunk)));
      launch(chunk, chunk + fields, 150, chunk);
      check(cudaMemcpyAsync(out, buffer(chunk + fields), bytes, cudaMemcpyDefault, stream(chunk)));
    }
    join();
  }

  /// So many blocks of three branches, each of which needs the block before.
  void blocks(int count) {
    for (int block = 0; block < count; ++block) {
      three_branches();
      launch(block % 3 + 1, 0, 5, fields);
    }
  }

  void chain() {
    for (int link = 0; link < 6; ++link) {
      launch(link, link + 1, 200, fields);
    }
  }

  double checksum() {
    check(cudaMemcpy(host_.data(), device_.data(), host_.bytes(), cudaMemcpyDeviceToHost));
    return std::reduce(host_.data(), host_.data() + host_.size(), 0.0);
  }

 private:
  float* buffer(int index) const { return device_.data() + (std::ptrdiff_t{index} * count_); }
  cudaStream_t stream(int branch) const { return forked_ ? streams_[branch].get() : main_stream(); }

  void launch(int from, int to, int rounds, int branch) {
    smooth<<<count_ / threads, threads, 0, stream(branch)>>>(buffer(from), buffer(to), count_,
                                                             rounds);
  }

  void three_branches() {
    fork(3);
    launch(0, 1, 100, 0);
    launch(0, 2, 120, 1);
    launch(0, 3, 80, 2);
    join(3);
  }

  void fork(int branches = fields) {
    for (int branch = 0; forked_ && branch < branches; ++branch) {
      if (branch == 0) {
        check(cudaEventRecord(event_.get(), main_stream()));
      }
      check(cudaStreamWaitEvent(stream(branch), event_.get()));
    }
  }

  void join(int branches = fields) {
    for (int branch = 0; forked_ && branch < branches; ++branch) {
      check(cudaEventRecord(event_.get(), stream(branch)));
      check(cudaStreamWaitEvent(main_stream(), event_.get()));
    }
  }

  int count_;
  bool forked_;
  tailwave::DeviceArray<float> device_;
  tailwave::PinnedArray<float> host_;
  std::vector<tailwave::OwnedStream> streams_;
  tailwave::OwnedEvent event_ = tailwave::make_event();
};

std::function<void()> as_graph(const std::function<void()>& step, cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  step();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&executable, graph));
  return [=] { check(cudaGraphLaunch(executable, stream)); };
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::string& name = words.at(0);
  const std::string rewrite = words.size() > 1 ? words[1] : "";
  const std::map<std::string, int> sizes = {{"pipeline", 8192}, {"full", 60'000}};
  Program program(sizes.contains(name) ? sizes.at(name) : 48,
                  rewrite == "forked" || rewrite == "both");
  std::function<void()> step = [&] {
    if (name == "pipeline") {
      program.pipeline();
    } else if (name == "chain") {
      program.chain();
    } else if (name.starts_with("blocks")) {
      program.blocks(std::stoi(name.substr(6)));
    } else {
      program.each_field();
    }
  };
  if (rewrite == "graph" || rewrite == "both") {
    step = as_graph(step, program.main_stream());
  }
  std::vector<double> times(name == "once" ? 1 : 101);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    nvtxRangePushA("step");
    step();
    nvtxRangePop();
    if (name != "unsynchronized") {
      check(cudaStreamSynchronize(program.main_stream()));
    }
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  check(cudaDeviceSynchronize());
  std::ranges::sort(times);
  std::printf("%.1f %.17g\n", times[times.size() / 2], program.checksum());
} catch (const std::exception& error) {
  std::fprintf(stderr, "steps: %s\n", error.what());
  return 1;
}
