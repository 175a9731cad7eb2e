// The half of the CaptureBuilder that collects what operations need: code, variables and memory.
#include <algorithm>

#include "inject/capture/capture_builder.hpp"
#include "inject/capture/pointers.hpp"
#include "stage/driver_values.hpp"
#include "stage/whole_array.hpp"

namespace tailwave {

bool CaptureBuilder::captured(Address address) const {
  return find_extent(known_, address) != nullptr;
}

void CaptureBuilder::allocated(const Allocation& allocation) {
  if (context_ == nullptr) {
    return;  // The first operation will find it.
  }
  capture_.allocations.push_back(allocation);
  known_.push_back(allocation.extent);
  known_ = merged(std::move(known_));
  if (allocation.kind != MemoryKind::device) {
    wait_for_gpu();
    host_writes_.watch(allocation.extent);
  }
}

/// For memory that shows only in an operation: pinned, another process's, or a library's variable.
void CaptureBuilder::take(const Allocation& allocation) {
  wait_for_gpu();
  std::ranges::copy(chunks_->take({&allocation, 1}), std::back_inserter(capture_.chunks));
  allocated(allocation);
}

void CaptureBuilder::add_host_writes(const Origin& origin) {
  if (host_writes_.empty()) {
    return;
  }
  wait_for_gpu();
  for (const Extent& extent : host_writes_.changes()) {
    add({.action = Action::upload,
         .name = "a write by the host",
         .arguments = {extent.begin, 0},
         .transfer = Transfer{.width = extent.size(),
                              .pageable = true,
                              .data = writer_->add(read_memory(extent))}},
        origin);
  }
}

int CaptureBuilder::module_of(CUfunction function, const std::string& symbol) {
  CUmodule handle = nullptr;
  check(TAILWAVE_DRIVER(cuFuncGetModule)(&handle, function));
  if (const auto known = kernels_.find({handle, symbol}); known != kernels_.end()) {
    return known->second;
  }
  const Images::Image& image = program_->images.of(handle, symbol);
  const HiddenAccesses hidden = image.cubin->hidden_accesses(symbol);
  if (hidden.surfaces) {
    throw Refusal("a kernel uses a surface");
  }
  if (hidden.textures) {
    add_textures();
  }
  const auto [entry, is_new] = modules_.try_emplace({handle, &image}, modules_.size());
  kernels_[{handle, symbol}] = entry->second;
  if (!is_new) {
    return entry->second;
  }
  Module& module = capture_.modules.emplace_back(Module{writer_->add(image.bytes)});
  for (const Cubin::Symbol& variable : image.cubin->variables()) {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    if (TAILWAVE_DRIVER(cuModuleGetGlobal)(&address, &bytes, handle, variable.name.c_str()) !=
        CUDA_SUCCESS) {
      continue;
    }
    const Extent extent{address, address + bytes};
    wait_for_gpu();
    module.variables.push_back({variable.name, extent, variable.constant, variable.managed,
                                variable.relocated ? Blob() : writer_->add(read_memory(extent))});
    known_.push_back(extent);
    if (variable.managed) {
      host_writes_.watch(extent);
    }
  }
  known_ = merged(std::move(known_));
  return entry->second;
}

void CaptureBuilder::add_textures() {
  wait_for_gpu();
  for (auto [handle, texture] : program_->textures.all()) {
    const auto resource = from_words<CUDA_RESOURCE_DESC>(texture.resource);
    if (std::ranges::count(capture_.textures, handle, &Texture::handle) > 0 ||
        (texture.memory.size() > 0 && !captured(texture.memory.begin))) {
      continue;
    }
    if (resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
      throw Refusal("a kernel may use a mipmapped texture");
    }
    if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
      CUDA_ARRAY3D_DESCRIPTOR shape{};
      check(TAILWAVE_DRIVER(cuArray3DGetDescriptor)(&shape, resource.res.array.hArray));
      CUDA_MEMCPY3D copy = whole_array(shape);
      std::string content(copy.WidthInBytes * copy.Height * copy.Depth, 0);
      copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
      copy.srcArray = resource.res.array.hArray;
      copy.dstMemoryType = CU_MEMORYTYPE_HOST;
      copy.dstHost = content.data();
      check(TAILWAVE_DRIVER(cuMemcpy3D)(&copy));
      texture.array = to_words(shape);
      texture.data = writer_->add(content);
    }
    capture_.textures.push_back(texture);
  }
  std::ranges::sort(capture_.textures, {}, &Texture::handle);
}

void CaptureBuilder::complete_kernel(Draft& draft) {
  KernelLaunch& kernel = draft.operation.kernel.value();
  kernel.module = module_of(draft.function, kernel.symbol);
  for (const Address pointer : possible_pointers(draft.operation.arguments)) {
    // Padding can look like a pointer to anything, so what cannot be captured is no error here. If
    // the kernel does follow it, the survey says so.
    if (const Pointee pointee = captured(pointer) ? Pointee() : look_up_pointer(pointer);
        pointee.kind && !pointee.other_gpu && pointee.extent.holds(pointer)) {
      take({pointee.extent, *pointee.kind});
    }
  }
}

void CaptureBuilder::complete_copy(Operation& operation) {
  Transfer& transfer = operation.transfer.value();
  const bool is_memset = operation.action == Action::memset;
  const auto on_host = [&](Address address) {
    if (captured(address)) {
      return false;
    }
    const Pointee pointee = look_up_pointer(address);
    if (pointee.other_gpu) {
      throw Refusal("it uses several GPUs");
    }
    if (!pointee.kind || (pointee.kind == MemoryKind::pinned && !is_memset)) {
      transfer.pageable = !pointee.kind;
      return true;
    }
    take({pointee.extent, *pointee.kind});
    return false;
  };
  const bool to_host = on_host(operation.arguments[0]);
  const bool from_host = !is_memset && on_host(operation.arguments[1]);
  if (to_host && (from_host || is_memset)) {
    throw Refusal("it copies or sets plain host memory through CUDA");
  }
  if (to_host) {
    operation.action = Action::download;
    operation.name = "download";
  } else if (from_host) {
    operation.action = Action::upload;
    operation.name = "upload";
    if (!transfer.pageable) {
      wait_for_gpu();  // An earlier download may still be filling it.
    }
    std::string rows;
    for (const Extent& row : rows_of(transfer, transfer.from, operation.arguments[1])) {
      rows.append(pointer_to(row.begin), row.size());
    }
    transfer.data = writer_->add(rows);
  }
}

}  // namespace tailwave
