#include "tailwave/trace_builder.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace tailwave {
namespace {

template <class Map, class Key, class Value>
Index intern(Map& known, const Key& key, std::vector<Value>& values, const Value& value) {
  const auto [entry, added] = known.try_emplace(key, static_cast<Index>(values.size()));
  if (added) {
    values.push_back(value);
  }
  return entry->second;
}

/// Finds a call by process and correlation id. Where a runtime call and the driver call inside it
/// share an id, the outer one is found.
class CallFinder {
 public:
  void add(std::int64_t process, Correlation correlation, Index call) {
    entries_.push_back({process, correlation, call});
  }

  void sort() { std::ranges::sort(entries_); }

  Index find(std::int64_t process, Correlation correlation) const {
    const auto found = std::ranges::lower_bound(entries_, Entry{process, correlation, 0});
    const bool matches =
        found != entries_.end() && found->process == process && found->correlation == correlation;
    return matches ? found->call : no_index;
  }

 private:
  struct Entry {
    std::int64_t process;
    Correlation correlation;
    Index call;

    auto operator<=>(const Entry&) const = default;
  };

  std::vector<Entry> entries_;
};

/// Earlier first, and of two that start together, the one that holds the other.
template <class Interval>
bool outer_first(const Interval& a, const Interval& b) {
  return a.start != b.start ? a.start < b.start : a.end > b.end;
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
  return intern(streams_, std::tuple(process, context, id), trace_.streams,
                Stream{.process = process, .context = context, .id = id});
}

void TraceBuilder::add(Device device) { trace_.devices.push_back(std::move(device)); }

void TraceBuilder::add(const Op& op, Correlation correlation) {
  if (possible(op.start, op.end)) {
    // `call` holds the correlation id until finish() links it.
    trace_.ops.emplace_back(op).call = correlation;
  }
}

void TraceBuilder::add(const Call& call, Correlation correlation) {
  if (possible(call.start, call.end)) {
    calls_.emplace_back(call, correlation);
  }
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
  const bool valid = start > 0 && end >= start;
  trace_.impossible_times += valid ? 0 : 1;
  return valid;
}

Trace TraceBuilder::finish() && {
  std::ranges::stable_sort(trace_.ops, {}, &Op::start);
  std::ranges::stable_sort(trace_.ranges, outer_first<Range>);
  std::ranges::stable_sort(calls_, outer_first<Call>, &std::pair<Call, Correlation>::first);

  CallFinder finder;
  trace_.calls.reserve(calls_.size());
  for (const auto& [call, correlation] : calls_) {
    if (correlation != 0) {
      finder.add(trace_.threads[call.thread].process, correlation,
                 static_cast<Index>(trace_.calls.size()));
    }
    trace_.calls.push_back(call);
  }
  finder.sort();

  for (Op& op : trace_.ops) {
    op.call = finder.find(trace_.streams[op.stream].process, op.call);
  }
  for (const Annotation& note : annotations_) {
    if (const Index call = finder.find(note.process, note.correlation); call != no_index) {
      trace_.calls[call].stream = note.stream;
      trace_.calls[call].event = note.event;
    }
  }
  return std::move(trace_);
}

}  // namespace tailwave
