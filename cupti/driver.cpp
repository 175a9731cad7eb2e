#include "cupti/driver.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <filesystem>

#include "tailwave/error.hpp"

namespace tailwave {

void* driver_symbol(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr) {
    throw RunError(fmt::format("the NVIDIA driver is missing or too old: it has no {}", name));
  }
  return symbol;
}

void check(CUresult status, std::source_location where) {
  if (status == CUDA_SUCCESS) {
    return;
  }
  if (status == CUDA_ERROR_OUT_OF_MEMORY) {
    throw DoesNotFit("does not fit in memory");
  }
  const char* text = "unknown error";
  TAILWAVE_DRIVER(cuGetErrorString)(status, &text);
  throw RunError(fmt::format(
      "{} (driver error {}, {}:{})", text != nullptr ? text : "", static_cast<int>(status),
      std::filesystem::path(where.file_name()).filename().string(), where.line()));
}

Device describe_device(int ordinal) {
  CUdevice handle = 0;
  check(TAILWAVE_DRIVER(cuDeviceGet)(&handle, ordinal));
  const auto get = [&](CUdevice_attribute attribute) {
    int value = 0;
    check(TAILWAVE_DRIVER(cuDeviceGetAttribute)(&value, attribute, handle));
    return value;
  };
  std::array<char, 256> name{};
  check(TAILWAVE_DRIVER(cuDeviceGetName)(name.data(), name.size(), handle));
  std::size_t memory = 0;
  check(TAILWAVE_DRIVER(cuDeviceTotalMem)(&memory, handle));
  return {
      .ordinal = ordinal,
      .name = name.data(),
      .limits =
          OccupancyLimits{
              .compute_major = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
              .compute_minor = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
              .sms = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
              .threads_per_sm = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
              .threads_per_block = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
              .registers_per_sm = get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
              .registers_per_block = get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
              .shared_per_sm = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
              .shared_per_block = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
              .shared_per_block_optin = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
              .shared_reserved_per_block =
                  get(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK)},
      .memory_bytes = static_cast<std::int64_t>(memory),
      .l2_bytes = get(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
      .copy_engines = get(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT)};
}

}  // namespace tailwave
