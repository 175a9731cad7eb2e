#include "formats/recording/recording.hpp"

#include <fmt/format.h>

#include <boost/mp11/algorithm.hpp>
#include <deque>
#include <fstream>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "formats/recording/recording_layout.hpp"
#include "trace/record_assembler.hpp"

namespace tailwave {
namespace {

using namespace recording;

void require(bool holds, const char* otherwise) {
  if (!holds) {
    throw InputError(otherwise);
  }
}

/// The counterpart of the encoder's Writer. Text that it gives points into its bytes.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }
  void operator()(auto&... values) { (get(values), ...); }

  void time(Ns& value) {
    value = static_cast<Ns>(last_time_ += static_cast<std::uint64_t>(number()));
  }
  void id(std::uint32_t& value) { value = last_id_ += static_cast<std::uint32_t>(number()); }

  std::int64_t number() {
    std::uint64_t zigzag = 0;
    for (int shift = 0;; shift += 7) {
      require(!rest_.empty() && shift < 64, "a number has no end");
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      zigzag |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) {
        return static_cast<std::int64_t>((zigzag >> 1) ^ -(zigzag & 1));
      }
    }
  }

  std::size_t below(std::size_t limit) {
    const auto value = static_cast<std::size_t>(number());
    require(value < limit, "a value is out of range");
    return value;
  }

  std::string_view text() {
    const auto size = static_cast<std::size_t>(number());
    require(size <= rest_.size(), "a text has no end");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (std::integral<T>) {
      value = static_cast<T>(number());
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(below(enum_names<T>.size()));
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      value = text();
    } else if constexpr (requires { value.has_value(); }) {
      if (number() != 0) {
        get(value.emplace());
      }
    } else if constexpr (std::ranges::range<T>) {
      for (std::size_t left = below(rest_.size() + 1); left > 0; --left) {
        get(value.emplace_back());
      }
    } else {
      fields(value, [&](const char* /*key*/, auto& part) { get(part); });
    }
  }

  std::string_view rest_;
  std::uint64_t last_time_ = 0;
  std::uint32_t last_id_ = 0;
};

class Decoder {
 public:
  void read_block(std::string_view payload) {
    for (Reader in(payload); !in.done();) {
      constexpr auto first_type = static_cast<std::size_t>(Tag::first_type);
      const std::size_t tag = in.below(first_type + types_.size());
      if (tag >= first_type) {
        std::visit(
            [&](auto& value) {
              own_part(value, in);
              take(value);
            },
            types_[tag - first_type]);
      } else if (static_cast<Tag>(tag) == Tag::define_type) {
        define(in.text());
      } else {
        types_.clear();
        type_bytes_.clear();
      }
    }
  }

  TraceFile finish() && {
    for (const auto& [ordinal, device] : devices_) {
      builder_.add(device);
    }
    if (!ended_) {
      file_.notes.emplace_back(
          "The recording is cut short: the process crashed, was killed, left by _exit or exec, or "
          "is still running. Its end is missing: usually under a second.");
    }
    if (assembler_) {
      assembler_->close_open_ranges();
    }
    file_.trace = std::move(builder_).finish();
    return std::move(file_);
  }

 private:
  void define(std::string_view bytes) {
    Reader in(type_bytes_.emplace_back(bytes));
    constexpr std::size_t kinds = std::variant_size_v<Entry>;
    boost::mp11::mp_with_index<kinds>(
        in.below(kinds), [&](auto kind) { type_part(types_.emplace_back().emplace<kind>(), in); });
  }

  void take(const Process& process) {
    assembler_.emplace(builder_, process.id);
    file_.rank = process.rank >= 0 ? std::optional(process.rank) : std::nullopt;
    if (!process.settings.values.empty()) {
      file_.notes.push_back(printable("CUDA settings: " + process.settings.joined(", ") + '.'));
    }
  }

  void take(const Device& device) { devices_[device.ordinal] = device; }
  void take(const Note& note) { file_.notes.push_back(printable(note.text)); }
  void take(const End& /*end*/) { ended_ = true; }

  void take(const auto& record) {
    require(assembler_.has_value(), "a record comes before its process");
    assembler_->add(record);
  }

  std::vector<Entry> types_;
  std::deque<std::string> type_bytes_;
  TraceBuilder builder_;
  std::map<int, Device> devices_;  ///< The last description of each holds.
  std::optional<RecordAssembler> assembler_;
  TraceFile file_;
  bool ended_ = false;
};

}  // namespace

TraceFile read_recording(const std::filesystem::path& path, const ReadOptions& /*options*/) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes(magic.size() + 1, '\0');
  file.read(bytes.data(), std::ssize(bytes));
  require(file && bytes.starts_with(magic), "it is not a tailwave recording, or holds nothing");
  if (const auto found = static_cast<std::uint8_t>(bytes.back()); found > version) {
    throw InputError(
        fmt::format("it has format version {}, and this tailwave reads up to {}. Update tailwave",
                    found, version));
  }
  Decoder decoder;
  auto offset = std::ssize(bytes);
  try {
    // A block that is not all there is where the recording was cut.
    for (BlockHeader header; file.read(reinterpret_cast<char*>(&header), sizeof header);
         offset = file.tellg()) {
      require(header.bytes <= largest_block, "a block is too long");
      bytes.resize(header.bytes);
      if (!file.read(bytes.data(), header.bytes)) {
        break;
      }
      require(checksum(bytes) == header.checksum, "a checksum does not match");
      decoder.read_block(bytes);
    }
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("it is damaged in the block at byte {}: {}", offset, error.what()));
  }
  return std::move(decoder).finish();
}

}  // namespace tailwave
