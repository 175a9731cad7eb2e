#include <algorithm>
#include <array>

#include "tailwave/trace_builder.hpp"

namespace tailwave {
namespace {

struct Family {
  std::string_view prefix;
  CallKind kind;
  CallKind if_async = kind;
};

// By what follows "cuda", "cu" or "hip". The first match wins.
constexpr auto families = std::to_array<Family>({
    {"LaunchHostFunc", CallKind::other},
    {"Launch", CallKind::launch},
    {"ModuleLaunch", CallKind::launch},
    {"ExtModuleLaunch", CallKind::launch},
    {"ExtLaunch", CallKind::launch},
    {"GraphLaunch", CallKind::graph_launch},
    {"Memcpy", CallKind::copy_blocking, CallKind::copy_async},
    {"Memset", CallKind::memset},
    {"DeviceSynchronize", CallKind::device_sync},
    {"ThreadSynchronize", CallKind::device_sync},
    {"CtxSynchronize", CallKind::device_sync},
    {"StreamSynchronize", CallKind::stream_sync},
    {"EventSynchronize", CallKind::event_sync},
    {"StreamQuery", CallKind::poll},
    {"EventQuery", CallKind::poll},
    {"EventRecord", CallKind::event_record},
    {"StreamWaitEvent", CallKind::stream_wait},
    {"Malloc", CallKind::allocate, CallKind::other},
    {"MemAlloc", CallKind::allocate, CallKind::other},
    {"MemHostAlloc", CallKind::allocate},
    {"HostAlloc", CallKind::allocate},
    {"HostMalloc", CallKind::allocate},
    {"HostRegister", CallKind::allocate},
    {"MemHostRegister", CallKind::allocate},
    {"HostUnregister", CallKind::release},
    {"MemHostUnregister", CallKind::release},
    {"ModuleLoad", CallKind::lazy_load},
    {"LibraryLoad", CallKind::lazy_load},
    {"Free", CallKind::release, CallKind::other},
    {"MemFree", CallKind::release, CallKind::other},
    {"HostFree", CallKind::release},
});

}  // namespace

std::string_view call_name(std::string_view function) {
  function.remove_prefix(std::min(function.find_first_not_of('_'), function.size()));
  return function.substr(0, function.find('_'));
}

CallKind call_kind(std::string_view function) {
  std::string_view name = call_name(function);
  for (const std::string_view api : {"cuda", "cu", "hip"}) {
    if (name.starts_with(api)) {
      name.remove_prefix(api.size());
      const auto* family = std::ranges::find_if(
          families, [&](const Family& each) { return name.starts_with(each.prefix); });
      if (family != families.end()) {
        return name.ends_with("Async") ? family->if_async : family->kind;
      }
      break;
    }
  }
  return CallKind::other;
}

}  // namespace tailwave
