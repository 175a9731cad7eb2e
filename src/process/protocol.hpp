#pragma once

#include <unistd.h>

#include <exception>
#include <functional>

#include "tailwave/result.hpp"

namespace tailwave {

// How a measuring process hands its results back: a line for each part of the run as it is
// finished, so that a crash or Ctrl-C loses only the part in hand. An error or the end follows.

void send_part(int pipe, const Run& part);
void send_error(int pipe, const std::exception& error);
void send_end(int pipe);

/// The reading end, which it owns.
class PartReader {
 public:
  explicit PartReader(int pipe) : pipe_(pipe) {}
  ~PartReader() { close(pipe_); }
  PartReader(const PartReader&) = delete;
  PartReader& operator=(const PartReader&) = delete;

  /// Nothing at the end, if the writer has gone, or once the pipe is quiet and `give_up` says so.
  /// Throws the InputError or RunError that was sent.
  std::optional<Run> next(const std::function<bool()>& give_up);
  /// Whether the writer has said that it is done.
  bool ended() const { return ended_; }

 private:
  int pipe_;
  std::string unread_;
  bool ended_ = false;
};

}  // namespace tailwave
