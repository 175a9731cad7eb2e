#pragma once

#include <fmt/format.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "formats/json/json_limits.hpp"
#include "formats/run/run_fields.hpp"
#include "tailwave/error.hpp"

// Reads what JsonWriter wrote. Everything here throws InputError that names the key at fault.
namespace tailwave::json {

using Pool = rapidjson::MemoryPoolAllocator<Allocator<>>;
using Value = rapidjson::GenericValue<rapidjson::UTF8<>, Pool>;

/// A whole text in memory, in which a byte-order mark is passed over.
// RapidJSON names the members, and calls them without virtual functions.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
class Document : public rapidjson::GenericDocument<rapidjson::UTF8<>, Pool, Allocator<>> {
 public:
  explicit Document(std::string_view text) {
    using rapidjson::UTF8;
    rapidjson::MemoryStream bytes(text.data(), text.size());
    rapidjson::EncodedInputStream<UTF8<>, rapidjson::MemoryStream> stream(bytes);
    rapidjson::GenericReader<UTF8<>, UTF8<>, Allocator<>> reader;
    auto parse = [&](GenericDocument& /*base*/) {
      return reader.Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, *this);
    };
    Populate(parse);
    if (reader.HasParseError()) {
      throw InputError(fmt::format(
          "it is damaged, or not JSON in UTF-8, at byte {}: {}", reader.GetErrorOffset(),
          depth_ > deepest_nesting ? nested_too_deep()
                                   : rapidjson::GetParseError_En(reader.GetParseErrorCode())));
    }
  }

  /// RapidJSON 1.1.0's own exact conversion goes out of bounds on extreme exponents.
  bool RawNumber(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    std::int64_t whole = 0;
    if (const auto [end, error] = std::from_chars(text, text + length, whole);
        error == std::errc() && end == text + length) {
      return Int64(whole);
    }
    double real = 0;
    std::from_chars(text, text + length, real);
    // Other tools write 4 as 4.0. Up to 2^53, a double holds it exactly.
    const bool is_whole = real == std::trunc(real) && std::abs(real) <= 0x1p53;
    return is_whole ? Int64(static_cast<std::int64_t>(real)) : Double(real);
  }

  bool StartObject() { return ++depth_ <= deepest_nesting && GenericDocument::StartObject(); }
  bool StartArray() { return ++depth_ <= deepest_nesting && GenericDocument::StartArray(); }

  bool EndObject(rapidjson::SizeType members) {
    --depth_;
    return GenericDocument::EndObject(members);
  }

  bool EndArray(rapidjson::SizeType elements) {
    --depth_;
    return GenericDocument::EndArray(elements);
  }

 private:
  int depth_ = 0;
};
// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

inline void require(bool holds, const char* key, std::string_view what) {
  if (!holds) {
    throw InputError(fmt::format("\"{}\" {}", key, what));
  }
}

inline const Value& member(const Value& object, const char* key) {
  require(object.IsObject(), key, "is missing");
  const auto found = object.FindMember(key);
  require(found != object.MemberEnd(), key, "is missing");
  return found->value;
}

template <class T>
void read(const Value& json, const char* key, std::vector<T>& values);
template <class T>
void read(const Value& json, const char* key, std::optional<T>& value);

template <class T>
void read(const Value& json, const char* key, T& value) {
  if constexpr (std::same_as<T, bool>) {
    require(json.IsBool(), key, "is not true or false");
    value = json.GetBool();
  } else if constexpr (std::integral<T>) {
    require(
        json.IsInt64() && (std::in_range<T>(json.GetInt64()) || std::same_as<T, std::uint64_t> ||
                           (std::same_as<T, Index> && json.GetInt64() == -1)),
        key, "is not a whole number in range");
    value = static_cast<T>(json.GetInt64());
  } else if constexpr (std::floating_point<T>) {
    require(json.IsNumber(), key, "is not a number");
    value = json.GetDouble();
  } else if constexpr (std::is_enum_v<T>) {
    require(json.IsString(), key, "is not text");
    const auto* found = std::ranges::find(enum_names<T>, std::string_view(json.GetString()));
    require(found != enum_names<T>.end(), key, "has an unknown value");
    value = static_cast<T>(found - enum_names<T>.begin());
  } else if constexpr (std::same_as<T, std::string>) {
    require(json.IsString(), key, "is not text");
    value = printable(json.GetString());
  } else if constexpr (Positional<T>) {
    rapidjson::SizeType next = 0;
    fields(value, [&](const char* part_key, auto& part) {
      require(json.IsArray() && next < json.Size(), part_key, "is missing");
      read(json[next++], part_key, part);
    });
  } else {
    fields(value, [&](const char* part_key, auto& part) {
      // What is optional may be absent, so a format can grow without a new version.
      if (!requires { part.has_value(); } || !json.IsObject() || json.HasMember(part_key)) {
        read(member(json, part_key), part_key, part);
      }
    });
  }
}

template <class T>
void read(const Value& json, const char* key, std::vector<T>& values) {
  require(json.IsArray(), key, "is not a list");
  for (const Value& element : json.GetArray()) {
    read(element, key, values.emplace_back());
  }
}

template <class T>
void read(const Value& json, const char* key, std::optional<T>& value) {
  if (!json.IsNull()) {
    read(json, key, value.emplace());
  }
}

}  // namespace tailwave::json
