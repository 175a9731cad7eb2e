#include "trace/call_table.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

namespace tailwave {
namespace {

using enum CallKind;
using enum Effect;

struct Rule {
  const char* pattern;  ///< An extended shell pattern, for what follows "cuda", "cu" or "hip".
  CallKind kind;        ///< Of the form without "Async".
  Effect effect;
};

// The first match wins.
constexpr auto rules = std::to_array<Rule>({
    {"@(LaunchHostFunc*|StreamAddCallback)", host_function, calls_host},
    {"Launch@(Kernel|KernelEx|CooperativeKernel)", launch, launches},
    {"?(Ext)?(Module)Launch*", launch, unknown},
    {"GraphLaunch*", graph_launch, launches_graph},
    {"Memcpy?(DtoD|HtoD|DtoH|2D|2DUnaligned|3D)?(Async)", copy_blocking, transfers},
    {"Memcpy*", copy_blocking, unknown},
    {"Memset*", memset, transfers},
    {"MemPrefetch*", prefetch, harmless},
    {"MemAdvise*", other, harmless},
    {"@(Device|Thread|Ctx)Synchronize", device_sync, waits},
    {"StreamSynchronize", stream_sync, waits},
    {"EventSynchronize", event_sync, waits},
    {"@(Stream|Event)Query", poll, polls},
    {"EventRecord*", event_record, harmless},
    {"StreamWaitEvent", stream_wait, harmless},
    {"@(Malloc*|MemAlloc*|?(Mem)Host@(Alloc|Malloc|Register))", allocate, allocates},
    {"Mem@(Create|Map|SetAccess)", allocate, allocates},
    {"@(?(Mem)@(FreeHost|HostUnregister)|HostFree|Mem@(Release|PoolTrimTo))", release,
     releases_other},
    {"@(?(Mem)Free*|MemUnmap)", release, releases},
    {"ModuleLoad*", lazy_load, loads_module},
    {"LibraryLoad*", lazy_load, harmless},
    {"TexObject@(Create|Destroy)", other, changes_texture},
    {"Stream@(Begin|End)*apture*", other, captures_stream},
    {"Graph@(Instantiate*|NodeSetEnabled|Exec@(Update|Destroy|*SetParams))", other, changes_graph},
    {"@(CtxDestroy|DevicePrimaryCtx@(Reset|Release))", other, ends_context},
    {"@(Graph!(ics*)|@(Module|Library)Unload|StreamUpdateCaptureDependencies)", other, harmless},
    {"*@(Get|Query|Occupancy|Enumerate)*", other, harmless},
    {"@(Init|Profiler*|Link*|Logs*|TensorMap*|UserObject*)", other, harmless},
    {"@(Func|Kernel)@(Set@(Attribute|CacheConfig|SharedMemConfig)|Load|IsLoaded)", other, harmless},
    {"Device@(TotalMem|CanAccessPeer|ComputeCapability)", other, harmless},
    {"DevicePrimaryCtx@(Retain|SetFlags)", other, harmless},
    {"Ctx@(Create|@(Set|Push|Pop)Current|Set@(Limit|CacheConfig))", other, harmless},
    {"Event@(Create|Destroy|ElapsedTime)", other, harmless},
    {"StreamCreate?(With*)", allocate, harmless},
    {"StreamDestroy", release, harmless},
    {"StreamIsCapturing", other, harmless},
    {"Mem@(Address@(Reserve|Free)|RetainAllocationHandle|Pool@(Create|Set*))", other, harmless},
    {"@(SurfObject@(Create|Destroy)|StreamAttachMemAsync|ThreadExchangeStreamCaptureMode)", other,
     harmless},
});

CallClass look_up(const std::string& name) {
  for (const std::string_view api : {"cuda", "cu", "hip"}) {
    const auto* rule = std::ranges::find_if(rules, [&](const Rule& each) {
      return name.starts_with(api) && fnmatch(each.pattern, &name[api.size()], FNM_EXTMATCH) == 0;
    });
    if (rule != rules.end()) {
      return {rule->kind == copy_blocking && name.ends_with("Async") ? copy_async : rule->kind,
              rule->effect};
    }
  }
  return {};
}

}  // namespace

std::string_view call_name(std::string_view function) {
  function.remove_prefix(std::min(function.find_first_not_of('_'), function.size()));
  return function.substr(0, function.find('_'));
}

CallClass classify_call(std::string_view function) {
  // Matching is slow, and every record asks. Never destroyed: CUPTI calls until the process ends.
  static auto& known = *new std::map<std::string, CallClass, std::less<>>;
  static std::mutex mutex;
  const std::string_view name = call_name(function).substr(0, 100);
  const std::scoped_lock lock(mutex);
  const auto found = known.find(name);
  return found != known.end() ? found->second
                              : known[std::string(name)] = look_up(std::string(name));
}

CallKind call_kind(std::string_view function) { return classify_call(function).kind; }

}  // namespace tailwave
