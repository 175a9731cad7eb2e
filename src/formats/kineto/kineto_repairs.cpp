#include "formats/kineto/kineto_repairs.hpp"

#include <algorithm>
#include <string_view>

namespace tailwave {
namespace {

constexpr std::size_t longest_rest = 4096;
constexpr auto none = std::string_view::npos;

std::string_view text_ahead(JsonStream& stream, std::size_t bytes) {
  const std::span<char> ahead = stream.ahead(bytes);
  return {ahead.data(), std::min(ahead.size(), bytes)};
}

/// Whether this surely cannot follow a value in an event.
bool breaks_json(std::string_view text) {
  const auto take = [&] {  // The next character but a space, or 0 where the text ends.
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    const char next = text.empty() ? '\0' : text.front();
    text.remove_prefix(text.empty() ? 0 : 1);
    return next;
  };
  const auto other_than = [](char next, std::string_view allowed) {
    return next != '\0' && allowed.find(next) == none;
  };
  if (const char first = take(); first != ',') {
    return first == '}' ? other_than(take(), ",]") : first != '\0';
  }
  if (const char second = take(); second != '"') {
    return other_than(second, "}");
  }
  const std::size_t key_end = text.find('"');
  if (key_end == none || text.substr(0, key_end).ends_with('\\')) {
    return false;
  }
  text.remove_prefix(key_end + 1);
  return other_than(take(), ":");
}

}  // namespace

std::string rest_of_name(JsonStream& stream) {
  const std::string_view next = text_ahead(stream, 128);
  if (next.starts_with(R"(, "pid":)") || !breaks_json(next)) {
    return {};
  }
  // Kineto writes `pid` next. If another event begins before that, the file is damaged.
  const std::string_view text = text_ahead(stream, longest_rest);
  const std::size_t end = std::min(text.find(R"(", "pid":)"), text.find(R"(","pid":)"));
  if (end == none || text.find(R"(ph":)") < end) {
    return {};
  }
  std::string rest = '"' + std::string(text.substr(0, end));
  for (std::size_t i = 0; i <= end; ++i) {
    stream.Take();
  }
  return rest;
}

}  // namespace tailwave
