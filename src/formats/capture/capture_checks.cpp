#include "formats/capture/capture_checks.hpp"

#include <algorithm>

#include "formats/json/json_reader.hpp"

namespace tailwave {
namespace {

using json::require;

constexpr Address highest_address = Address{1} << 57;
constexpr Address most_rows = Address{1} << 24;
constexpr Address widest_row = Address{1} << 38;
constexpr Ns longest_ns = Ns{1} << 44;

bool sound(const Extent& extent) {
  return extent.begin <= extent.end && extent.end < highest_address;
}

bool sound(Ns time) { return time >= 0 && time < longest_ns; }

bool is_index(int index, const auto& values) { return index >= 0 && index < std::ssize(values); }

bool sound(const KernelLaunch& kernel, const Operation& operation, const Capture& capture) {
  const auto argument_bytes = std::ssize(operation.arguments) * 8;
  return is_index(kernel.module, capture.modules) && kernel.grid.size() == 3 &&
         kernel.block.size() == 3 &&
         std::ranges::all_of(kernel.offsets,
                             [&](int offset) { return offset >= 0 && offset <= argument_bytes; }) &&
         std::ranges::all_of(kernel.function_attributes,
                             [](const Setting& each) { return each.value.size() == 1; });
}

bool sound(const Transfer& transfer, const Operation& operation) {
  const auto fits = [&](const Layout& layout, Address start) {
    return layout.pitch < widest_row && layout.rows < most_rows && start < highest_address &&
           transfer.depth * std::max(layout.rows, transfer.height) <= most_rows;
  };
  return operation.arguments.size() == 2 && transfer.width < widest_row &&
         transfer.height <= most_rows && transfer.depth <= most_rows &&
         fits(transfer.to, operation.arguments[0]) && fits(transfer.from, operation.arguments[1]) &&
         transfer.element_bytes > 0 &&
         transfer.data.bytes == (operation.action == Action::upload ? transfer.bytes() : 0);
}

void check_operations(const Capture& capture) {
  std::vector<bool> has_work(capture.task_names.size());
  for (const Operation& operation : capture.operations) {
    const bool kernel = operation.action == Action::kernel;
    const bool wait = operation.action == Action::wait;
    require(is_index(operation.task, has_work) && is_index(operation.stack, capture.stacks) &&
                is_index(operation.launch_stack.value_or(0), capture.stacks) &&
                operation.new_frames.value_or(0) >= 0 && sound(operation.host_ns) &&
                sound(operation.own_work_ns) && sound(operation.gpu_ns) &&
                wait == (operation.waiting != Waiting::no) &&
                operation.kernel.has_value() == kernel &&
                operation.transfer.has_value() == (!kernel && !wait) &&
                (!operation.kernel || sound(*operation.kernel, operation, capture)) &&
                (!operation.transfer || sound(*operation.transfer, operation)),
            "operations", "has impossible values");
    has_work[operation.task] = has_work[operation.task] || (!wait && !operation.between);
  }
  require(!has_work.empty() && std::ranges::count(has_work, false) == 0 &&
              std::ranges::is_sorted(capture.operations, {}, &Operation::task),
          "task_names", "does not match the operations");
}

void check_memory(const Capture& capture) {
  std::vector<Extent> allocated;
  for (const Allocation& allocation : capture.allocations) {
    require(sound(allocation.extent), "allocations", "has impossible addresses");
    allocated.push_back(allocation.extent);
  }
  allocated = merged(allocated);
  for (const Chunk& chunk : capture.chunks) {
    const Extent* const home = find_extent(allocated, chunk.extent.begin);
    require(sound(chunk.extent) && home != nullptr && chunk.extent.end <= home->end &&
                chunk.extent.size() <= chunk_bytes &&
                chunk.data.bytes == (chunk.digest != 0 ? chunk.extent.size() : 0),
            "chunks", "has impossible sizes");
  }
  for (const Module& module : capture.modules) {
    for (const Variable& variable : module.variables) {
      require(sound(variable.extent) &&
                  (variable.data.bytes == 0 || variable.data.bytes == variable.extent.size()),
              "variables", "has impossible sizes");
    }
  }
  for (const Texture& texture : capture.textures) {
    require(sound(texture.memory), "textures", "has impossible addresses");
  }
}

}  // namespace

void check_capture(const Capture& capture, const Observations& observations) {
  check_operations(capture);
  check_memory(capture);
  require(capture.copies == 1 || (capture.copies > 1 && capture.task_names.size() == 1), "copies",
          "does not match the tasks");
  for (const TimedGroup& group : observations.timed) {
    require(sound(group.wall_ns) && group.host_ns.size() == capture.task_names.size() &&
                std::ranges::all_of(group.host_ns, [](Ns time) { return sound(time); }),
            "timed", "has impossible times");
  }
  for (const TracedGroup& group : observations.traced) {
    require(sound(group.kernel_ns), "traced", "has impossible times");
  }
}

}  // namespace tailwave
