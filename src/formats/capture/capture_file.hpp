#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/open_file.hpp"
#include "capture/program_times.hpp"

namespace tailwave {

inline constexpr std::uint64_t capture_format_version = 1;

/// Appends to a capture's file. Whenever it stops, the file holds what was last committed.
class CaptureWriter {
 public:
  /// The file is empty, or one that a writer has left.
  explicit CaptureWriter(const std::filesystem::path& path);

  Blob add(std::string_view bytes) { return add({&bytes, 1})[0]; }
  /// On several threads.
  std::vector<Blob> add(std::span<const std::string_view> parts);

  void commit(const Capture& capture, const Observations& observations);
  /// Of the capture that was last committed.
  void commit(const Observations& observations);

 private:
  OpenFile file_;
  Blob capture_;
};

/// A capture whose index has been checked. Throws InputError that names the cause.
class CaptureFile {
 public:
  explicit CaptureFile(const std::filesystem::path& path);

  /// Valid for as long as this object. Safe on any thread.
  std::string_view bytes(const Blob& blob) const;
  /// Reads every blob, to find damage before any work is done.
  void verify() const;
  /// Writes a new file with only what the capture refers to.
  void copy_to(const std::filesystem::path& path) const;

  Capture capture;
  Observations observations;

 private:
  std::shared_ptr<char> content_;
  std::size_t size_ = 0;
};

/// Whether a writer has committed anything to this file.
bool holds_capture(const OpenFile& file);

// Each reader throws InputError.
Capture parse_index(std::string_view text);
std::string to_json(const Stack& stack);
Stack parse_stack(std::string_view text);
std::string to_json(const Survey& survey);
Survey parse_survey(std::string_view text);

}  // namespace tailwave
