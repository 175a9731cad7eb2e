#include "report/common/run_origin.hpp"

#include <fmt/format.h>

#include "analysis/compare/environments.hpp"
#include "base/units.hpp"

namespace tailwave {
namespace {

std::string gpu_text(const Environment& environment) {
  const Device& device = environment.device;
  std::string text =
      fmt::format("GPU: {} (device {}), {} of memory, {} of L2, {}", device.name, device.ordinal,
                  format_bytes(static_cast<double>(device.memory_bytes)),
                  format_bytes(static_cast<double>(device.l2_bytes)),
                  counted(device.copy_engines, "copy engine"));
  if (device.limits) {
    text += fmt::format(", {} SMs, compute capability {}.{}", device.limits->sms,
                        device.limits->compute_major, device.limits->compute_minor);
  }
  if (environment.power_limit_watts > 0) {
    text += fmt::format(", power limit {} W", environment.power_limit_watts);
  }
  return text;
}

}  // namespace

std::string origin_sentence(const Run& run) {
  return fmt::format("Recorded {} on {}{}.", run.date.substr(0, 10), run.environment.device.name,
                     run.label.empty() ? "" : ", as " + run.label);
}

std::string stopped_text(const Run& run) {
  return fmt::format("This run is incomplete: {}. It holds the rows that were finished.",
                     run.stopped);
}

void add_origin(Markdown& page, const Run& run) {
  const Environment& environment = run.environment;
  page.heading(2, "GPU and settings");
  page.bullets({gpu_text(environment),
                fmt::format("Driver: {} (up to CUDA {})",
                            environment.driver.empty() ? "unknown" : environment.driver,
                            cuda_version(environment.driver_cuda)),
                fmt::format("Program: tailwave {}, built with CUDA {}", run.version,
                            cuda_version(environment.toolkit_cuda)),
                "CPU: " + environment.cpu, "CUDA settings: " + settings_text(environment),
                fmt::format("Run: {}, started {}", run.id, run.date)});
  page.code(run.command);
}

}  // namespace tailwave
