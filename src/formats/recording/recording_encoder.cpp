#include "formats/recording/recording_encoder.hpp"

#include <bit>
#include <utility>

namespace tailwave::recording {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Ranges named after their step number would otherwise grow the table for ever.
constexpr std::size_t most_type_bytes = std::size_t{8} << 20;
constexpr std::size_t bytes_to_keep_a_type = 96;
constexpr std::size_t longest_text = std::size_t{1} << 20;

class Writer {
 public:
  Writer(std::string& bytes, Ns& last_time, std::int64_t& last_id)
      : bytes_(&bytes), last_time_(&last_time), last_id_(&last_id) {}

  void operator()(const auto&... values) { (put(values), ...); }

  // Modulo 2^64, so that even a nonsensical time comes back as it was.
  void time(Ns value) {
    put(static_cast<std::uint64_t>(value) -
        static_cast<std::uint64_t>(std::exchange(*last_time_, value)));
  }
  void id(std::uint32_t value) { put(value - std::exchange(*last_id_, value)); }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::integral<T> || std::is_enum_v<T>) {
      const auto number = static_cast<std::int64_t>(value);
      auto zigzag =
          (static_cast<std::uint64_t>(number) << 1) ^ static_cast<std::uint64_t>(number >> 63);
      for (; zigzag >= 0x80; zigzag >>= 7) {
        bytes_->push_back(static_cast<char>(zigzag | 0x80));
      }
      bytes_->push_back(static_cast<char>(zigzag));
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      const std::string_view text = std::string_view(value).substr(0, longest_text);
      put(text.size());
      bytes_->append(text);
    } else if constexpr (requires { value.has_value(); }) {
      put(value.has_value());
      if (value) {
        put(*value);
      }
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      for (const auto& element : value) {
        put(element);
      }
    } else {
      fields(value, [&](const char* /*key*/, const auto& part) { put(part); });
    }
  }

  std::string* bytes_;
  Ns* last_time_;
  std::int64_t* last_id_;
};

}  // namespace

std::string Encoder::file_header() { return std::string(magic) + static_cast<char>(version); }

void Encoder::add(const Entry& entry) {
  type_.clear();
  Writer type(type_, last_time_, last_id_);
  type(entry.index());
  std::visit([&](const auto& value) { type_part(value, type); }, entry);

  Writer out(payload_, last_time_, last_id_);
  if (type_bytes_ > most_type_bytes) {
    types_.clear();
    type_bytes_ = 0;
    out(Tag::forget_types);
  }
  const auto [known, is_new] = types_.try_emplace(type_, std::ssize(types_));
  if (is_new) {
    out(Tag::define_type, type_.size());
    payload_ += type_;
    type_bytes_ += type_.size() + bytes_to_keep_a_type;
  }
  out(static_cast<std::int64_t>(Tag::first_type) + known->second);
  std::visit([&](const auto& value) { own_part(value, out); }, entry);
}

std::string Encoder::take_block() {
  if (payload_.empty()) {
    return {};
  }
  const auto header = std::bit_cast<std::array<char, sizeof(BlockHeader)>>(
      BlockHeader{static_cast<std::uint32_t>(payload_.size()), checksum(payload_)});
  std::string block = std::string(header.begin(), header.end()) + payload_;
  payload_.clear();
  last_time_ = last_id_ = 0;
  return block;
}

void Encoder::discard() {
  take_block();
  type_bytes_ = most_type_bytes + 1;
}

}  // namespace tailwave::recording
