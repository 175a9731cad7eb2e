#include "profile/nsys_export.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "base/text.hpp"
#include "formats/nsys/nsys.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> export_command(const fs::path& report, const fs::path& database) {
  return {"nsys", "export", "--type", "sqlite", "--output", database.string(), report.string()};
}

/// Whether the command succeeded; unknown if it could not be started.
std::optional<bool> run(std::vector<std::string> words, const fs::path& log) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    return std::nullopt;
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

TraceFile read_nsys_report(const fs::path& path, const ReadOptions& options) {
  const TemporaryFolder folder;  // Private, as an export holds the environment.
  const fs::path database = folder / "export.sqlite";
  const auto succeeded = run(export_command(fs::absolute(path), database), folder / "log");
  if (!succeeded) {
    throw InputError(fmt::format(
        "only Nsight Systems can read this file, and nsys is not on the PATH. Export it where nsys "
        "is installed, then analyze the .sqlite file: {}",
        shell_words(export_command(path, fs::path(path).replace_extension(".sqlite")))));
  }
  if (!*succeeded || !fs::exists(database)) {
    throw InputError(
        fmt::format("nsys could not export it: {}", text_of(folder / "log").substr(0, 600)));
  }
  return read_nsys(database, options);
}

}  // namespace tailwave
