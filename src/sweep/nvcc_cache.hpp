#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tailwave {

/// The library for a .cu file. It is built again when the file, any header that it includes, the
/// flags, the compiler or the machine has changed. Throws InputError.
std::filesystem::path build_workload(const std::filesystem::path& source,
                                     const std::vector<std::string>& flags);

}  // namespace tailwave
