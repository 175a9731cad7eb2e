#include "formats/common/file_content.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "formats/common/byte_source.hpp"
#include "tailwave/error.hpp"

namespace tailwave {

namespace fs = std::filesystem;

std::string head_of(const fs::path& file) {
  constexpr std::size_t bytes = 512;
  ByteSource source(file);
  std::string head;
  for (std::span<char> piece; head.size() < bytes && !(piece = source.next()).empty();) {
    head.append(piece.data(), std::min(piece.size(), bytes));
  }
  return head;
}

bool starts_as_json(std::string_view head) {
  const std::size_t first = head.find_first_not_of("\uFEFF \t\r\n");
  return first != std::string_view::npos && (head[first] == '{' || head[first] == '[');
}

bool file_mentions(const fs::path& file, std::string_view text) {
  ByteSource source(file);
  std::string window;
  for (std::span<char> piece; !(piece = source.next()).empty();) {
    window.erase(0, window.size() - std::min(window.size(), text.size()));
    if (window.append(piece.data(), piece.size()).contains(text)) {
      return true;
    }
  }
  return false;
}

void inflate_file(const fs::path& file, const fs::path& copy) {
  ByteSource source(file);
  std::ofstream out(copy, std::ios::binary);
  for (std::span<char> piece; out && !(piece = source.next()).empty();) {
    out.write(piece.data(), std::ssize(piece));
  }
  if (!out.flush()) {
    throw InputError(fmt::format("cannot inflate it to {}: {}. Set TMPDIR to a folder with room",
                                 copy.string(), std::strerror(errno)));
  }
}

}  // namespace tailwave
