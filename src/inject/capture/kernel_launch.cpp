#include "inject/capture/kernel_launch.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "capture/refusal.hpp"
#include "cupti/driver.hpp"
#include "stage/driver_values.hpp"
#include "tailwave/trace_builder.hpp"
#include "trace/kernel_name.hpp"

namespace tailwave {
namespace {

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

void copy_arguments(const LaunchCall& launch, CUfunction function, Operation& operation) {
  const std::span<const std::byte> packed = packed_arguments(launch.extra);
  std::size_t offset = 0;
  std::size_t bytes = 0;
  for (std::size_t i = 0;
       TAILWAVE_DRIVER(cuFuncGetParamInfo)(function, i, &offset, &bytes) == CUDA_SUCCESS; ++i) {
    operation.kernel->offsets.push_back(static_cast<int>(offset));
    operation.arguments.resize((offset + bytes + 7) / 8);
    const std::span<const std::byte> value =
        launch.arguments != nullptr
            ? std::span(static_cast<const std::byte*>(launch.arguments[i]), bytes)
            : packed.subspan(std::min(offset, packed.size()));
    std::copy_n(value.data(), std::min(value.size(), bytes),
                reinterpret_cast<std::byte*>(operation.arguments.data()) + offset);
  }
}

/// Those that a program can set, as they are now.
std::vector<Setting> function_attributes(CUfunction function) {
  std::vector<Setting> settings;
  for (const CUfunction_attribute id :
       {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
        CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
        CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH}) {
    if (int value = 0; TAILWAVE_DRIVER(cuFuncGetAttribute)(&value, id, function) == CUDA_SUCCESS) {
      settings.push_back({id, to_words(value)});
    }
  }
  return settings;
}

/// The handle is a function or a kernel, and only the driver knows which.
CUfunction function_of(const LaunchCall& launch) {
  CUfunction function = nullptr;
  return TAILWAVE_DRIVER(cuKernelGetFunction)(
             &function, reinterpret_cast<CUkernel>(launch.function)) == CUDA_SUCCESS
             ? function
             : launch.function;
}

Draft read_kernel(const LaunchCall& launch) {
  CUfunction function = function_of(launch);
  const char* symbol = nullptr;
  check(TAILWAVE_DRIVER(cuFuncGetName)(&symbol, function));
  const std::string name = demangled(symbol);
  if (is_collective(name) || name.contains("nvshmem")) {
    throw Refusal(
        fmt::format("{} is a collective, which waits for other ranks", short_kernel_name(name)));
  }
  const CUlaunchConfig& c = launch.config;
  const auto n = [](unsigned value) { return static_cast<int>(value); };
  Draft draft{{.name = short_kernel_name(name),
               .kernel = KernelLaunch{.symbol = symbol,
                                      .grid = {n(c.gridDimX), n(c.gridDimY), n(c.gridDimZ)},
                                      .block = {n(c.blockDimX), n(c.blockDimY), n(c.blockDimZ)},
                                      .shared_bytes = n(c.sharedMemBytes),
                                      .function_attributes = function_attributes(function)}},
              function,
              c.hStream};
  copy_arguments(launch, function, draft.operation);
  for (const CUlaunchAttribute& attribute : launch.attributes) {
    // These hold handles of the program's. What an event orders shows in the footprints.
    if (attribute.id != CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT &&
        attribute.id != CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT &&
        attribute.id != CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE) {
      draft.operation.kernel->attributes.push_back({attribute.id, to_words(attribute.value)});
    }
  }
  return draft;
}

}  // namespace

CUlaunchConfig launch_config(const CUpti_CallbackData& call) { return launch_call(call).config; }

Words launch_arguments(const CUpti_CallbackData& call) {
  const LaunchCall launch = launch_call(call);
  Operation operation{.kernel = KernelLaunch()};
  copy_arguments(launch, function_of(launch), operation);
  return std::move(operation.arguments);
}

Draft read_launch(const CUpti_CallbackData& call) { return read_kernel(launch_call(call)); }

Draft read_kernel_node(const CUDA_KERNEL_NODE_PARAMS& p, CUgraphNode node) {
  LaunchCall launch{.config = {p.gridDimX, p.gridDimY, p.gridDimZ, p.blockDimX, p.blockDimY,
                               p.blockDimZ, p.sharedMemBytes},
                    .function = p.func != nullptr ? p.func : reinterpret_cast<CUfunction>(p.kern),
                    .arguments = p.kernelParams,
                    .extra = p.extra};
  for (const CUlaunchAttributeID id :
       {CU_LAUNCH_ATTRIBUTE_COOPERATIVE, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
        CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE}) {
    // Each begins with a number that is 0 unless the attribute is set.
    CUlaunchAttribute attribute{.id = id};
    if (node != nullptr &&
        TAILWAVE_DRIVER(cuGraphKernelNodeGetAttribute)(node, id, &attribute.value) ==
            CUDA_SUCCESS &&
        to_words(attribute.value)[0] != 0) {
      launch.attributes.push_back(attribute);
    }
  }
  return read_kernel(launch);
}

}  // namespace tailwave
