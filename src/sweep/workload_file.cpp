#include "sweep/workload_file.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

namespace tailwave {

bool is_workload_file(const std::string& name) {
  return name.ends_with(".cu") || name.ends_with(".so");
}

WorkloadInfo load_workload_file(const std::string& path,
                                const std::vector<std::string>& nvcc_flags) {
  namespace fs = std::filesystem;
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    throw InputError(fmt::format("there is no workload file {}", path));
  }
  const fs::path built =
      path.ends_with(".cu") ? build_workload(path, nvcc_flags) : fs::absolute(path);
  // Never closed: its code is in use until the process ends.
  void* const library = dlopen(built.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw InputError(fmt::format("cannot load {}: {}", path, dlerror()));
  }
  const auto stamp = reinterpret_cast<int (*)()>(dlsym(library, "tailwave_interface"));
  const auto describe =
      reinterpret_cast<void (*)(WorkloadInfo*)>(dlsym(library, "tailwave_describe"));
  if (stamp == nullptr || describe == nullptr) {
    throw InputError(fmt::format("{} has no workload: end it with TAILWAVE_WORKLOAD(...)", path));
  }
  if (stamp() != interface_stamp) {
    throw InputError(
        fmt::format("{} was built for workload interface {}, or with another standard library, and "
                    "this tailwave has interface {}. Build it again with this tailwave's headers",
                    path, stamp() / 1000, interface_version));
  }
  WorkloadInfo workload;
  describe(&workload);
  if (workload.create == nullptr) {
    throw InputError(fmt::format("the workload in {} has no .create", path));
  }
  workload.name = workload.name.empty() ? fs::path(path).stem().string() : workload.name;
  return workload;
}

}  // namespace tailwave
