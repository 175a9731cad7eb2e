#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "inject/nvtx.hpp"
#include "inject/trace/range_filter.hpp"
#include "inject/trace/recording_file.hpp"
#include "inject/trace/trace_settings.hpp"

namespace tailwave {

/// Decides which records and ranges go into the recording. Safe on any thread. Until open_file() it
/// only remembers the open ranges, so a process that never starts CUDA leaves no file.
class TraceLog final : public RangeListener {
 public:
  /// The profiler's clock, and its latest correlation id. Neither is called under the log's lock.
  struct Sources {
    std::function<Ns()> time;
    std::function<std::uint32_t()> correlation;
  };

  TraceLog(TraceSettings settings, Sources sources)
      : settings_(std::move(settings)), sources_(std::move(sources)) {}

  const TraceSettings& settings() const { return settings_; }

  void open_file();
  /// Ranges are recorded while this is on, those that are open already included.
  void set_recording(bool on);
  void add(const Record& record);
  void add_entry(const recording::Entry& entry);
  /// Returns whether the file still takes records.
  bool save();
  void end();

  std::uint64_t open(std::string_view name) override;
  void close(std::uint64_t token) override;

  /// For pthread_atfork. A child leaves its parent's file alone.
  void before_fork() { mutex_.lock(); }
  void after_fork(bool in_child);

 private:
  struct OpenRange {
    Ns start = 0;
    std::uint32_t thread = 0;
    std::string name;
    bool chosen = false;  ///< By the settings' range.
    bool wanted = false;  ///< Chosen, or inside one that is.
    bool written = false;
  };

  void write_opening(std::uint32_t id, OpenRange& range);

  TraceSettings settings_;
  Sources sources_;
  std::mutex mutex_;
  std::optional<RecordingFile> file_;
  RangeFilter filter_;
  std::map<std::uint32_t, OpenRange> open_;
  std::uint32_t last_id_ = 0;
  bool recording_ = false;
};

}  // namespace tailwave
