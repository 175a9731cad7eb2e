#include "inject/capture/replay_channel.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "base/text.hpp"
#include "formats/run/run_json.hpp"
#include "process/protocol.hpp"

namespace tailwave {

void ReplayChannel::note_name(std::string_view name) {
  constexpr std::size_t most_names = 40;
  if (names_.size() < most_names && !names_.contains(name)) {
    names_.emplace(name);
    std::ofstream(settings_->seen_file(), std::ios::app) << abridged(printable(name), 80) + '\n';
  }
}

// Mapped, because this happens while the program is being timed.
void ReplayChannel::note_instances(std::int64_t count) {
  if (tally_ == nullptr) {
    const int file = open(settings_->tally_file().c_str(), O_RDWR | O_CLOEXEC);
    void* const memory = mmap(nullptr, sizeof count, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (memory == MAP_FAILED) {
      return;
    }
    tally_ = static_cast<std::int64_t*>(memory);
  }
  *tally_ = std::max(*tally_, count);
}

bool ReplayChannel::claim() {
  if (pipe_ >= 0) {
    return true;
  }
  const int file =
      open(settings_->claim_file().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) {
    return false;
  }
  close(file);
  // Opening fails at once, instead of waiting, if tailwave has gone. Writes are to wait.
  pipe_ = open(settings_->results_pipe().c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
  return pipe_ >= 0 && fcntl(pipe_, F_SETFL, 0) == 0;
}

Run ReplayChannel::plan() const { return read_run(settings_->plan_file()); }

void ReplayChannel::send(const Run& run) const { send_part(pipe_, run); }

void ReplayChannel::send(const std::exception& error) const { send_error(pipe_, error); }

void ReplayChannel::send_done() const { send_end(pipe_); }

}  // namespace tailwave
