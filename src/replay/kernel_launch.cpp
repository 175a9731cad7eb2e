#include "replay/kernel_launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "cupti/driver.hpp"
#include "replay/refusal.hpp"
#include "tailwave/trace_builder.hpp"
#include "trace/kernel_name.hpp"

namespace tailwave {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);

/// Any of the three calls, in the form of the most general.
struct LaunchCall {
  CUlaunchConfig config{};
  std::vector<CUlaunchAttribute> attributes;
  CUfunction function = nullptr;
  void** arguments = nullptr;
  void** extra = nullptr;
};

template <class Params>
LaunchCall plain_launch(const Params& p) {
  return {.config = {p.gridDimX, p.gridDimY, p.gridDimZ, p.blockDimX, p.blockDimY, p.blockDimZ,
                     p.sharedMemBytes, p.hStream},
          .function = p.f,
          .arguments = p.kernelParams};
}

LaunchCall launch_call(const CUpti_CallbackData& call) {
  const std::string_view name = call_name(call.functionName);
  if (name == "cuLaunchKernelEx") {
    const auto& p = *static_cast<const cuLaunchKernelEx_params*>(call.functionParams);
    return {*p.config,
            {p.config->attrs, p.config->attrs + p.config->numAttrs},
            p.f,
            p.kernelParams,
            p.extra};
  }
  if (name == "cuLaunchKernel") {
    const auto& p = *static_cast<const cuLaunchKernel_params*>(call.functionParams);
    LaunchCall launch = plain_launch(p);
    launch.extra = p.extra;
    return launch;
  }
  LaunchCall launch =
      plain_launch(*static_cast<const cuLaunchCooperativeKernel_params*>(call.functionParams));
  launch.attributes.push_back({.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value = {.cooperative = 1}});
  return launch;
}

struct Argument {
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

/// The handle is a function or a kernel, and only the driver knows which.
std::vector<Argument> argument_layout(CUfunction handle) {
  std::vector<Argument> layout;
  const auto ask = [&](auto function, auto as) {
    for (Argument next; function(as, layout.size(), &next.offset, &next.bytes) == CUDA_SUCCESS;) {
      layout.push_back(next);
    }
  };
  ask(TAILWAVE_DRIVER(cuFuncGetParamInfo), handle);
  if (layout.empty()) {
    ask(TAILWAVE_DRIVER(cuKernelGetParamInfo), reinterpret_cast<CUkernel>(handle));
  }
  return layout;
}

std::span<const std::byte> packed_arguments(void** extra) {
  const std::byte* buffer = nullptr;
  std::size_t bytes = 0;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {  // NOLINT(performance-no-int-to-ptr)
      buffer = static_cast<const std::byte*>(extra[1]);
    } else {
      bytes = *static_cast<const std::size_t*>(extra[1]);
    }
  }
  return {buffer, bytes};
}

std::vector<std::uint64_t> copy_arguments(const LaunchCall& launch,
                                          std::span<const Argument> layout) {
  const std::size_t bytes = layout.empty() ? 0 : layout.back().offset + layout.back().bytes;
  std::vector<std::uint64_t> words((bytes + word_bytes - 1) / word_bytes);
  auto* const block = reinterpret_cast<std::byte*>(words.data());
  if (launch.arguments == nullptr) {
    const std::span<const std::byte> packed = packed_arguments(launch.extra);
    std::copy_n(packed.data(), std::min(packed.size(), bytes), block);
    return words;
  }
  for (std::size_t i = 0; i < layout.size(); ++i) {
    std::memcpy(block + layout[i].offset, launch.arguments[i], layout[i].bytes);
  }
  return words;
}

void check_replayable(const LaunchCall& launch, const std::string& name) {
  if (name.starts_with("nccl") || name.find("nvshmem") != std::string::npos) {
    throw Refusal(
        fmt::format("{} is a collective, which waits for other ranks", short_kernel_name(name)),
        narrow_it);
  }
  for (const CUlaunchAttribute& attribute : launch.attributes) {
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT ||
        attribute.id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT) {
      throw Refusal(fmt::format("{} signals an event to another stream", short_kernel_name(name)),
                    narrow_it);
    }
  }
}

}  // namespace

std::string kernel_name(const CUpti_CallbackData& call) {
  return demangled(call.symbolName != nullptr ? call.symbolName : "");
}

QueuedOperation read_launch(const CUpti_CallbackData& call) {
  LaunchCall launch = launch_call(call);
  const std::vector<Argument> layout = argument_layout(launch.function);
  Operation operation{.name = kernel_name(call),
                      .grid = std::int64_t{launch.config.gridDimX} * launch.config.gridDimY *
                              launch.config.gridDimZ,
                      .words = copy_arguments(launch, layout)};
  check_replayable(launch, operation.name);

  // The last word is the L2 window's pointer, which moves like any other.
  const auto window = std::ranges::find(launch.attributes, CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW,
                                        &CUlaunchAttribute::id);
  const auto window_index = window - launch.attributes.begin();
  operation.words.push_back(
      window != launch.attributes.end()
          ? reinterpret_cast<Address>(window->value.accessPolicyWindow.base_ptr)
          : 0);

  CUstream stream = launch.config.hStream;
  operation.issue = [launch, layout, window_index, last = operation.words.size() - 1,
                     arguments = std::vector<void*>(layout.size())](std::uint64_t* words,
                                                                    CUstream on) mutable {
    for (std::size_t i = 0; i < layout.size(); ++i) {
      arguments[i] = reinterpret_cast<std::byte*>(words) + layout[i].offset;
    }
    if (words[last] != 0) {
      std::memcpy(
          static_cast<void*>(&launch.attributes[window_index].value.accessPolicyWindow.base_ptr),
          words + last, word_bytes);
    }
    launch.config.hStream = on;
    launch.config.attrs = launch.attributes.data();
    launch.config.numAttrs = static_cast<unsigned>(launch.attributes.size());
    return TAILWAVE_DRIVER(cuLaunchKernelEx)(&launch.config, launch.function, arguments.data(),
                                             nullptr);
  };
  return {std::move(operation), stream};
}

}  // namespace tailwave
