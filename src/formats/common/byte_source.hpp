#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

struct inflate_state;  // NOLINT(readability-identifier-naming): ISA-L's.

namespace tailwave {

/// A file's bytes, piece by piece, inflated if it is gzip. Throws InputError.
class ByteSource {
 public:
  explicit ByteSource(const std::filesystem::path& path);
  ~ByteSource();
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;

  /// Empty at the end. The caller may change the piece, which lasts until the next call.
  std::span<char> next();

  bool compressed() const { return inflater_ != nullptr; }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::span<char> read();
  std::span<char> inflate();

  std::unique_ptr<std::FILE, Closer> file_;
  std::vector<char> input_;
  std::vector<char> output_;
  std::span<char> unread_;
  std::int64_t bytes_read_ = 0;
  std::unique_ptr<inflate_state> inflater_;
};

}  // namespace tailwave
