#include "report/common/kernel_fields.hpp"

#include "trace/kernel_name.hpp"

namespace tailwave {
namespace {

using Row = KernelSummary;

Cell recorded(std::int64_t count) { return count > 0 ? Cell(count) : Cell(); }

/// Reads a member of a part that may be unknown.
template <class Part, class Value>
std::function<Cell(const Row&)> of(std::optional<Part> Row::* part, Value Part::* member) {
  return [=](const Row& row) { return row.*part ? Cell(*(row.*part).*member) : Cell(); };
}

}  // namespace

std::vector<Field<KernelSummary>> kernel_fields() {
  using enum Style;
  return {
      {"name", "", text, &Row::name},
      {"", "Kernel", text, [](const Row& row) { return short_kernel_name(row.name); }},
      {"grid", "Grid", number, [](const Row& row) { return recorded(row.shape.grid); }},
      {"block", "Block", number, [](const Row& row) { return recorded(row.shape.block); }},
      {"launches", "Launches", number, &Row::launches},
      {"total_ns", "Time", nanoseconds, &Row::total_ns},
      {"blocks_per_sm", "", number, of(&Row::occupancy, &Occupancy::blocks_per_sm)},
      {"waves", "Waves", number, of(&Row::occupancy, &Occupancy::waves)},
      {"occupancy_limit", "Limited by", text, of(&Row::occupancy, &Occupancy::limit)},
      {"unused_ns", "Unused", nanoseconds, &Row::unused_ns},
      {"launch_call_ns", "Launch call", nanoseconds, of(&Row::launch_call, &Delay::median_ns)},
      {"launch_call_p99_ns", "p99", nanoseconds, of(&Row::launch_call, &Delay::p99_ns)},
      {"queue_ns", "Queued", nanoseconds, of(&Row::queue, &Delay::median_ns)},
      {"queue_p99_ns", "p99", nanoseconds, of(&Row::queue, &Delay::p99_ns)},
      {"registers", "", number, [](const Row& row) { return recorded(row.shape.registers); }},
      {"shared_bytes", "", number,
       [](const Row& row) { return row.shape.block > 0 ? Cell(row.shape.shared_bytes) : Cell(); }},
  };
}

}  // namespace tailwave
