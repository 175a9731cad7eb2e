#include "report/run/fork_sketch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"

namespace tailwave {
namespace {

/// In `fork`, {0} is the number of streams. In `branch`, {0} is its stream and {1} its lines.
struct Dialect {
  std::string_view fork;
  std::string_view loop;
  std::string_view branch;
  std::string_view join;
  std::string_view comment;
};

constexpr Dialect pytorch{
    "streams = [torch.cuda.Stream() for _ in range({0})]  # once, at start-up\n\n"
    "main = torch.cuda.current_stream()\n"
    "for s in streams: s.wait_stream(main)",
    "for i in range({0}):", "with torch.cuda.stream(streams[{0}]): ...  # {1}",
    "for s in streams: main.wait_stream(s)", "#"};

constexpr Dialect cupy{
    "streams = [cupy.cuda.Stream(non_blocking=True) for _ in range({0})]  # once, at start-up\n\n"
    "main = cupy.cuda.get_current_stream()\n"
    "start = main.record()\n"
    "for s in streams: s.wait_event(start)",
    "for i in range({0}):", "with streams[{0}]: ...  # {1}",
    "for s in streams: main.wait_event(s.record())", "#"};

constexpr Dialect cuda{
    "cudaStream_t streams[{0}];  // Made once, with cudaStreamNonBlocking,\n"
    "cudaEvent_t event;          // and with cudaEventDisableTiming.\n\n"
    "cudaEventRecord(event, main_stream);\n"
    "for (auto s : streams) cudaStreamWaitEvent(s, event);",
    "for (int i = 0; i < {0}; ++i)", "branch(streams[{0}]);  // {1}",
    "for (auto s : streams) {\n"
    "    cudaEventRecord(event, s);\n"
    "    cudaStreamWaitEvent(main_stream, event);\n"
    "}",
    "//"};

}  // namespace

bool is_loop(const SourceChange& change) {
  return std::ranges::adjacent_find(change.branches, std::not_equal_to()) == change.branches.end();
}

std::string lines_text(const std::vector<int>& lines) {
  return fmt::format("line{} {}", lines.size() == 1 ? "" : "s", fmt::join(lines, ", "));
}

std::vector<std::string> fork_sketch(const SourceChange& change, Framework framework) {
  if (framework == Framework::other_python) {
    return {};
  }
  const Dialect& dialect = framework == Framework::pytorch ? pytorch
                           : framework == Framework::cupy  ? cupy
                                                           : cuda;
  std::vector<std::string> code =
      split(fmt::format(fmt::runtime(dialect.fork), change.streams), '\n');
  const auto branch = [&](const auto& stream, const std::vector<int>& lines) {
    return fmt::format(fmt::runtime(dialect.branch), stream, lines_text(lines));
  };
  if (is_loop(change)) {
    code.push_back(fmt::format(fmt::runtime(dialect.loop), change.branches.size()));
    code.push_back("    " + branch(fmt::format("i % {}", change.streams), change.branches[0]));
  } else {
    for (int index = 0; index < std::ssize(change.branches); ++index) {
      code.push_back(branch(index % change.streams, change.branches[index]));
    }
  }
  code.append_range(split(dialect.join, '\n'));
  if (!change.after_join.empty()) {
    code.push_back(
        fmt::format("{} Only now, in the order of the branches: what gathers their results in {}.",
                    dialect.comment, lines_text(change.after_join)));
  }
  return code;
}

std::vector<std::string> fork_hazards(Framework framework) {
  switch (framework) {
    case Framework::pytorch:
      return {
          "PyTorch reuses a freed tensor's memory on the stream that made it. Keep the branches' "
          "inputs alive until the join. If you use a branch's output beyond the next fork, call "
          "record_stream(main) on it.",
          "Within torch.cuda.graph, fork and join in just the same way.",
          "Backward kernels run on the stream of their forward call, and the figures include "
          "that."};
    case Framework::cupy:
      return {
          "CuPy reuses a freed array's memory on the stream that made it. Keep the branches' "
          "inputs alive until the join, and their outputs until the work that reads them is "
          "queued behind the next fork."};
    case Framework::cuda:
      return {
          "Pass the stream to every launch, copy and library call of a branch. Work on the "
          "default stream is not ordered with these streams.",
          "Each branch needs its own scratch memory, and its own handle or workspace for cuBLAS, "
          "cuFFT and cuDNN. Copies overlap only from and to pinned memory."};
    case Framework::other_python:
      break;
  }
  return {
      "This framework may not let you choose streams. Then batch the branches into one call, or "
      "compile them together."};
}

}  // namespace tailwave
