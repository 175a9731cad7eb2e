#include "replay/capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cupti/driver.hpp"
#include "replay/call_reader.hpp"
#include "tailwave/trace_builder.hpp"
#include "trace/kernel_name.hpp"

namespace tailwave {
namespace {

constexpr std::size_t most_operations = 100'000;

std::string_view kind_text(MemoryKind kind) {
  return kind == MemoryKind::pinned    ? "pinned host memory"
         : kind == MemoryKind::managed ? "managed memory"
                                       : "another GPU's memory";
}

}  // namespace

void Capture::begin_task(std::string_view name, std::optional<Ns> pause_end_ns) {
  if (pause_end_ns && open_.operations.empty()) {
    last_operation_ns = *pause_end_ns;
  }
  open_.name = name;
  open_.before_range = static_cast<int>(open_.operations.size());
}

void Capture::end_task() {
  if (std::cmp_equal(open_.operations.size(), open_.before_range)) {
    throw Refusal(
        fmt::format("instance {} of \"{}\" puts no work on the GPU", tasks.size() + 1, open_.name),
        "Choose a range that encloses the launches");
  }
  tasks.push_back(std::exchange(open_, {}));
  stream_ = nullptr;
}

void Capture::enter(Effect effect, const CUpti_CallbackData& call, Ns host_now_ns) {
  switch (effect) {
    case Effect::launches:
    case Effect::writes:
      return add(call, host_now_ns);
    case Effect::releases:
      // All three start with the pointer.
      if (const auto* p = static_cast<const cuMemUnmap_params*>(call.functionParams); p->ptr != 0) {
        memory.release(p->ptr, call_name(call.functionName) == "cuMemUnmap" ? std::optional(p->size)
                                                                            : std::nullopt);
      }
      [[fallthrough]];
    case Effect::allocates:
    case Effect::releases_other:
    case Effect::waits:
      if (const std::string_view name = call_name(call.functionName); !name.ends_with("Async")) {
        host_stalls.emplace(name);
      }
      return;
    case Effect::harmless:
    case Effect::creates_texture:
      return;
    default:
      throw refusal_of(call.functionName);
  }
}

void Capture::leave(Effect effect, const CUpti_CallbackData& call) {
  if (effect == Effect::allocates || effect == Effect::releases ||
      effect == Effect::releases_other) {
    memory.forget_bounds();
  } else if (*static_cast<const CUresult*>(call.functionReturnValue) != CUDA_SUCCESS) {
    std::erase_if(open_.operations,
                  [&](const Operation& each) { return each.correlation == call.correlationId; });
  }
}

void Capture::add(const CUpti_CallbackData& call, Ns host_now_ns) {
  auto [operation, stream] = read_call(call);
  if (context == nullptr) {
    context = call.context;
    check(TAILWAVE_DRIVER(cuCtxSynchronize)());  // Earlier work may still write what is copied.
  } else if (context != call.context) {
    throw Refusal("it uses several GPUs or contexts", narrow_it);
  }
  if (std::exchange(stream_, stream) != stream && !open_.operations.empty()) {
    throw Refusal(fmt::format("a task spans streams: {} is on another one than {}",
                              short_kernel_name(operation.name),
                              short_kernel_name(open_.operations.back().name)),
                  "Choose ranges that each keep to one stream, or use tailwave trace to see how "
                  "they overlap");
  }
  if (open_.operations.size() >= most_operations) {
    throw Refusal(fmt::format("a task has over {} operations", most_operations),
                  "Choose a smaller range");
  }
  find_pointers(operation, stream);
  operation.host_ns = host_now_ns - std::exchange(last_operation_ns, host_now_ns);
  open_.operations.push_back(std::move(operation));
}

void Capture::find_pointers(Operation& operation, CUstream stream) {
  const auto given = [&](std::string_view what) {
    return fmt::format("{} is given {}", short_kernel_name(operation.name), what);
  };
  for (int i = 0; i < std::ssize(operation.words); ++i) {
    const Address word = operation.words[i];
    const MemoryKind kind = memory_kind(word);
    if (textures_->contains(word)) {
      throw Refusal(given("what looks like a texture or surface object, which cannot be cloned"),
                    narrow_it);
    }
    if (kind != MemoryKind::device && kind != MemoryKind::unknown) {
      open_.foreign = given(kind_text(kind));
      if (operation.kind != OpKind::kernel) {
        throw foreign_memory(open_.foreign);
      }
      // Uninitialised padding often looks like this. If it is a pointer, the trial run now faults.
      operation.words[i] |= Address{0x55} << 56;
    }
    const bool past_the_end =
        kind == MemoryKind::unknown && memory_kind(word - 1) == MemoryKind::device;
    if (kind == MemoryKind::device || past_the_end) {
      operation.pointers.push_back(i);
      const Extent allocation = memory.touch(past_the_end ? word - 1 : word, stream);
      if (std::ranges::count(open_.allocations, allocation) == 0) {
        open_.allocations.push_back(allocation);
      }
    }
  }
}

void Capture::finish() {
  check(TAILWAVE_DRIVER(cuCtxPushCurrent)(context));
  check(TAILWAVE_DRIVER(cuCtxSynchronize)());
  memory.finish();
  CUcontext popped = nullptr;
  check(TAILWAVE_DRIVER(cuCtxPopCurrent)(&popped));
}

}  // namespace tailwave
