#include "process/protocol.hpp"

#include <poll.h>

#include <array>
#include <cstdio>

#include "base/text.hpp"
#include "formats/run/run_json.hpp"

namespace tailwave {
namespace {

constexpr std::string_view input_error_tag = "input error: ";
constexpr std::string_view run_error_tag = "run error: ";
constexpr std::string_view end_tag = "end";

// If the reader has gone, there is nobody left to tell.
void send(int pipe, const std::string& line) { dprintf(pipe, "%s", line.c_str()); }

}  // namespace

void send_part(int pipe, const Run& part) { send(pipe, to_json(part)); }

void send_error(int pipe, const std::exception& error) {
  const bool input = dynamic_cast<const InputError*>(&error) != nullptr;
  send(pipe, std::string(input ? input_error_tag : run_error_tag) + printable(error.what()) + '\n');
}

void send_end(int pipe) { send(pipe, std::string(end_tag) + '\n'); }

std::optional<Run> PartReader::next(const std::function<bool()>& give_up) {
  std::array<char, 1 << 16> block{};
  std::size_t searched = 0;
  while (unread_.find('\n', searched) == std::string::npos) {
    searched = unread_.size();
    // Asked first: what a process wrote just before it ended must still be read.
    const bool last_chance = give_up();
    pollfd waiting{.fd = pipe_, .events = POLLIN};
    const bool ready = poll(&waiting, 1, last_chance ? 0 : 50) > 0;
    const ssize_t count = ready ? read(pipe_, block.data(), block.size()) : 0;
    if (count <= 0 && (ready || last_chance)) {
      return std::nullopt;
    }
    unread_.append(block.data(), count);
  }
  const std::string line = unread_.substr(0, unread_.find('\n', searched));
  unread_.erase(0, line.size() + 1);
  if (line.starts_with(input_error_tag)) {
    throw InputError(line.substr(input_error_tag.size()));
  }
  if (line.starts_with(run_error_tag)) {
    throw RunError(line.substr(run_error_tag.size()));
  }
  ended_ = line == end_tag;
  return ended_ ? std::nullopt : std::optional(parse_run(line));
}

}  // namespace tailwave
