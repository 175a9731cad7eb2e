#include "replay/saved_capture.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <system_error>

#include "tailwave/error.hpp"

namespace tailwave {

namespace fs = std::filesystem;

void check_save_path(const fs::path& path, bool replace) {
  const fs::path folder = fs::absolute(path).parent_path();
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    throw InputError(fmt::format("cannot save the capture: {} is no folder that can be written",
                                 folder.string()));
  }
  if (fs::exists(path) && !(replace && fs::is_regular_file(path))) {
    throw InputError(fmt::format("{} exists. Save the capture under another name{}", path.string(),
                                 fs::is_regular_file(path) ? ", or replace it with --force" : ""));
  }
}

void save_capture(const CaptureFile& capture, const fs::path& path) {
  const fs::path partial = fmt::format("{}.{}.partial", path.string(), getpid());
  try {
    capture.copy_to(partial);
    fs::rename(partial, path);
  } catch (const std::system_error& error) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw RunError(
        fmt::format("cannot save the capture as {}: {}", path.string(), error.code().message()));
  }
}

CaptureFile open_saved_capture(const fs::path& path) try {
  CaptureFile file(path);
  file.verify();
  return file;
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", path.string(), error.what()));
}

}  // namespace tailwave
