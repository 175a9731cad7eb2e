#include "inject/trace/trace_log.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.hpp"

namespace tailwave {
namespace {

/// Far more than a program has open at once, unless it never ends them.
constexpr std::size_t most_open_ranges = 100'000;

}  // namespace

void TraceLog::open_file() {
  const std::scoped_lock lock(mutex_);
  file_.emplace(settings_.path_prefix, settings_.most_bytes);
}

void TraceLog::set_recording(bool on) {
  const std::scoped_lock lock(mutex_);
  recording_ = on;
  for (auto& [id, range] : open_) {
    write_opening(id, range);
  }
}

void TraceLog::add(const Record& record) {
  const std::scoped_lock lock(mutex_);
  if (file_ && (settings_.range.empty() || filter_.keeps(record))) {
    std::visit([&](const auto& value) { file_->add(value); }, record);
  }
}

void TraceLog::add_entry(const recording::Entry& entry) {
  const std::scoped_lock lock(mutex_);
  if (file_) {
    file_->add(entry);
  }
}

bool TraceLog::save() {
  const std::scoped_lock lock(mutex_);
  if (file_) {
    file_->save();
  }
  return file_ && !file_->stopped();
}

void TraceLog::end() {
  const std::scoped_lock lock(mutex_);
  if (file_) {
    file_->end();
  }
}

void TraceLog::write_opening(std::uint32_t id, OpenRange& range) {
  if (file_ && recording_ && range.wanted && !range.written) {
    file_->add(RangeEdgeRecord{range.start, id, range.thread, true, range.name});
    range.written = true;
  }
}

std::uint64_t TraceLog::open(std::string_view name) {
  OpenRange range{.start = sources_.time(),
                  .thread = static_cast<std::uint32_t>(syscall(SYS_gettid)),
                  .name = std::string(name)};
  range.chosen = !settings_.range.empty() && name_matches(settings_.range, range.name);
  const std::uint32_t correlation = range.chosen ? sources_.correlation() : 0;

  const std::scoped_lock lock(mutex_);
  if (open_.size() >= most_open_ranges) {
    return 0;
  }
  if (range.chosen) {
    filter_.enter(correlation);
  }
  range.wanted = settings_.range.empty() || filter_.inside();
  write_opening(++last_id_, range);
  open_.emplace_hint(open_.end(), last_id_, std::move(range));
  return last_id_;
}

void TraceLog::close(std::uint64_t token) {
  const Ns now = sources_.time();
  std::unique_lock lock(mutex_);
  const auto entry = open_.extract(static_cast<std::uint32_t>(token));
  if (entry && entry.mapped().written && file_) {
    file_->add(RangeEdgeRecord{.time = now, .id = entry.key()});
  }
  if (entry && entry.mapped().chosen) {
    lock.unlock();
    const std::uint32_t correlation = sources_.correlation();
    lock.lock();
    filter_.leave(correlation);
  }
}

void TraceLog::after_fork(bool in_child) {
  if (in_child) {
    file_.reset();
  }
  mutex_.unlock();
}

}  // namespace tailwave
