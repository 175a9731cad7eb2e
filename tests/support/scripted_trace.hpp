#pragma once

#include <string_view>

#include "support/h100.hpp"
#include "tailwave/trace_builder.hpp"

namespace tailwave::testing {

/// Writes a trace of an H100 as a timetable, in microseconds.
class ScriptedTrace {
 public:
  struct Kernel {
    int launched = 0;  ///< The launch call takes 2 µs.
    int start = 0;
    int end = 0;
    int stream = 1;
    int blocks = 1;  ///< Of 1,024 threads: 264 are a wave.
    std::string_view name = "work";
    int thread = 1;
    std::int16_t channel = -1;
  };

  ScriptedTrace() { builder_.add(h100()); }

  void kernel(const Kernel& kernel) {
    add_call("cudaLaunchKernel", CallKind::launch, kernel.launched, kernel.launched + 2,
             kernel.thread);
    const Shape shape{
        .name = builder_.name(kernel.name), .grid = kernel.blocks, .block = 1024, .registers = 16};
    builder_.add(Op{.start = ns(kernel.start),
                    .end = ns(kernel.end),
                    .stream = stream(kernel.stream),
                    .shape = builder_.shape(shape),
                    .channel = kernel.channel},
                 correlation_);
  }

  void call(std::string_view name, int start, int end) {
    add_call(name, call_kind(name), start, end, 1);
  }
  void lazy_load(int start, int end) { add_call("load", CallKind::lazy_load, start, end, 1); }

  /// cudaEventRecord or cudaStreamWaitEvent.
  void event_call(std::string_view name, int at, int on_stream, Index event) {
    call(name, at, at + 1);
    builder_.annotate(1, correlation_, stream(on_stream), event);
  }

  void range(std::string_view name, int start, int end, int thread = 1) {
    builder_.add(Range{ns(start), ns(end), builder_.name(name), builder_.thread({1, thread})});
  }

  void stream_kind(int id, StreamKind kind) { builder_.stream_at(stream(id)).kind = kind; }

  Trace finish() { return std::move(builder_).finish(); }

 private:
  static Ns ns(int microseconds) { return 1000 * (Ns{1000} + microseconds); }
  Index stream(int id) { return builder_.stream(1, 1, id); }

  void add_call(std::string_view name, CallKind kind, int start, int end, int thread) {
    builder_.add(Call{.start = ns(start),
                      .end = ns(end),
                      .name = builder_.name(name),
                      .thread = builder_.thread({1, thread}),
                      .kind = kind},
                 ++correlation_);
  }

  TraceBuilder builder_;
  Correlation correlation_ = 0;
};

}  // namespace tailwave::testing
