#include "analysis/timeline/selection.hpp"

#include <algorithm>
#include <set>

#include "analysis/timeline/range_index.hpp"

namespace tailwave {

std::vector<int> devices_with_kernels(const Trace& trace) {
  std::set<int> devices;
  for (const Op& op : trace.ops) {
    if (op.kind == OpKind::kernel || op.kind == OpKind::graph) {
      devices.insert(trace.streams[op.stream].device);
    }
  }
  return {devices.begin(), devices.end()};
}

DeviceOps::DeviceOps(const Trace& trace, int device, const Selection& selection) : all_(trace.ops) {
  const auto on_device = [&](const Op& op) { return trace.streams[op.stream].device == device; };
  if (const auto count = std::ranges::count_if(all_, on_device); count < std::ssize(all_)) {
    all_copy_.reserve(count);
    std::ranges::copy_if(all_, std::back_inserter(all_copy_), on_device);
    all_ = all_copy_;
  }
  const auto first_from = [&](Ns offset) {
    return std::ranges::lower_bound(
        all_, offset, {}, [&](const Op& op) { return op.start - trace.ops.front().start; });
  };
  selected_ = {first_from(selection.from_ns),
               first_from(std::max(selection.from_ns, selection.to_ns))};
  if (selection.range.empty()) {
    return;
  }
  const RangeIndex index(trace, selected_);
  std::vector<bool> inside(selected_.size());
  index.for_each(ranges_named(trace, selection.range), [&](const RangeIndex::Instance& instance) {
    for (const Index i : index.members(instance)) {
      inside[i] = true;
    }
  });
  const auto count = std::count(inside.begin(), inside.end(), true);
  const auto first = std::ranges::find(inside, true);
  if (std::find(first, inside.end(), false) - first == count) {
    selected_ = selected_.subspan(first - inside.begin(), count);
    return;
  }
  selected_copy_.reserve(count);
  for (std::size_t i = 0; i < inside.size(); ++i) {
    if (inside[i]) {
      selected_copy_.push_back(selected_[i]);
    }
  }
  selected_ = selected_copy_;
}

Ns DeviceOps::outside_ns() const {
  Ns total = 0;
  Ns drained = selected_.empty() ? 0 : selected_.front().start;
  auto other = all_.begin();
  for (const Op& op : selected_) {
    other = std::find_if(other, all_.end(), [&](const Op& each) { return each.start >= drained; });
    // Selected operations of no length can start at the very instant of draining.
    const auto next =
        std::find_if(other, all_.end(), [](const Op& each) { return each.end > each.start; });
    total += next != all_.end() && next->start < op.start ? op.start - drained : 0;
    other = next;
    drained = std::max(drained, op.end);
  }
  return total;
}

}  // namespace tailwave
