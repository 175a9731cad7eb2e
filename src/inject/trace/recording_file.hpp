#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/recording/recording_encoder.hpp"

namespace tailwave {

/// This process's recording. At its size limit or on a full disk it says so in the file, and takes
/// no more records. Not safe on several threads at once.
class RecordingFile {
 public:
  /// Creates a new file whose name starts with the prefix. Throws RunError if it cannot.
  RecordingFile(const std::string& path_prefix, std::int64_t most_bytes);

  void add(const recording::Entry& entry);

  /// Writes what has been added.
  void save();

  /// Saves, and marks the recording as whole.
  void end();

  bool stopped() const { return stopped_; }

 private:
  /// Returns the error number, or 0. What fails leaves nothing behind.
  int append(std::string_view bytes);
  void stop(const std::string& why);

  std::string path_;
  std::int64_t most_bytes_;
  std::int64_t size_ = 0;
  bool stopped_ = false;
  recording::Encoder encoder_;
};

}  // namespace tailwave
