#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/temporary_folder.hpp"

namespace tailwave::testing {

using Scratch = TemporaryFolder;

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// A program that lies beside the running test program.
std::string built_program(std::string_view name);

Outcome run_program(const std::vector<std::string>& words);
Outcome run_tailwave(std::vector<std::string> arguments);

}  // namespace tailwave::testing
