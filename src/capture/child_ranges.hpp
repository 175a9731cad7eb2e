#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>

namespace tailwave {

/// Watches the ranges directly inside the captured ones, for a better choice of tasks.
class ChildRanges {
 public:
  /// `operations` counts all that has been captured so far.
  void open(std::uint64_t token, std::string_view name, std::size_t operations) {
    if (token_ == 0) {
      token_ = token;
      name_ = name;
      operations_at_open_ = operations;
    }
  }

  void close(std::uint64_t token, std::size_t operations) {
    if (token != token_) {
      return;
    }
    token_ = 0;
    if (operations > operations_at_open_) {
      ++with_work_;
      operations_inside_ += operations - operations_at_open_;
      if (names_.size() < 8) {
        names_.insert('"' + name_ + '"');
      }
    }
  }

  /// Where each task has several children that hold most of its work.
  std::optional<std::string> suggestion(std::size_t tasks, std::size_t operations) const {
    if (with_work_ < 2 * tasks || 2 * operations_inside_ < operations) {
      return std::nullopt;
    }
    return fmt::format(
        "Each task holds about {} child ranges with most of its work: {}. If those are the "
        "independent "
        "pieces, pass their name or a pattern to --range.",
        with_work_ / tasks, fmt::join(names_, ", "));
  }

 private:
  std::uint64_t token_ = 0;
  std::string name_;
  std::size_t operations_at_open_ = 0;
  std::size_t operations_inside_ = 0;
  std::size_t with_work_ = 0;
  std::set<std::string> names_;
};

}  // namespace tailwave
