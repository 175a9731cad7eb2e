#include "support/program.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "base/text.hpp"

namespace tailwave::testing {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw std::runtime_error("cannot read " + path.string());
  }
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

void write_file(const fs::path& path, std::string_view content) {
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
}

std::string built_program(std::string_view name) {
  return fs::read_symlink("/proc/self/exe").replace_filename(name);
}

Outcome run_program(const std::vector<std::string>& words) {
  const Scratch scratch;
  const std::string line =
      fmt::format("{} >{} 2>{}", shell_words(words), shell_words({scratch / "out"}),
                  shell_words({scratch / "err"}));
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): quoted.
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = read_file(scratch / "out"),
          .err = read_file(scratch / "err")};
}

Outcome run_tailwave(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), built_program("tailwave"));
  return run_program(arguments);
}

}  // namespace tailwave::testing
