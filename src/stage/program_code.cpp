#include "stage/program_code.hpp"

#include <utility>

#include "capture/refusal.hpp"
#include "cupti/driver.hpp"
#include "stage/driver_values.hpp"
#include "stage/whole_array.hpp"

namespace tailwave {

ProgramCode::ProgramCode(const CaptureFile& file) : file_(&file) {
  for (const Module& module : file.capture.modules) {
    // The driver wants the image aligned, and may read it for as long as the module lives.
    auto* const image = new std::string(file.bytes(module.image));
    const CUresult status =
        TAILWAVE_DRIVER(cuModuleLoadData)(&modules_.emplace_back(), image->data());
    if (status == CUDA_ERROR_NO_BINARY_FOR_GPU) {
      throw Refusal(fmt::format("its kernels were built for the {}, and do not run on this GPU",
                                file.capture.environment.device.name),
                    "Capture the program on this GPU");
    }
    check(status);
    for (const Variable& variable : module.variables) {
      CUdeviceptr address = 0;
      check(TAILWAVE_DRIVER(cuModuleGetGlobal)(&address, nullptr, modules_.back(),
                                               variable.name.c_str()));
      to_here_.add(variable.extent, address);
      to_program_.add({address, address + variable.extent.size()}, variable.extent.begin);
    }
  }
}

void ProgramCode::Translation::add(const Extent& from, Address to) {
  by_end[from.end] = {from, to - from.begin};
  all = all | bytes_of(from);
}

CUfunction ProgramCode::function(const KernelLaunch& kernel) const {
  CUfunction found = nullptr;
  check(
      TAILWAVE_DRIVER(cuModuleGetFunction)(&found, modules_[kernel.module], kernel.symbol.c_str()));
  return found;
}

void ProgramCode::set_attributes(CUfunction function, const KernelLaunch& kernel) {
  const std::vector<Setting>* const before =
      std::exchange(attributes_[function], &kernel.function_attributes);
  if (before == nullptr || *before != kernel.function_attributes) {
    for (const auto& [id, value] : kernel.function_attributes) {
      // The driver refuses one that was fixed at compile time, which is right already.
      TAILWAVE_DRIVER(cuFuncSetAttribute)(function, static_cast<CUfunction_attribute>(id),
                                          static_cast<int>(value[0]));
    }
  }
}

void ProgramCode::rewind() const {
  for (const Module& module : file_->capture.modules) {
    for (const Variable& variable : module.variables) {
      if (const std::string_view value = file_->bytes(variable.data); !value.empty()) {
        check(
            TAILWAVE_DRIVER(cuMemcpyHtoD)(here(variable.extent.begin), value.data(), value.size()));
      }
    }
  }
}

Address ProgramCode::here(Address address) const {
  const auto next = to_here_.by_end.upper_bound(address);
  return next != to_here_.by_end.end() && next->second.first.holds(address)
             ? address + next->second.second
             : address;
}

Bytes ProgramCode::translate(const Bytes& bytes, const Translation& translation) {
  const Bytes inside = bytes & translation.all;
  if (inside.empty()) {
    return bytes;
  }
  std::vector<Bytes> parts = {bytes - inside};
  const Extent all = hull(inside);
  for (auto next = translation.by_end.upper_bound(all.begin);
       next != translation.by_end.end() && next->second.first.begin < all.end; ++next) {
    const auto& [variable, distance] = next->second;
    parts.push_back(shifted(within(inside, variable), distance));
  }
  return united(std::move(parts));
}

void create_textures(const CaptureFile& file) {
  constexpr int most_handles = 1 << 16;
  for (const Texture& texture : file.capture.textures) {
    auto resource = from_words<CUDA_RESOURCE_DESC>(texture.resource);
    const auto sampling = from_words<CUDA_TEXTURE_DESC>(texture.sampling);
    const auto view = from_words<CUDA_RESOURCE_VIEW_DESC>(texture.view);
    if (!texture.array.empty()) {
      const auto shape = from_words<CUDA_ARRAY3D_DESCRIPTOR>(texture.array);
      check(TAILWAVE_DRIVER(cuArray3DCreate)(&resource.res.array.hArray, &shape));
      CUDA_MEMCPY3D copy = whole_array(shape);
      const std::string_view content = file.bytes(texture.data);
      if (content.size() != copy.WidthInBytes * copy.Height * copy.Depth) {
        throw InputError("it is damaged: a texture has the wrong size");
      }
      copy.srcMemoryType = CU_MEMORYTYPE_HOST;
      copy.srcHost = content.data();
      copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
      copy.dstArray = resource.res.array.hArray;
      check(TAILWAVE_DRIVER(cuMemcpy3D)(&copy));
    }
    // The driver counts handles up, so the same description fills those that the program freed.
    CUtexObject handle = 0;
    for (int made = 0; handle < texture.handle && made < most_handles; ++made) {
      check(TAILWAVE_DRIVER(cuTexObjectCreate)(&handle, &resource, &sampling,
                                               texture.view.empty() ? nullptr : &view));
    }
    if (handle != texture.handle) {
      throw Refusal("a texture cannot be given its handle again");
    }
  }
}

}  // namespace tailwave
