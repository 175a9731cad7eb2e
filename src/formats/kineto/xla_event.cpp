#include "formats/kineto/xla_event.hpp"

#include "base/text.hpp"

namespace tailwave {
namespace {

/// Devices are processes from 1 on, and the host comes after them.
constexpr std::int64_t last_device_pid = 500;

/// From "regs:24 static_shared:0 dynamic_shared:0 grid:8192,1,1 block:128,1,1".
void read_launch(KinetoEvent& event, std::string_view details) {
  for (const std::string& detail : split(details, ' ')) {
    const std::string key = detail.substr(0, detail.find(':'));
    const std::string value = detail.substr(detail.find(':') + 1);
    if (key == "regs") {
      event.registers = kineto_id(value);
    } else if (key == "static_shared" || key == "dynamic_shared") {
      event.shared_bytes += static_cast<int>(kineto_id(value));
    } else if (key == "grid" || key == "block") {
      for (const std::string& extent : split(value, ',')) {
        add_dimension(key == "grid" ? event.grid : event.block, extent);
      }
    }
  }
}

/// A launch has its kernel's name, a copy or memset its kind's, and any other call its function's.
CallKind kind_of_call(const KinetoEvent& event, std::string_view name) {
  if (event.xla.work == KinetoCategory::copy) {
    return event.xla.blocking ? CallKind::copy_blocking : CallKind::copy_async;
  }
  if (event.xla.work == KinetoCategory::memset) {
    return CallKind::memset;
  }
  if (name == "MemoryAlloc" || name == "MemoryFree") {
    return name == "MemoryAlloc" ? CallKind::allocate : CallKind::release;
  }
  const bool function =
      name.size() > 2 && name.starts_with("cu") && name[2] >= 'A' && name[2] <= 'Z';
  return function ? call_kind(name) : CallKind::launch;
}

}  // namespace

void read_xla_argument(KinetoEvent& event, std::string_view key, std::string_view text) {
  if (key == "correlation_id") {
    event.correlation = kineto_id(text);
  } else if (key == "kernel_details") {
    event.xla.work = KinetoCategory::kernel;
    read_launch(event, text);
  } else if (key == "memcpy_details") {
    event.xla = {.work = KinetoCategory::copy,
                 .pageable = text.contains(":pageable"),
                 .blocking = text.contains("async:0")};
  } else if (key == "Memset_details") {
    event.xla.work = KinetoCategory::memset;
  }
}

void add_xla_event(TraceBuilder& builder, KinetoEvent event, std::string_view name,
                   std::string_view range) {
  if (event.pid >= 1 && event.pid <= last_device_pid) {
    event.device = event.pid - 1;
    event.category = event.xla.work;
  } else if (event.correlation != 0) {
    event.category = KinetoCategory::call;
    event.xla.call = kind_of_call(event, name);
  } else if (!range.empty() && name == range) {
    event.category = KinetoCategory::annotation;
  }
  add_kineto_event(builder, event, name);
}

}  // namespace tailwave
