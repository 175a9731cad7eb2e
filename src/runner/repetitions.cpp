#include "runner/repetitions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tailwave/error.hpp"
#include "trace/record_assembler.hpp"

namespace tailwave {
namespace {

bool is_kernel(const Record& record, std::string_view name) {
  const auto* op = std::get_if<OpRecord>(&record);
  return op != nullptr && op->name.contains(name);
}

/// The id after a mark's is that of the synchronization that waits for it.
bool between(const Record& record, const OpRecord& opening, const OpRecord& closing) {
  return std::visit(
      [&]<class R>(const R& value) {
        if constexpr (std::same_as<R, OpRecord>) {
          return value.start > opening.start && value.start < closing.start;
        } else if constexpr (requires { value.correlation; }) {
          return value.correlation > opening.correlation + 1 &&
                 value.correlation < closing.correlation;
        }
        return false;
      },
      record);
}

std::int64_t count_lost(std::span<const Record> records) {
  std::int64_t lost = 0;
  for (const Record& record : records) {
    if (const auto* dropped = std::get_if<DroppedRecords>(&record)) {
      lost += dropped->count;
    } else if (const auto* op = std::get_if<OpRecord>(&record)) {
      lost += op->start <= 0 || op->end < op->start ? 1 : 0;
    }
  }
  return lost;
}

/// Times since 1970 are long to store, and say nothing here.
void start_at_one(Trace& trace) {
  const Ns first = trace.calls.empty()
                       ? trace.ops.front().start
                       : std::min(trace.ops.front().start, trace.calls.front().start);
  const auto shift = [&](auto& intervals) {
    for (auto& interval : intervals) {
      interval.start -= first - 1;
      interval.end -= first - 1;
    }
  };
  shift(trace.ops);
  shift(trace.calls);
}

}  // namespace

std::vector<Trace> split_repetitions(std::span<const Record> records, const Device& device,
                                     std::size_t repetitions) {
  std::vector<OpRecord> marks;
  for (const Record& record : records) {
    if (is_kernel(record, mark_kernel_name)) {
      marks.push_back(std::get<OpRecord>(record));
    }
  }
  if (const std::int64_t lost = count_lost(records); lost > 0 || marks.size() != 2 * repetitions) {
    throw RunError(fmt::format("CUPTI lost {} of them", lost > 0 ? std::to_string(lost) : "some"));
  }
  std::ranges::sort(marks, {}, &OpRecord::start);

  std::vector<Trace> traces;
  for (std::size_t i = 0; i < marks.size(); i += 2) {
    TraceBuilder builder;
    builder.add(device);
    RecordAssembler assembler(builder, 0);
    for (const Record& record : records) {
      if (between(record, marks[i], marks[i + 1]) && !is_kernel(record, gate_kernel_name)) {
        assembler.add(record);
      }
    }
    Trace& trace = traces.emplace_back(std::move(builder).finish());
    if (trace.ops.empty()) {
      throw RunError("the workload put nothing on the GPU");
    }
    start_at_one(trace);
  }
  return traces;
}

}  // namespace tailwave
