#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/csv_rows.hpp"
#include "support/program.hpp"

namespace tailwave::testing {

/// Looks for the driver's device file: starting CUDA here would bar tests from forking.
inline bool has_gpu() {
  return std::filesystem::exists("/dev/nvidiactl") || std::filesystem::exists("/dev/dxg");
}

inline bool has_python_modules(std::vector<std::string> modules) {
  modules.insert(
      modules.begin(),
      {"python3", "-c",
       "import sys, importlib.util as u; sys.exit(not all(map(u.find_spec, sys.argv[1:])))"});
  return run_program(modules).status == 0;
}

class GpuTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!has_gpu()) {
      GTEST_SKIP() << "no GPU";
    }
  }

  /// Runs `tailwave COMMAND -o out ARGUMENTS...`, replacing what an earlier call left.
  Outcome tailwave(std::vector<std::string> words) const {
    words.insert(words.begin() + 1, {"-o", scratch / "out", "--force"});
    return run_tailwave(words);
  }

  std::vector<CsvRow> csv(const std::string& name) const {
    return read_csv(scratch / ("out/" + name));
  }
  std::string report() const { return read_file(scratch / "out/report.md"); }

  Scratch scratch;
};

}  // namespace tailwave::testing
