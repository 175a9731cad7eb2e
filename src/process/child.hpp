#pragma once

#include <limits>

#include "base/clock.hpp"
#include "base/environment_variables.hpp"
#include "process/interruption.hpp"
#include "process/process.hpp"
#include "process/protocol.hpp"

namespace tailwave {

/// A forked process that measures, and sends the parts of a run back:
///
///     Child child([](const Child::Send& send) { send(measure()); });
///     while (std::optional<Run> part = child.next(deadline)) { ... }
///
/// It is killed with this object. CUDA must not have been used in the parent: it does not survive
/// a fork.
class Child {
 public:
  using Send = std::function<void(const Run&)>;
  static constexpr Ns never = std::numeric_limits<Ns>::max();

  explicit Child(const std::function<void(const Send&)>& work);
  /// For a program that is given the pipe as its last argument, and calls report_to() with it.
  explicit Child(std::vector<std::string> program, const Variables& variables);

  /// Runs `work` as a child does: what it sends or throws goes to the pipe.
  static void report_to(int pipe, const std::function<void(const Send&)>& work);

  /// Nothing once the child has returned or died, on an Interruption, or at the deadline. What
  /// `work` threw is thrown here, as an InputError or a RunError.
  std::optional<Run> next(Ns deadline = never);
  /// For a child whose first part says which GPU it has. Throws RunError if it dies before that.
  std::optional<Environment> environment();
  /// Whether next() has seen `work` return.
  bool finished() const { return parts_->ended(); }
  bool gone() { return process_->status().has_value(); }
  /// Waits for the child, and says in words how it ended.
  std::string ending() { return ending_text(process_->wait()); }

 private:
  void start(const std::function<void(int pipe)>& work);

  std::optional<PartReader> parts_;
  std::optional<Process> process_;
};

}  // namespace tailwave
