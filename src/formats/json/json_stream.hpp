#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "formats/common/byte_source.hpp"
#include "tailwave/error.hpp"

namespace tailwave {

/// A RapidJSON input stream over a ByteSource. Profilers write raw control characters into names,
/// so every one is read as a space, which JSON allows both in strings and between values.
// NOLINTBEGIN(readability-identifier-naming): RapidJSON names the members.
class JsonStream {
 public:
  using Ch = char;

  explicit JsonStream(ByteSource& source) : source_(&source) { refill(); }

  Ch Peek() const { return *next_; }

  Ch Take() {
    const Ch c = *next_;
    if (++next_ == end_) [[unlikely]] {
      refill();
    }
    return c;
  }

  std::size_t Tell() const { return at_end() ? offset_ : offset_ - (end_ - next_); }

  bool at_end() const { return next_ == &terminator_; }

  /// The next bytes without taking them: at least so many, unless the text ends before. They may be
  /// changed.
  std::span<char> ahead(std::size_t bytes) {
    if (std::cmp_less(end_ - next_, bytes) && !at_end()) [[unlikely]] {
      join_pieces(bytes);
    }
    return {next_, at_end() ? next_ : end_};
  }

  // For parsing in place, which is never asked for.
  Ch* PutBegin() { return nullptr; }
  void Put(Ch /*c*/) {}
  std::size_t PutEnd(Ch* /*begin*/) { return 0; }

 private:
  std::span<char> next_piece() {
    const std::span<char> piece = source_->next();
    // A crash leaves such holes, and as spaces they could pass for JSON.
    constexpr std::array<char, 32> zeros{};
    const std::size_t hole =
        std::string_view(piece.data(), piece.size()).find({zeros.data(), zeros.size()});
    if (hole != std::string_view::npos) {
      throw InputError("at byte " + std::to_string(offset_ + hole) +
                       ": a run of zero bytes. The file is damaged, or is not JSON");
    }
    for (char& c : piece) {
      c = static_cast<char>(std::max<std::uint8_t>(c, ' '));
    }
    offset_ += piece.size();
    return piece;
  }

  [[gnu::noinline]] void refill() {
    const std::span<char> piece = next_piece();
    next_ = piece.empty() ? &terminator_ : piece.data();
    end_ = next_ + std::max<std::size_t>(piece.size(), 1);
  }

  [[gnu::noinline]] void join_pieces(std::size_t bytes) {
    joined_ = std::string(next_, end_);
    for (std::span<char> piece; joined_.size() < bytes && !(piece = next_piece()).empty();) {
      joined_.append(piece.data(), piece.size());
    }
    next_ = joined_.data();
    end_ = next_ + joined_.size();
  }

  Ch* next_ = nullptr;
  Ch* end_ = nullptr;
  Ch terminator_ = '\0';
  std::string joined_;
  ByteSource* source_;
  std::size_t offset_ = 0;  ///< Of `end_`.
};
// NOLINTEND(readability-identifier-naming)

}  // namespace tailwave
