#pragma once

#include "formats/run/run_json.hpp"
#include "support/gpu.hpp"

namespace tailwave::testing {

using Words = std::vector<std::string>;

inline constexpr const char* independent = "The tasks are independent on this input";

struct Case {
  std::string name;
  std::string expected;  ///< In the report.
};

inline std::ostream& operator<<(std::ostream& out, const Case& each) { return out << each.name; }

class Replay : public GpuTest {
 protected:
  /// `program` begins with the name of one that was built with the tests.
  Outcome replay(Words program, Words options = {"--range", "task"}) {
    program[0] = built_program(program[0]);
    options.insert(options.begin(), {"replay", "--streams", "4", "--max-time", "50ms"});
    options.emplace_back("--");
    options.insert(options.end(), program.begin(), program.end());
    return tailwave(options);
  }

  CsvRow verdict() const { return csv("verdicts.csv").at(0); }
  double as_written_us() const {
    return number(only_row(csv("results.csv"), {{"launch", "as-written"}}), "median_us");
  }
  Hotspot hotspot() const { return read_run(scratch / "out").experiments.at(0).hotspot.value(); }
};

}  // namespace tailwave::testing
