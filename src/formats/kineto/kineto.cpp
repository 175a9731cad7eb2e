#include "formats/kineto/kineto.hpp"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "formats/json/json_limits.hpp"
#include "formats/json/json_stream.hpp"
#include "formats/kineto/kineto_event.hpp"
#include "formats/kineto/kineto_repairs.hpp"
#include "formats/kineto/xla_event.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

constexpr std::size_t longest_text_mib = 64;

/// The object or array that the parser is in.
enum class Place : std::uint8_t {
  document,
  root,
  events,
  event,
  args,
  dimensions,
  devices,
  device,
  ranks,
  elsewhere,
};

/// Picks what tailwave uses out of RapidJSON's stream of values. Numbers come as text.
// RapidJSON names the members, and calls them without virtual functions.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
class Handler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Handler> {
 public:
  Handler(JsonStream& stream, const ReadOptions& options) : stream_(stream), options_(options) {}

  bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    repair_number(stream_);
    at_name_ = place() == Place::event && length == 4 && std::memcmp(text, "name", 4) == 0;
    if (!skipping()) {
      key_length_ = std::min<std::size_t>(length, key_.size());
      std::copy_n(text, key_length_, key_.data());
    }
    return true;
  }

  bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    if (std::exchange(at_name_, false)) {
      name_.assign(text, unwanted_ ? 0 : length).append(rest_of_name(stream_));
    } else if (!skipping()) {
      value({text, length});
    }
    return true;
  }

  bool StartObject() { return enter(skipping() ? Place::elsewhere : object_place()); }
  bool StartArray() { return enter(skipping() ? Place::elsewhere : array_place()); }
  bool EndArray(rapidjson::SizeType /*elements*/) { return leave(); }

  bool EndObject(rapidjson::SizeType /*members*/) {
    if (place() == Place::event) {
      end_event();
    } else if (place() == Place::device) {
      builder_.add(kineto_device(std::exchange(properties_, {})));
    }
    return leave();
  }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

  TraceFile finish() && {
    if (!has_events_) {
      throw InputError("at byte 0: this JSON has no traceEvents, so it is not a PyTorch trace");
    }
    return {.trace = std::move(builder_).finish(), .rank = rank_, .ranges_are_nvtx = false};
  }

 private:
  Place place() const { return places_[depth_]; }
  std::string_view key() const { return {key_.data(), key_length_}; }
  bool skipping() const { return place() == Place::elsewhere || unwanted_; }

  bool enter(Place inner) {
    at_name_ = false;
    places_[++depth_] = inner;
    return depth_ <= json::deepest_nesting;
  }

  bool leave() {
    --depth_;
    return true;
  }

  Place object_place() {
    switch (place()) {
      case Place::document:
        return Place::root;
      case Place::root:
        return key() == "distributedInfo" ? Place::ranks : Place::elsewhere;
      case Place::events:
        return Place::event;
      case Place::event:
        return key() == "args" ? Place::args : Place::elsewhere;
      case Place::devices:
        return Place::device;
      default:
        return Place::elsewhere;
    }
  }

  Place array_place() {
    if (place() == Place::document || (place() == Place::root && key() == "traceEvents")) {
      has_events_ = has_events_ || place() == Place::root;
      return Place::events;
    }
    if (place() == Place::args && (key() == "grid" || key() == "block")) {
      return Place::dimensions;
    }
    return place() == Place::root && key() == "deviceProperties" ? Place::devices
                                                                 : Place::elsewhere;
  }

  void value(std::string_view text) {
    if (place() == Place::event) {
      event_value(text);
    } else if (place() == Place::args) {
      argument(text);
    } else if (place() == Place::dimensions) {
      add_dimension(key() == "grid" ? event_.grid : event_.block, text);
    } else if (place() == Place::device) {
      properties_[std::string(key())] = text;
    } else if (place() == Place::ranks && key() == "rank") {
      rank_ = static_cast<int>(kineto_id(text));
    }
  }

  void event_value(std::string_view text) {
    if (key() == "ph") {
      has_events_ = true;
      unwanted_ = text != "X";
    } else if (key() == "cat") {
      event_.category = kineto_category(text);
      unwanted_ = event_.category == KinetoCategory::other ||
                  (event_.category == KinetoCategory::operation && options_.range.empty());
    } else if (key() == "ts") {
      event_.start = microseconds_to_ns(text);
    } else if (key() == "dur") {
      event_.duration = microseconds_to_ns(text);
    } else if (key() == "pid") {
      event_.pid = kineto_id(text);
    } else if (key() == "tid") {
      event_.tid = kineto_id(text);
    }
  }

  void argument(std::string_view text) {
    if (key() == "correlation") {
      event_.correlation = kineto_id(text);
    } else if (key() == "device" || key() == "inDevice") {
      event_.device = kineto_id(text);
    } else if (key() == "stream") {
      event_.stream = kineto_id(text);
    } else if (key() == "channel") {
      event_.channel = kineto_id(text);
    } else if (key() == "context" || key() == "inContext") {
      event_.context = kineto_id(text);
    } else if (key() == "registers per thread") {
      event_.registers = kineto_id(text);
    } else if (key() == "shared memory") {
      event_.shared_bytes = kineto_id(text);
    } else if (event_.category == KinetoCategory::unread) {
      read_xla_argument(event_, key(), text);
    }
  }

  void end_event() {
    if (!unwanted_ && event_.category == KinetoCategory::unread) {
      add_xla_event(builder_, event_, name_, options_.range);
    } else if (!unwanted_ &&
               (event_.category != KinetoCategory::operation || name_ == options_.range)) {
      add_kineto_event(builder_, event_, name_);
    }
    event_ = {};
    name_.clear();
    unwanted_ = false;
  }

  JsonStream& stream_;
  const ReadOptions& options_;
  TraceBuilder builder_;
  std::array<Place, json::deepest_nesting + 2> places_{};
  int depth_ = 0;
  std::array<char, 32> key_{};  ///< Longer keys are of no interest.
  std::size_t key_length_ = 0;
  KinetoEvent event_;
  std::string name_;
  bool at_name_ = false;   ///< The next value is the event's name.
  bool unwanted_ = false;  ///< The rest of this event can be skipped.
  bool has_events_ = false;
  std::map<std::string, std::string> properties_;
  std::optional<int> rank_;
};

std::string cause_of(const rapidjson::ParseResult& result, const JsonStream& stream) {
  if (result.Code() == rapidjson::kParseErrorDocumentEmpty) {
    return "the file is empty";
  }
  if (result.Code() == rapidjson::kParseErrorTermination) {
    return json::nested_too_deep();
  }
  if (result.Offset() == 0) {
    return "this is neither UTF-8 JSON from PyTorch nor SQLite from Nsight Systems";
  }
  return stream.at_end() ? "the file is truncated: it ends inside the JSON"
                         : fmt::format("not valid JSON: {}", GetParseError_En(result.Code()));
}

void parse(JsonStream& stream, Handler& handler, bool compressed) {
  using rapidjson::UTF8;
  constexpr unsigned flags = rapidjson::kParseNumbersAsStringsFlag |
                             rapidjson::kParseNanAndInfFlag | rapidjson::kParseTrailingCommasFlag;
  rapidjson::GenericReader<UTF8<>, UTF8<>, json::Allocator<longest_text_mib << 20>> reader;
  const auto failure = [&](std::size_t offset, const std::string& cause) {
    return InputError(
        fmt::format("at byte {}{}: {}", offset, compressed ? " of the inflated text" : "", cause));
  };
  try {
    if (const auto result = reader.Parse<flags>(stream, handler); result.IsError()) {
      throw failure(stream.at_end() ? stream.Tell() : result.Offset(), cause_of(result, stream));
    }
  } catch (const json::TooLong&) {
    throw failure(stream.Tell(), fmt::format("a single value is over {} MiB, which is the limit",
                                             longest_text_mib));
  }
}

}  // namespace

TraceFile read_kineto(const std::filesystem::path& path, const ReadOptions& options) {
  ByteSource source(path);
  JsonStream stream(source);
  for (const char mark : std::string_view("\xef\xbb\xbf")) {
    if (stream.Peek() == mark) {
      stream.Take();
    }
  }
  Handler handler(stream, options);
  parse(stream, handler, source.compressed());
  return std::move(handler).finish();
}

}  // namespace tailwave
