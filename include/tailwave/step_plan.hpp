#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tailwave/plan.hpp"
#include "tailwave/trace.hpp"

// What `tailwave plan` finds out about one step of a program, beyond the times in its rows.
namespace tailwave {

/// Some lines of one function. The file is empty where they are unknown.
struct SourceLines {
  std::string file;
  std::string function;
  int first = 0;
  int last = 0;

  auto operator<=>(const SourceLines&) const = default;
};

/// A place in the source where calls could be forked onto streams and joined again.
struct SourceChange {
  SourceLines lines;
  int instances = 0;  ///< How often a step passes it.
  /// For each branch of the instance that gains most, the lines of its calls.
  std::vector<std::vector<int>> branches;
  std::vector<int> after_join;  ///< Lines that gather the branches' results, and have to move.
  int streams = 0;
  double speedup_alone = 1;
  double speedup_with_earlier = 1;
  std::int64_t extra_bytes = 0;

  bool operator==(const SourceChange&) const = default;
};

struct PlannedOperation {
  static constexpr bool positional = true;

  int number = 0;  ///< In the program's order, from 1.
  std::string name;
  int stream = 0;
  std::vector<int> waits_for;  ///< The numbers of operations on other streams.
  std::string file;
  int line = 0;

  bool operator==(const PlannedOperation&) const = default;
};

enum class Framework : std::uint8_t { cuda, pytorch, cupy, other_python };
template <>
inline constexpr auto enum_names<Framework> = spellings("cuda", "pytorch", "cupy", "other-python");

/// Its speed-ups are over one stream, in the launch mode `launch`.
struct StepPlan {
  SourceLines loop;  ///< The innermost function that a whole step runs in.
  Framework framework = Framework::cuda;
  Launch launch = Launch::graph;
  Ns work_ns = 0;           ///< All operations, one after the other.
  Ns critical_path_ns = 0;  ///< The longest chain of them that depend on each other.
  int candidates = 0;       ///< How many schedules were timed.
  std::vector<PlannedOperation> operations;  ///< The best schedule, in the order of launch.
  bool priorities = false;                   ///< Its streams have falling priority.
  std::int64_t extra_bytes = 0;
  double speedup_without_renaming = 1;
  double speedup_with_whole_calls = 1;  ///< Each library call and compiled graph stays serial.
  std::vector<SourceChange> changes;    ///< Best first.

  bool operator==(const StepPlan&) const = default;
};

}  // namespace tailwave
