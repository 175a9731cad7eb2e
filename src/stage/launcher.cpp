#include "stage/launcher.hpp"

#include "cupti/driver.hpp"
#include "stage/driver_values.hpp"

namespace tailwave {
namespace {

constexpr std::size_t buffer_alignment = 256;

bool has_host_side(const Operation& operation) {
  return operation.action == Action::upload || operation.action == Action::download;
}

CUresult set(const Transfer& memset, Address to, CUstream stream) {
  const std::size_t elements = memset.width / memset.element_bytes;
  const auto call = [&](auto row, auto rows, auto value) {
    return memset.height == 1 ? row(to, value, elements, stream)
                              : rows(to, memset.to.pitch, value, elements, memset.height, stream);
  };
  switch (memset.element_bytes) {
    case 1:
      return call(TAILWAVE_DRIVER(cuMemsetD8Async), TAILWAVE_DRIVER(cuMemsetD2D8Async),
                  static_cast<std::uint8_t>(memset.value));
    case 2:
      return call(TAILWAVE_DRIVER(cuMemsetD16Async), TAILWAVE_DRIVER(cuMemsetD2D16Async),
                  static_cast<std::uint16_t>(memset.value));
    default:
      return call(TAILWAVE_DRIVER(cuMemsetD32Async), TAILWAVE_DRIVER(cuMemsetD2D32Async),
                  static_cast<std::uint32_t>(memset.value));
  }
}

CUresult copy(const Operation& operation, Address to, Address from, CUstream stream) {
  const Transfer& transfer = *operation.transfer;
  if (transfer.height * transfer.depth == 1) {
    return TAILWAVE_DRIVER(cuMemcpyAsync)(to, from, transfer.width, stream);
  }
  const Layout packed{transfer.width, transfer.height};
  const Layout source = operation.action == Action::upload ? packed : transfer.from;
  const Layout target = operation.action == Action::download ? packed : transfer.to;
  const CUDA_MEMCPY3D rows{.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                           .srcDevice = from,
                           .srcPitch = source.pitch,
                           .srcHeight = source.rows,
                           .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                           .dstDevice = to,
                           .dstPitch = target.pitch,
                           .dstHeight = target.rows,
                           .WidthInBytes = transfer.width,
                           .Height = transfer.height,
                           .Depth = transfer.depth};
  return TAILWAVE_DRIVER(cuMemcpy3DAsync)(&rows, stream);
}

}  // namespace

HostBuffers::HostBuffers(const CaptureFile& file, bool all_pinned)
    : buffers_(file.capture.operations.size()) {
  const std::vector<Operation>& operations = file.capture.operations;
  std::vector<std::size_t> offsets(operations.size());
  std::size_t pinned = 1;
  std::size_t pageable = 0;
  for (std::size_t i = 0; i < operations.size(); ++i) {
    if (has_host_side(operations[i])) {
      std::size_t& end = operations[i].transfer->pageable && !all_pinned ? pageable : pinned;
      offsets[i] = (end + buffer_alignment - 1) / buffer_alignment * buffer_alignment;
      end = offsets[i] + operations[i].transfer->bytes();
    }
  }
  pinned_ = PinnedArray<char>(pinned);
  pageable_.resize(pageable);
  for (std::size_t i = 0; i < operations.size(); ++i) {
    if (has_host_side(operations[i])) {
      const Transfer& transfer = *operations[i].transfer;
      buffers_[i] =
          (transfer.pageable && !all_pinned ? pageable_.data() : pinned_.data()) + offsets[i];
      std::ranges::copy(file.bytes(transfer.data), buffers_[i]);
    }
  }
}

Launcher::Launcher(const Capture& capture, ProgramCode& code, const HostBuffers& host,
                   const Redirect& redirect)
    : capture_(&capture), code_(&code), bound_(capture.operations.size()) {
  for (std::size_t i = 0; i < bound_.size(); ++i) {
    const Operation& operation = capture.operations[i];
    Bound& bound = bound_[i];
    bound.arguments = operation.arguments;
    change_pointers(bound.arguments, [&](Address pointer) {
      const Address moved = redirect ? redirect(i, pointer) : pointer;
      return moved != pointer ? moved : code.here(pointer);
    });
    if (const std::optional<KernelLaunch>& kernel = operation.kernel) {
      bound.function = code.function(*kernel);
      for (const int offset : kernel->offsets) {
        bound.pointers.push_back(reinterpret_cast<char*>(bound.arguments.data()) + offset);
      }
      for (const auto& [id, value] : kernel->attributes) {
        bound.attributes.push_back({.id = static_cast<CUlaunchAttributeID>(id),
                                    .value = from_words<CUlaunchAttributeValue>(value)});
      }
    }
  }
  use(host);
}

void Launcher::use(const HostBuffers& host) {
  for (std::size_t i = 0; i < bound_.size(); ++i) {
    if (const Operation& operation = capture_->operations[i]; has_host_side(operation)) {
      bound_[i].arguments[operation.action == Action::upload ? 1 : 0] =
          reinterpret_cast<Address>(host.of(i));
    }
  }
}

void Launcher::launch(const KernelLaunch& kernel, Bound& bound, CUstream stream) {
  code_->set_attributes(bound.function, kernel);
  const auto u = [](auto value) { return static_cast<unsigned>(value); };
  const CUlaunchConfig config{u(kernel.grid[0]),       u(kernel.grid[1]),
                              u(kernel.grid[2]),       u(kernel.block[0]),
                              u(kernel.block[1]),      u(kernel.block[2]),
                              u(kernel.shared_bytes),  stream,
                              bound.attributes.data(), u(bound.attributes.size())};
  check(TAILWAVE_DRIVER(cuLaunchKernelEx)(&config, bound.function, bound.pointers.data(), nullptr));
}

void Launcher::enqueue(std::size_t operation, CUstream stream) {
  const Operation& captured = capture_->operations[operation];
  Bound& bound = bound_[operation];
  if (captured.kernel) {
    launch(*captured.kernel, bound, stream);
  } else if (captured.action == Action::memset) {
    check(set(*captured.transfer, bound.arguments[0], stream));
  } else if (captured.transfer) {
    check(copy(captured, bound.arguments[0], bound.arguments[1], stream));
  }
}

}  // namespace tailwave
