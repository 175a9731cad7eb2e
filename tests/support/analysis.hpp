#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/csv_rows.hpp"
#include "support/program.hpp"

namespace tailwave::testing {

inline std::string test_data(const std::string& name) {
  return TAILWAVE_SOURCE_DIR "/tests/data/" + name;
}

/// One run of `tailwave analyze`, and what it wrote.
class Analysis {
 public:
  explicit Analysis(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"analyze", "-o", folder()});
    outcome_ = run_tailwave(arguments);
  }

  const Outcome& outcome() const { return outcome_; }
  std::string folder() const { return scratch_ / "out"; }
  std::string text(const std::string& name) const { return read_file(folder() + '/' + name); }

  std::vector<CsvRow> csv(const std::string& name) const {
    EXPECT_EQ(outcome_.status, 0) << outcome_.err;
    return parse_csv(text(name + ".csv"));
  }

  /// Empty if there is no finding.
  std::string first_cause() const {
    const std::vector<CsvRow> findings = csv("findings");
    return findings.empty() ? "" : findings.front().at("cause");
  }

 private:
  Scratch scratch_;
  Outcome outcome_;
};

}  // namespace tailwave::testing
