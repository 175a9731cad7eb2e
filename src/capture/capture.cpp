#include "capture/capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace tailwave {
namespace {

bool in_library(const Frame& frame) {
  constexpr std::array parts = {"/site-packages/", "/dist-packages/",  "/lib/python",
                                "/torchinductor_", "/usr/include/",    "/include/cccl/",
                                "/include/cub/",   "/include/thrust/", "/include/crt/",
                                "/cuda_runtime.h", ".stub.c"};
  return frame.line == 0 || frame.file.starts_with('<') ||
         std::ranges::any_of(
             parts, [&](const char* part) { return frame.file.find(part) != std::string::npos; });
}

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

std::string source_line(const Stack& stack) {
  const auto own = std::ranges::find_if_not(stack, in_library);
  return own == stack.end()
             ? ""
             : fmt::format("{}:{}", std::filesystem::path(own->file).filename().string(),
                           own->line);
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
