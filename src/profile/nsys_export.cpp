#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "base/text.hpp"
#include "formats/nsys/nsys.hpp"
#include "process/process.hpp"
#include "process/program.hpp"
#include "profile/trace_format.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> export_command(const fs::path& report, const fs::path& database) {
  return {"nsys", "export", "--type", "sqlite", "--output", database.string(), report.string()};
}

}  // namespace

TraceFile read_nsys_report(const fs::path& path, const ReadOptions& options) {
  if (!find_program("nsys")) {
    throw InputError(fmt::format(
        "only Nsight Systems can read this file, and nsys is not on the PATH. Export it where nsys "
        "is installed, then analyze the .sqlite file: {}",
        shell_words(export_command(path, fs::path(path).replace_extension(".sqlite")))));
  }
  const TemporaryFolder folder;  // Private, as an export holds the environment.
  const fs::path database = folder / "export.sqlite";
  Process nsys([&] {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    dup2(creat((folder / "log").c_str(), 0600), STDERR_FILENO);
    become_program(export_command(fs::absolute(path), database), {});
  });
  if (nsys.wait() != 0 || !fs::exists(database)) {
    throw InputError(
        fmt::format("nsys could not export it: {}", text_of(folder / "log").substr(0, 600)));
  }
  return read_nsys(database, options);
}

}  // namespace tailwave
