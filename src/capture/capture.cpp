#include "capture/capture.hpp"

#include <algorithm>

namespace tailwave {
namespace {

/// Neighbours stay apart: a pointer into one does not lead into the next.
std::vector<Extent> disjoint_extents(const std::vector<Allocation>& allocations) {
  std::vector<Extent> all(allocations.size());
  std::ranges::transform(allocations, all.begin(), &Allocation::extent);
  std::ranges::sort(all);
  std::vector<Extent> result;
  for (const Extent& extent : all) {
    if (!result.empty() && extent.begin < result.back().end) {
      result.back().end = std::max(result.back().end, extent.end);
    } else {
      result.push_back(extent);
    }
  }
  return result;
}

Footprint footprint_of(const Operation& operation, std::vector<Extent>& host_buffers) {
  const Transfer& transfer = *operation.transfer;
  const std::vector<Extent> to = rows_of(transfer, transfer.to, operation.arguments[0]);
  // The driver has taken pageable bytes before the call returns.
  const bool reads = operation.action != Action::memset &&
                     (operation.action != Action::upload || !transfer.pageable);
  const std::vector<Extent> from =
      reads ? rows_of(transfer, transfer.from, operation.arguments[1]) : std::vector<Extent>();
  if (operation.action == Action::upload || operation.action == Action::download) {
    const std::vector<Extent>& host = operation.action == Action::upload ? from : to;
    host_buffers.insert(host_buffers.end(), host.begin(), host.end());
  }
  return {.reads = bytes_of(from), .writes = bytes_of(to)};
}

}  // namespace

std::vector<Extent> rows_of(const Transfer& transfer, const Layout& layout, Address start) {
  std::vector<Extent> rows;
  for (Address slice = 0; slice < transfer.depth; ++slice) {
    for (Address row = 0; row < transfer.height; ++row) {
      const Address begin = start + (((slice * layout.rows) + row) * layout.pitch);
      rows.push_back({begin, begin + transfer.width});
    }
  }
  return rows;
}

std::vector<Address> possible_pointers(Words arguments) {
  std::vector<Address> values;
  change_pointers(arguments, [&](Address value) { return values.emplace_back(value); });
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

void multiply(Capture& capture, int tasks) {
  const std::vector<Operation> instance = capture.operations;
  const std::string name = capture.task_names[0];
  for (int task = 1; task < tasks; ++task) {
    capture.task_names.push_back(name);
    for (const Operation& operation : instance) {
      capture.operations.emplace_back(operation).task = task;
    }
  }
}

void make_one_task(Capture& capture) {
  capture.task_names.resize(1);
  for (Operation& operation : capture.operations) {
    operation.task = 0;
    operation.between = false;
  }
}

Survey outline(const Capture& capture) {
  Survey survey{.allocations = disjoint_extents(capture.allocations)};
  std::vector<Extent> fixed;
  std::vector<Extent> shared;
  std::vector<Extent> host_buffers;
  for (const Allocation& allocation : capture.allocations) {
    if (allocation.kind != MemoryKind::device) {
      shared.push_back(allocation.extent);
    }
  }
  for (const Module& module : capture.modules) {
    for (const Variable& variable : module.variables) {
      (variable.managed ? shared : fixed).push_back(variable.extent);
    }
  }
  std::ranges::transform(capture.textures, std::back_inserter(fixed), &Texture::memory);
  for (const Operation& operation : capture.operations) {
    Node& node =
        survey.nodes.emplace_back(Node{operation.task, operation.between, operation.waiting});
    node.pointers = possible_pointers(operation.arguments);
    std::erase_if(node.pointers,
                  [&](Address value) { return find_extent(survey.allocations, value) == nullptr; });
    if (operation.transfer) {
      node.footprint = footprint_of(operation, host_buffers);
    }
  }
  survey.fixed = bytes_of(fixed);
  survey.shared_with_host = bytes_of(shared);
  survey.host_buffers = bytes_of(host_buffers) - survey.shared_with_host;
  return survey;
}

}  // namespace tailwave
