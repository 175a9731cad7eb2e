#include "analysis/timeline/kernels.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace tailwave {
namespace {

struct Launches {
  Index shape = 0;
  std::int64_t count = 0;
  Ns total_ns = 0;
  std::vector<Ns> call_ns;
  std::vector<Ns> queue_ns;
};

std::optional<Delay> delay(std::span<Ns> values) {
  if (values.empty()) {
    return std::nullopt;
  }
  return Delay{.median_ns = rank_value(values, 0.5), .p99_ns = rank_value(values, 0.99)};
}

std::vector<Launches> by_shape(const Trace& trace, std::span<const Op> ops) {
  std::vector<Launches> groups;
  std::unordered_map<Index, std::size_t> places;
  for (const Op& op : ops) {
    if (op.kind != OpKind::kernel || op.shape == no_index) {
      continue;
    }
    const auto [place, added] = places.try_emplace(op.shape, groups.size());
    if (added) {
      groups.push_back({.shape = op.shape});
    }
    Launches& group = groups[place->second];
    ++group.count;
    group.total_ns += op.end - op.start;
    if (op.call != no_index && trace.calls[op.call].kind == CallKind::launch) {
      const Call& call = trace.calls[op.call];
      group.call_ns.push_back(call.end - call.start);
      group.queue_ns.push_back(std::max<Ns>(0, op.start - call.end));
    }
  }
  return groups;
}

}  // namespace

Ns rank_value(std::span<Ns> values, double share) {
  const auto rank = std::llround(std::ceil(share * static_cast<double>(values.size())));
  const auto place = values.begin() + std::max<std::ptrdiff_t>(rank - 1, 0);
  std::ranges::nth_element(values, place);
  return *place;
}

Device device_of(const Trace& trace, const Op& op) {
  const int ordinal = trace.streams[op.stream].device;
  const auto found = std::ranges::find(trace.devices, ordinal, &Device::ordinal);
  return found == trace.devices.end() ? Device{.ordinal = ordinal} : *found;
}

std::vector<KernelSummary> summarise_kernels(const Trace& trace, std::span<const Op> ops) {
  std::vector<KernelSummary> kernels;
  const Device device = ops.empty() ? Device{} : device_of(trace, ops.front());
  for (Launches& group : by_shape(trace, ops)) {
    const Shape& shape = trace.shapes[group.shape];
    KernelSummary kernel{.shape = shape,
                         .name = trace.names[shape.name],
                         .launches = group.count,
                         .total_ns = group.total_ns,
                         .occupancy = occupancy(shape, device),
                         .launch_call = delay(group.call_ns),
                         .queue = delay(group.queue_ns)};
    if (kernel.occupancy) {
      kernel.unused_ns =
          std::llround(static_cast<double>(group.total_ns) * idle_share(kernel.occupancy->waves));
    }
    kernels.push_back(std::move(kernel));
  }
  std::ranges::stable_sort(kernels, std::greater{}, &KernelSummary::total_ns);
  return kernels;
}

}  // namespace tailwave
