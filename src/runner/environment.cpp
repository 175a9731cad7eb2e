#include "runner/environment.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/cuda_settings.hpp"
#include "cupti/driver.hpp"
#include "tailwave/cuda.hpp"

namespace tailwave {
namespace {

constexpr std::string_view without_gpu =
    "The commands analyze, compare, report and list need no GPU";

std::string cpu_model() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (const std::size_t colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return {};
}

/// NVML comes with the driver, and is the only source of these two. They stay unknown without it.
void ask_nvml(const char* pci_bus_id, Environment& environment) {
  void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  const auto call = [&](const char* name, auto... arguments) {
    void* const function = library != nullptr ? dlsym(library, name) : nullptr;
    return function != nullptr &&
           reinterpret_cast<int (*)(decltype(arguments)...)>(function)(arguments...) == 0;
  };
  if (!call("nvmlInit_v2")) {
    return;
  }
  std::array<char, 96> version{};
  call("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()});
  environment.driver = version.data();
  void* device = nullptr;
  unsigned milliwatts = 0;
  if (call("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id, &device) &&
      call("nvmlDeviceGetEnforcedPowerLimit", device, &milliwatts)) {
    environment.power_limit_watts = static_cast<int>(milliwatts / 1000);
  }
  call("nvmlShutdown");
}

}  // namespace

void select_device(int ordinal) {
  int driver = 0;
  int devices = 0;
  cudaDriverGetVersion(&driver);
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (driver == 0) {
    throw RunError(fmt::format(
        "no GPU: the NVIDIA driver is not installed. Install it, or unpack the package from "
        "scripts/package on a machine that has one. {}",
        without_gpu));
  }
  if (status == cudaErrorInsufficientDriver) {
    throw RunError(fmt::format(
        "the NVIDIA driver is too old: it runs CUDA {}.{}, and this build needs CUDA {}. Update "
        "the driver, or build tailwave with a toolkit that the driver runs (12.5 or later)",
        driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000));
  }
  if (status != cudaSuccess) {
    throw RunError(fmt::format("no GPU: {}. Check nvidia-smi and CUDA_VISIBLE_DEVICES. {}",
                               cudaGetErrorString(status), without_gpu));
  }
  if (ordinal >= devices) {
    throw InputError(
        fmt::format("there is no device {}: --device goes up to {} here", ordinal, devices - 1));
  }
  check(cudaSetDevice(ordinal));
  const int major = device_attribute(cudaDevAttrComputeCapabilityMajor);
  const int minor = device_attribute(cudaDevAttrComputeCapabilityMinor);
  if (std::pair(major, minor) < std::pair(7, 5)) {
    throw RunError(
        fmt::format("this GPU has compute capability {}.{}, and measuring needs 7.5 or later. {}",
                    major, minor, without_gpu));
  }
}

std::string gpu_uuid(int ordinal) {
  CUuuid uuid{};
  check(TAILWAVE_DRIVER(cuDeviceGetUuid)(&uuid, ordinal));
  std::string text;
  for (const char byte : uuid.bytes) {
    text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  }
  return text;
}

Environment describe_environment() {
  int ordinal = 0;
  check(cudaGetDevice(&ordinal));
  Environment environment{.device = describe_device(ordinal),
                          .toolkit_cuda = CUDART_VERSION,
                          .cpu = cpu_model(),
                          .settings = cuda_settings()};
  check(cudaDriverGetVersion(&environment.driver_cuda));
  environment.gpu_uuid = gpu_uuid(ordinal);
  std::array<char, 32> bus{};
  check(cudaDeviceGetPCIBusId(bus.data(), bus.size(), ordinal));
  ask_nvml(bus.data(), environment);
  return environment;
}

void use_connections(int connections) {
  if (connections > 0) {
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", std::to_string(connections).c_str(), 1);
  }
}

int connections_in_use() {
  const Arguments settings = cuda_settings();
  const char* const name = "CUDA_DEVICE_MAX_CONNECTIONS";
  const double asked = settings.has(name) ? settings.real(name) : 0;
  return asked >= 1 ? static_cast<int>(std::min(asked, 32.0)) : 8;
}

}  // namespace tailwave
