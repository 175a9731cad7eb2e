#include "inject/capture/resources.hpp"

#include <ranges>
#include <utility>

#include "capture/refusal.hpp"
#include "cupti/driver.hpp"
#include "inject/capture/pointers.hpp"
#include "stage/driver_values.hpp"
#include "tailwave/trace_builder.hpp"
#include "trace/kernel_name.hpp"

namespace tailwave {
namespace {

Extent extent_of(Address begin, std::size_t bytes) { return {begin, begin + bytes}; }

bool readable_mapping(Address address) {
  CUmemLocation gpu{.type = CU_MEM_LOCATION_TYPE_DEVICE};
  unsigned long long flags = 0;
  check(TAILWAVE_DRIVER(cuCtxGetDevice)(&gpu.id));
  return TAILWAVE_DRIVER(cuMemGetAccess)(&flags, &gpu, address) == CUDA_SUCCESS && flags != 0;
}

}  // namespace

void Allocations::erase(const Extent& extent) {
  auto next = by_end_.upper_bound(extent.begin);
  while (next != by_end_.end() && next->second.allocation.extent.begin < extent.end) {
    const Entry old = next->second;
    next = by_end_.erase(next);
    const Extent whole = old.allocation.extent;
    for (const Extent rest : {Extent{whole.begin, extent.begin}, Extent{extent.end, whole.end}}) {
      if (old.mapped && rest.begin < rest.end) {
        by_end_[rest.end] = {{rest}, true};
      }
    }
  }
}

std::optional<Allocation> Allocations::add(const CUpti_CallbackData& call) {
  const std::string_view name = call_name(call.functionName);
  Entry entry;
  Extent& extent = entry.allocation.extent;
  if (name == "cuMemSetAccess") {
    // A mapping is of use only from here on.
    const auto& p = params_of<cuMemSetAccess_params>(call);
    extent = extent_of(p.ptr, p.size);
    entry.mapped = true;
    for (const Address edge : {extent.begin - 1, extent.end}) {
      if (const auto next = by_end_.upper_bound(edge); next != by_end_.end() &&
                                                       next->second.mapped &&
                                                       next->second.allocation.extent.holds(edge)) {
        extent = {std::min(extent.begin, next->second.allocation.extent.begin),
                  std::max(extent.end, next->first)};
      }
    }
  } else if (name == "cuMemAllocPitch") {
    const auto& p = params_of<cuMemAllocPitch_v2_params>(call);
    extent = extent_of(*p.dptr, *p.pPitch * p.Height);
  } else if (name.starts_with("cuMemAlloc") && name != "cuMemAllocHost") {
    const auto& p = params_of<cuMemAlloc_v2_params>(call);
    extent = extent_of(*p.dptr, p.bytesize);
    entry.allocation.kind = name == "cuMemAllocManaged" ? MemoryKind::managed : MemoryKind::device;
  }
  if (extent.size() == 0) {
    return std::nullopt;
  }
  erase(extent);
  return (by_end_[extent.end] = entry).allocation;
}

Extent Allocations::remove(const CUpti_CallbackData& call) {
  const auto start = params_of<CUdeviceptr>(call);
  const Extent gone = extent_of(start, call_name(call.functionName) == "cuMemUnmap"
                                           ? params_of<cuMemUnmap_params>(call).size
                                           : 1);
  const auto next = by_end_.upper_bound(start);
  const Extent whole =
      next != by_end_.end() && !next->second.mapped && next->second.allocation.extent.holds(start)
          ? next->second.allocation.extent
          : gone;
  erase(gone);
  return whole;
}

// Some went with their context, and some belong to a graph that is not running.
std::vector<Allocation> Allocations::usable() const {
  std::vector<Allocation> found;
  for (const auto& [end, entry] : by_end_) {
    const Extent& extent = entry.allocation.extent;
    const Pointee pointee = look_up_pointer(extent.begin);
    if (pointee.kind == entry.allocation.kind && !pointee.other_gpu &&
        (entry.mapped ? readable_mapping(extent.begin) : pointee.extent.end >= end)) {
      found.push_back(entry.allocation);
    }
  }
  return found;
}

void Images::add(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  latest_ = &images_.emplace_back(Image{std::string(bytes)});
}

void Images::follow_load(const CUpti_CallbackData& call) {
  const std::scoped_lock lock(mutex_);
  if (Image* const loaded = std::exchange(latest_, nullptr);
      loaded != nullptr && call.callbackSite == CUPTI_API_EXIT) {
    loaded->module = *params_of<CUmodule*>(call);
  }
}

// Code that is compiled as the program runs often has one name for many kernels, and is loaded as
// modules. A library's modules are loaded behind the scenes, and known only by their kernels'
// names.
const Images::Image& Images::of(CUmodule module, const std::string& symbol) {
  const std::scoped_lock lock(mutex_);
  for (CUmodule wanted : {module, CUmodule{}}) {
    for (Image& image : images_ | std::views::reverse) {
      if (image.module != wanted) {
        continue;
      }
      if (!image.cubin) {
        image.cubin.emplace(image.bytes);
      }
      if (image.cubin->has_kernel(symbol)) {
        return image;
      }
    }
  }
  throw Refusal(fmt::format("the code of {} was not seen as it was loaded",
                            short_kernel_name(demangled(symbol))));
}

void Textures::follow(const CUpti_CallbackData& call) {
  if (call_name(call.functionName) == "cuTexObjectDestroy") {
    by_handle_.erase(params_of<CUtexObject>(call));
    return;
  }
  const auto& p = params_of<cuTexObjectCreate_params>(call);
  const auto& linear = p.pResDesc->res.linear;
  const auto& rows = p.pResDesc->res.pitch2D;
  by_handle_[*p.pTexObject] = {
      .handle = *p.pTexObject,
      .resource = to_words(*p.pResDesc),
      .sampling = to_words(*p.pTexDesc),
      .view = p.pResViewDesc != nullptr ? to_words(*p.pResViewDesc) : Words(),
      .memory = p.pResDesc->resType == CU_RESOURCE_TYPE_LINEAR
                    ? extent_of(linear.devPtr, linear.sizeInBytes)
                : p.pResDesc->resType == CU_RESOURCE_TYPE_PITCH2D
                    ? extent_of(rows.devPtr, rows.pitchInBytes * rows.height)
                    : Extent()};
}

}  // namespace tailwave
