#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tailwave/workload.hpp"

namespace tailwave {

/// Whether a workload's name is a path: it ends in .cu or .so.
bool is_workload_file(const std::string& name);

/// Loads a built workload, or a .cu file through nvcc and a cache. The compiler's messages go to
/// stderr as they are. Throws InputError.
WorkloadInfo load_workload_file(const std::string& path,
                                const std::vector<std::string>& nvcc_flags);

/// The library for a .cu file. It is built again when the file, any header that it includes, the
/// flags, the compiler or the machine has changed. Throws InputError.
std::filesystem::path build_workload(const std::filesystem::path& source,
                                     const std::vector<std::string>& flags);

}  // namespace tailwave
