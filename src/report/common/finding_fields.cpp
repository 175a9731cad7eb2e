#include "report/common/finding_fields.hpp"

#include <fmt/format.h>

#include <array>

#include "base/units.hpp"
#include "tailwave/trace_builder.hpp"

namespace tailwave {
namespace {

struct Wording {
  std::string_view name;
  std::string_view what;  ///< `{}` stands for the call.
  std::string_view fix;
};

// In the order of Cause.
constexpr std::array<Wording, cause_count> wordings = {{
    {"one-stream", "Work that leaves room stood in line on one stream",
     "Put independent tasks on streams of their own, or on parallel branches of a graph."},
    {"default-stream", "The legacy default stream ordered work across streams",
     "Pass a stream to every launch, copy and memset. Create streams with cudaStreamNonBlocking, "
     "or compile with --default-stream per-thread."},
    {"host-sync", "The host waited in {} with more work to launch",
     "Launch all independent work first and wait once, or order streams with events. In PyTorch, "
     "move .item(), .cpu() and print out of the loop; in Thrust, use par_nosync."},
    {"allocation", "The host waited in {} with more work to launch",
     "Create memory and streams once, and reuse them. Or use cudaMallocAsync, with "
     "cudaMemPoolAttrReleaseThreshold raised so that the pool keeps its memory. Give Thrust a "
     "caching allocator."},
    {"pageable-copy", "The host waited in {} on pageable memory",
     "Pin the host buffer (cudaMallocHost, cudaHostRegister, pin_memory=True) and copy with "
     "cudaMemcpyAsync."},
    {"event-wait", "Streams ran one after another because of {}",
     "Wait only for the work whose result is needed, and record each event right after it."},
    {"launch-bound", "The GPU ran out of work before the next {}",
     "Capture the launches in a CUDA graph, or fuse and batch small kernels."},
    {"gpu-full", "Work waited for kernels that fill the GPU on their own",
     "Streams can win back only these kernels' tails. Make the kernels themselves faster."},
    {"connections", "Streams shared a hardware queue and waited for each other",
     "Set CUDA_DEVICE_MAX_CONNECTIONS=32, use fewer streams, or launch breadth-first."},
    {"lazy-loading", "A kernel's first launch waited for the driver to load it",
     "Launch each kernel once before the hotspot, or set CUDA_MODULE_LOADING=EAGER."},
    {"launch-blocking", "Each {} returned only after its kernel had ended",
     "Unset CUDA_LAUNCH_BLOCKING, or run without the debugger that sets it."},
    {"host-function",
     "Streams waited for functions that {} had queued, which all run on one thread",
     "Let each host function only hand its work to a thread of yours, or wait for an event there."},
    {"page-faults", "Kernels waited for managed memory to be paged in",
     "Call cudaMemPrefetchAsync before the kernels, and keep the host off that memory between "
     "them."},
    {"queue-full",
     "Launches for one stream filled the driver's queue, so the host came to the next stream late",
     "Launch on the streams in turn, or from a thread each, or capture the launches in a graph."},
    {"exclusive",
     "Kernels left room that others could not use, as their launch is cooperative or their "
     "carve-outs differ",
     "Launch cooperatively only where a kernel needs a grid barrier, and give kernels that are to "
     "overlap the same shared memory carve-out."},
}};

const Wording& wording(Cause cause) { return wordings.at(static_cast<std::size_t>(cause)); }

}  // namespace

std::string_view cause_name(Cause cause) { return wording(cause).name; }

std::string_view fix(const Finding& finding) {
  if (finding.cause == Cause::launch_bound && finding.in_graphs) {
    return "Put more work into each graph, or do less on the host between two launches.";
  }
  if (finding.cause == Cause::one_stream && finding.copies_in_line) {
    return "Overlap the copies with the kernels: give each chunk's upload, kernel and download a "
           "stream of their own.";
  }
  return wording(finding.cause).fix;
}

std::string example_text(const Example& example) {
  return fmt::format("{} on stream {} waited {}{}, at {}", example.stalled, example.stream,
                     format_duration(static_cast<double>(example.length_ns)),
                     example.behind.empty() ? "" : " after " + example.behind,
                     format_duration(static_cast<double>(example.at_ns)));
}

std::string evidence(const Finding& finding) {
  const Example& longest = finding.longest;
  const std::string_view call = longest.call.empty() ? "a call" : call_name(longest.call);
  return fmt::format(
      "{} ({}). Longest: {}.{}", fmt::format(fmt::runtime(wording(finding.cause).what), call),
      counted(finding.stalls, "time"), example_text(longest),
      finding.room_assumed ? " The trace gives no occupancy, so the cost is an upper bound." : "");
}

std::vector<Field<Finding>> finding_fields() {
  using enum Style;
  return {
      {"cause", "Cause", text, [](const Finding& row) { return cause_name(row.cause); }},
      {"cost_ns", "Cost", nanoseconds, &Finding::cost_ns},
      {"cost_share", "Share", share, &Finding::share},
      {"evidence", "Evidence", text, evidence},
      {"fix", "Fix", text, fix},
  };
}

}  // namespace tailwave
