#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdlib>
#include <limits>
#include <new>
#include <string>

namespace tailwave::json {

inline constexpr int deepest_nesting = 200;

inline std::string nested_too_deep() {
  return fmt::format("the JSON is nested more than {} deep, which is the limit", deepest_nesting);
}

struct TooLong : std::bad_alloc {};

/// RapidJSON's own allocator returns null when memory runs out, and its callers write through that.
// NOLINTBEGIN(readability-identifier-naming): RapidJSON names the members.
template <std::size_t MostBytes = std::numeric_limits<std::size_t>::max()>
struct Allocator {
  static constexpr bool kNeedFree = true;

  void* Malloc(std::size_t bytes) { return bytes > 0 ? Realloc(nullptr, 0, bytes) : nullptr; }

  void* Realloc(void* memory, std::size_t bytes_before, std::size_t bytes) {
    if (bytes_before > MostBytes) {
      throw TooLong();
    }
    void* const grown = std::realloc(memory, bytes);
    return grown != nullptr ? grown : throw std::bad_alloc();
  }

  static void Free(void* memory) { std::free(memory); }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace tailwave::json
