#include "formats/common/byte_source.hpp"

#include <fmt/format.h>
#include <isa-l/igzip_lib.h>

#include <cerrno>
#include <cstring>
#include <string_view>
#include <utility>

#include "tailwave/error.hpp"

namespace tailwave {
namespace {

/// Small enough to stay in the processor's cache between inflating and parsing.
constexpr std::size_t piece_bytes = std::size_t{128} * 1024;

}  // namespace

ByteSource::ByteSource(const std::filesystem::path& path)
    : file_(std::fopen(path.c_str(), "rbe")), input_(piece_bytes) {
  if (!file_) {
    throw InputError(std::strerror(errno));
  }
  unread_ = read();
  if (std::string_view(unread_.data(), unread_.size()).starts_with("\x1f\x8b")) {
    output_.resize(piece_bytes);
    inflater_ = std::make_unique<inflate_state>();
    isal_inflate_init(inflater_.get());
    inflater_->crc_flag = ISAL_GZIP;
  }
}

ByteSource::~ByteSource() = default;

std::span<char> ByteSource::next() {
  if (inflater_) {
    return inflate();
  }
  return unread_.empty() ? read() : std::exchange(unread_, {});
}

std::span<char> ByteSource::read() {
  const std::size_t count = std::fread(input_.data(), 1, input_.size(), file_.get());
  bytes_read_ += static_cast<std::int64_t>(count);
  if (std::ferror(file_.get()) != 0) {
    throw InputError(fmt::format("at byte {}: {}", bytes_read_, std::strerror(errno)));
  }
  return {input_.data(), count};
}

std::span<char> ByteSource::inflate() {
  inflate_state& state = *inflater_;
  std::size_t made = 0;
  while (made == 0) {
    unread_ = unread_.empty() ? read() : unread_;
    const bool at_end = unread_.empty();
    if (state.block_state == ISAL_BLOCK_FINISH) {
      if (at_end) {
        return {};
      }
      // Parallel compressors write one member after another.
      isal_inflate_reset(&state);
      state.crc_flag = ISAL_GZIP;
    }
    state.next_in = reinterpret_cast<std::uint8_t*>(unread_.data());
    state.avail_in = static_cast<std::uint32_t>(unread_.size());
    state.next_out = reinterpret_cast<std::uint8_t*>(output_.data());
    state.avail_out = static_cast<std::uint32_t>(output_.size());
    const int status = isal_inflate(&state);
    unread_ = unread_.last(state.avail_in);
    made = output_.size() - state.avail_out;
    if (status < 0) {
      throw InputError(fmt::format("at byte {}: the gzip data is damaged{}",
                                   bytes_read_ - state.avail_in,
                                   status == ISAL_INCORRECT_CHECKSUM ? " (wrong checksum)" : ""));
    }
    if (at_end && made == 0 && state.block_state != ISAL_BLOCK_FINISH) {
      throw InputError(fmt::format("at byte {}: the gzip file is truncated", bytes_read_));
    }
  }
  return {output_.data(), made};
}

}  // namespace tailwave
