#include "tailwave/trace_builder.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/text.hpp"

namespace tailwave {
namespace {

/// Queries that follow each other this closely, for this long, are a thread that waits. Others are
/// not kept: there can be millions.
constexpr Ns polling_gap_ns = 20'000;
constexpr Ns least_polling_ns = 50'000;
/// In the year 2116. The analysis adds lengths to times.
constexpr Ns latest_ns = Ns{1} << 62;

template <class Map, class Key, class Value>
Index intern(Map& known, const Key& key, std::vector<Value>& values, const Value& value) {
  const auto [entry, added] = known.try_emplace(key);
  if (added) {
    entry->second = static_cast<Index>(values.size());
    values.push_back(value);
  }
  return entry->second;
}

}  // namespace

Index TraceBuilder::name(std::string_view text) {
  if (const auto found = names_.find(text); found != names_.end()) {
    return found->second;
  }
  return intern(names_, std::string(text), trace_.names, printable(text));
}

Index TraceBuilder::shape(const Shape& value) {
  return intern(shapes_, value, trace_.shapes, value);
}

Index TraceBuilder::thread(const Thread& value) {
  return intern(threads_, value, trace_.threads, value);
}

Index TraceBuilder::stream(std::int64_t process, std::int64_t context, std::int64_t id) {
  return stream_on(0, process, context, id);
}

Index TraceBuilder::stream_on(int device, std::int64_t process, std::int64_t context,
                              std::int64_t id) {
  return intern(streams_, std::tuple(id, process, context, device), trace_.streams,
                Stream{.process = process, .context = context, .id = id, .device = device});
}

void TraceBuilder::add(Device device) {
  device.name = printable(device.name);
  trace_.devices.push_back(std::move(device));
}

void TraceBuilder::add(const Op& op, Correlation correlation) {
  if (possible(op.start, op.end)) {
    // `call` holds the correlation id until finish() links it.
    trace_.ops.emplace_back(op).call = correlation;
  }
}

void TraceBuilder::add(const Call& call, Correlation correlation) {
  if (!possible(call.start, call.end)) {
    return;
  }
  polling_.resize(std::max<std::size_t>(polling_.size(), call.thread + std::size_t{1}));
  Call& loop = polling_[call.thread];
  if (call.kind == CallKind::poll && loop.kind == CallKind::poll && call.start >= loop.start &&
      call.start - loop.end < polling_gap_ns) {
    loop.end = std::max(loop.end, call.end);
    return;
  }
  end_polling(loop);
  if (call.kind == CallKind::poll) {
    loop = call;
  } else {
    keep(call, correlation);
  }
}

void TraceBuilder::keep(const Call& call, Correlation correlation) {
  calls_.push_back(call);
  correlations_.push_back(correlation);
}

void TraceBuilder::end_polling(Call& loop) {
  if (loop.end - loop.start >= least_polling_ns) {
    keep(loop, 0);
  }
  loop = {};
}

void TraceBuilder::add(const Range& range) {
  if (possible(range.start, range.end)) {
    trace_.ranges.push_back(range);
  }
}

void TraceBuilder::annotate(std::int64_t process, Correlation correlation, Index stream,
                            Index event) {
  annotations_.push_back({process, correlation, stream, event});
}

bool TraceBuilder::possible(Ns start, Ns end) {
  const bool valid =
      start >= 0 && end > 0 && end >= start && end < latest_ns && end - start <= longest_ns;
  if (!valid) {
    ++std::atomic_ref(trace_.impossible_times);
  }
  return valid;
}

}  // namespace tailwave
