#include "replay/call_accounting.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <string>

#include "tailwave/trace_builder.hpp"

namespace tailwave {
namespace {

using enum Effect;

struct Rule {
  const char* pattern;  ///< Extended shell pattern, for the name without its version.
  Effect effect;
};

// The first match wins.
constexpr auto rules = std::to_array<Rule>({
    {"cuLaunch@(Kernel|KernelEx|CooperativeKernel)", launches},
    {"cuMemcpy?(DtoD|HtoD|2D|2DUnaligned)?(Async)", writes},
    {"cuMemsetD*", writes},
    {"cu@(Ctx|Stream|Event)Synchronize", waits},
    {"cuMem@(Alloc?(Pitch|Async|FromPoolAsync|Managed|Host)|Create|Map|SetAccess)", allocates},
    {"cuMem@(HostAlloc|HostRegister|HostUnregister|FreeHost|PoolTrimTo)", allocates},
    {"cuMem@(Free|FreeAsync|Unmap)", releases},
    {"cu@(Tex|Surf)ObjectCreate", creates_texture},
    {"cuStreamBeginCapture*", begins_graph},
    {"cuStreamEndCapture", ends_graph},
    {"cu@(ModuleUnload|LibraryUnload|CtxDestroy|DevicePrimaryCtxReset)", unloads},
    {"cu*@(Get|Query|Occupancy|Enumerate)*", harmless},
    {"cu@(Init|Profiler*|Link*|Logs*|TensorMap*|UserObject*|ThreadExchangeStreamCaptureMode)",
     harmless},
    {"cu@(Module|Library)Load*", harmless},
    {"cu@(Func|Kernel)@(Set@(Attribute|CacheConfig|SharedMemConfig)|Load|IsLoaded)", harmless},
    {"cuDevice@(TotalMem|CanAccessPeer|ComputeCapability|PrimaryCtx@(Retain|Release|SetFlags))",
     harmless},
    {"cuCtx@(Create|@(Set|Push|Pop)Current|Set@(Limit|CacheConfig))", harmless},
    {"cuEvent@(Create|Destroy|Record|RecordWithFlags|ElapsedTime)", harmless},
    {"cuStream@(Create|CreateWithPriority|Destroy|WaitEvent|IsCapturing)", harmless},
    {"cuMem@(Address@(Reserve|Free)|Release|RetainAllocationHandle|Pool@(Create|Set*))", harmless},
    {"cu@(Tex|Surf)ObjectDestroy", harmless},
});

struct Explanation {
  const char* pattern;
  std::string_view what;
  std::string_view way_forward;
};

constexpr auto explanations = std::to_array<Explanation>({
    {"cuMemcpy?toH*", "a host read-back: what the program does next may depend on it",
     "End the range before the read-back, and move read-backs out from between the ranges"},
    {"cu@(GraphLaunch|StreamBeginCapture*|StreamEndCapture)",
     "part of a CUDA graph, whose kernels cannot be captured",
     "Run the program without graphs, or use tailwave trace"},
    {"cu@(LaunchHostFunc|StreamAddCallback)", "a host function, which cannot be run again",
     narrow_it},
    {"cuMem@(Prefetch|Advise)*", "a use of managed memory, which cannot be cloned",
     "Allocate it with cudaMalloc"},
    {"cu@(*Unload|CtxDestroy|DevicePrimaryCtxReset)",
     "an unloading of code that the replay may need", narrow_it},
});

bool matches(const char* pattern, std::string_view function) {
  return fnmatch(pattern, std::string(call_name(function)).c_str(), FNM_EXTMATCH) == 0;
}

}  // namespace

Effect effect_of(std::string_view function) {
  const auto* rule = std::ranges::find_if(
      rules, [&](const Rule& each) { return matches(each.pattern, function); });
  return rule != rules.end() ? rule->effect : refused;
}

Refusal refusal_of(std::string_view function) {
  const auto* known = std::ranges::find_if(
      explanations, [&](const Explanation& each) { return matches(each.pattern, function); });
  const Explanation explanation =
      known != explanations.end() ? *known : Explanation{"", "not known to be harmless", narrow_it};
  return {fmt::format("it calls {}, which is {}", call_name(function), explanation.what),
          explanation.way_forward};
}

}  // namespace tailwave
