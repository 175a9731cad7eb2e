#include "formats/kineto/kineto_event.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "formats/common/device_limits.hpp"

namespace tailwave {
namespace {

/// A file holds one process, and its GPU events give the device as their `pid`.
constexpr std::int64_t process = 0;

Index stream_of(TraceBuilder& builder, const KinetoEvent& event) {
  // AMD traces have no contexts, and number each device's streams from 0.
  return builder.stream_on(static_cast<int>(event.device.value_or(event.pid)), process,
                           event.context, event.stream.value_or(event.tid));
}

/// From a name such as "Memcpy HtoD (Pageable -> Device)" or "MemcpyH2D".
OpKind copy_kind(std::string_view name) {
  const auto has = [&](const char* part) { return name.contains(part); };
  if (has("Hto") || has("H2D")) {
    return OpKind::upload;
  }
  return has("toH") || has("D2H") ? OpKind::download : OpKind::device_copy;
}

}  // namespace

KinetoCategory kineto_category(std::string_view cat) {
  using enum KinetoCategory;
  constexpr auto known = std::to_array<std::pair<std::string_view, KinetoCategory>>({
      {"kernel", kernel},
      {"cuda_runtime", call},
      {"cuda_driver", call},
      {"runtime", call},
      {"cpu_op", operation},
      {"operator", operation},
      {"gpu_memcpy", copy},
      {"memcpy", copy},
      {"gpu_memset", memset},
      {"memset", memset},
      {"cuda_sync", sync},
      {"overhead", overhead},
      {"user_annotation", annotation},
  });
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; };
  for (const auto& [name, category] : known) {
    if (std::ranges::equal(cat, name, {}, lower)) {
      return category;
    }
  }
  return other;
}

void add_dimension(std::int64_t& size, std::string_view extent) {
  if (__builtin_mul_overflow(std::max<std::int64_t>(size, 1), kineto_id(extent), &size)) {
    size = 0;
  }
}

void add_kineto_event(TraceBuilder& builder, const KinetoEvent& event, std::string_view name) {
  const Ns start = event.start.value_or(-1);
  Ns end = 0;
  if (!event.duration || __builtin_add_overflow(start, *event.duration, &end)) {
    end = -1;
  }
  const auto correlation = static_cast<Correlation>(event.correlation);
  const auto add_op = [&](Op op) {
    op.start = start;
    op.end = end;
    op.stream = stream_of(builder, event);
    op.channel = static_cast<std::int16_t>(event.channel);
    builder.add(op, correlation);
  };
  const auto add_call = [&](CallKind kind) {
    builder.add(Call{.start = start,
                     .end = end,
                     .name = builder.name(name),
                     .thread = builder.thread({process, event.tid}),
                     .kind = kind},
                correlation);
  };
  switch (event.category) {
    case KinetoCategory::kernel:
      add_op({.shape = builder.shape({.name = builder.name(name),
                                      .grid = event.grid,
                                      .block = static_cast<int>(event.block),
                                      .registers = static_cast<int>(event.registers),
                                      .shared_bytes = static_cast<int>(event.shared_bytes)})});
      break;
    case KinetoCategory::copy:
      add_op(
          {.kind = copy_kind(name), .pageable = event.xla.pageable || name.contains("Pageable")});
      break;
    case KinetoCategory::memset:
      add_op({.kind = OpKind::memset});
      break;
    case KinetoCategory::call:
      // An event record says nothing here: Kineto gives neither its event nor its stream.
      if (const CallKind kind = event.xla.call ? *event.xla.call : call_kind(name);
          kind != CallKind::other && kind != CallKind::event_record) {
        add_call(kind);
      }
      break;
    case KinetoCategory::overhead:
      if (name.ends_with("Loading")) {
        add_call(CallKind::lazy_load);
      }
      break;
    case KinetoCategory::sync:
      if (name == "Stream Wait Event") {
        builder.annotate(process, correlation, stream_of(builder, event), no_index);
      }
      break;
    case KinetoCategory::annotation:
    case KinetoCategory::operation:
      builder.add(Range{start, end, builder.name(name), builder.thread({process, event.tid})});
      break;
    case KinetoCategory::unread:
    case KinetoCategory::other:
      break;
  }
}

Device kineto_device(std::map<std::string, std::string> properties) {
  const auto number = [&](const char* key) {
    return properties.contains(key) ? kineto_id(properties[key]) : 0;
  };
  const auto small = [&](const char* key) { return static_cast<int>(number(key)); };
  const bool amd = small("warpSize") != 32 || properties["name"].starts_with("AMD");
  return {.ordinal = small("id"),
          .name = properties["name"],
          .limits = amd ? std::nullopt
                        : completed({.compute_major = small("computeMajor"),
                                     .compute_minor = small("computeMinor"),
                                     .sms = small("numSms"),
                                     .threads_per_sm = small("maxThreadsPerMultiprocessor"),
                                     .threads_per_block = small("maxThreadsPerBlock"),
                                     .registers_per_sm = small("regsPerMultiprocessor"),
                                     .registers_per_block = small("regsPerBlock"),
                                     .shared_per_sm = small("sharedMemPerMultiprocessor"),
                                     .shared_per_block = small("sharedMemPerBlock"),
                                     .shared_per_block_optin = small("sharedMemPerBlockOptin")}),
          .memory_bytes = number("totalGlobalMem")};
}

std::optional<Ns> microseconds_to_ns(std::string_view number) {
  const std::size_t mark =
      std::ranges::find_if(number, [](char c) { return (c | 32) == 'e'; }) - number.begin();
  int exponent = 0;
  if (mark < number.size()) {
    const std::string_view text = number.substr(mark + 1);
    const auto read =
        std::from_chars(text.begin() + (text.starts_with('+') ? 1 : 0), text.end(), exponent);
    if (read.ec != std::errc{} || exponent > 30) {
      return std::nullopt;
    }
  }
  const std::string_view digits = number.substr(0, mark);
  // How many digits lie before the point once the unit is nanoseconds.
  std::int64_t wanted = std::int64_t{3} + exponent + std::ssize(digits.substr(0, digits.find('.')));
  Ns value = 0;
  const auto append = [&](int digit) {
    return !__builtin_mul_overflow(value, 10, &value) &&
           !__builtin_add_overflow(value, digit, &value);
  };
  for (const char c : digits) {
    if (c == '.') {
      continue;
    }
    if (c < '0' || c > '9' || (wanted > 0 && !append(c - '0'))) {
      return std::nullopt;
    }
    if (wanted-- == 0 && c >= '5' && __builtin_add_overflow(value, 1, &value)) {
      return std::nullopt;
    }
  }
  for (; wanted > 0; --wanted) {
    if (!append(0)) {
      return std::nullopt;
    }
  }
  return value;
}

std::int64_t kineto_id(std::string_view text) {
  if (text.starts_with("stream ")) {
    text.remove_prefix(std::string_view("stream ").size());
  }
  std::int64_t id = 0;
  const bool numeric = std::from_chars(text.begin(), text.end(), id).ec == std::errc{};
  return numeric ? id : static_cast<std::int64_t>(std::hash<std::string_view>{}(text));
}

}  // namespace tailwave
