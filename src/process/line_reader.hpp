#pragma once

#include <poll.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <string>

namespace tailwave {

/// Reads whole lines from a pipe that it owns.
class LineReader {
 public:
  explicit LineReader(int descriptor) : descriptor_(descriptor) {}
  ~LineReader() { close(descriptor_); }
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  /// Nothing at the pipe's end, or once it is quiet and `give_up` says so.
  template <class GiveUp>
  std::optional<std::string> read_line(GiveUp give_up) {
    std::array<char, 1 << 16> block{};
    std::size_t searched = 0;
    while (unread_.find('\n', searched) == std::string::npos) {
      searched = unread_.size();
      // Asked first: what a process wrote just before it ended must still be read.
      const bool last_chance = give_up();
      pollfd waiting{.fd = descriptor_, .events = POLLIN};
      if (poll(&waiting, 1, last_chance ? 0 : 50) <= 0) {
        if (last_chance) {
          return std::nullopt;
        }
        continue;
      }
      const ssize_t count = read(descriptor_, block.data(), block.size());
      if (count <= 0) {
        return std::nullopt;
      }
      unread_.append(block.data(), count);
    }
    const std::size_t end = unread_.find('\n', searched);
    std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    return line;
  }

 private:
  int descriptor_;
  std::string unread_;
};

}  // namespace tailwave
