#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace tailwave {

/// An open file. Its functions throw std::system_error.
class OpenFile {
 public:
  OpenFile(const std::filesystem::path& path, int flags);
  /// An empty file with no name, which is gone once no process has it open.
  static OpenFile in_memory();
  ~OpenFile();
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  int descriptor() const { return descriptor_; }
  /// By which the user's other processes can open it while this one lives.
  std::string shared_path() const;
  std::size_t size() const;
  /// Takes the space at once, so that writing through a mapping cannot fail.
  void grow(std::size_t bytes) const;

  /// `offset` is a multiple of the page size.
  std::shared_ptr<char> map(std::size_t offset, std::size_t bytes, bool writable) const;

  /// The file as a `T`, whose bytes start as zeros.
  template <class T>
  std::shared_ptr<T> shared() const {
    grow(sizeof(T));
    return std::reinterpret_pointer_cast<T>(map(0, sizeof(T), true));
  }

 private:
  explicit OpenFile(int descriptor);

  int descriptor_;
};

}  // namespace tailwave
