#pragma once

#include <exception>
#include <set>
#include <string>
#include <string_view>

#include "inject/capture/replay_settings.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

/// A program's side of the files through which it talks to `tailwave replay`.
class ReplayChannel {
 public:
  explicit ReplayChannel(const ReplaySettings& settings) : settings_(&settings) {}

  /// For the message about a range or kernel that never occurs, or too seldom.
  void note_name(std::string_view name);
  void note_instances(std::int64_t count);

  /// True in the one process that asks first.
  bool claim();

  Run plan() const;
  void send(const Run& run) const;
  void send(const std::exception& error) const;
  void send_done() const;

 private:
  const ReplaySettings* settings_;
  std::set<std::string, std::less<>> names_;
  std::int64_t* tally_ = nullptr;
  int pipe_ = -1;
};

}  // namespace tailwave
