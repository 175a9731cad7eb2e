#include "inject/capture/call_reader.hpp"

#include <cstring>

#include "capture/refusal.hpp"
#include "inject/capture/kernel_launch.hpp"
#include "tailwave/trace_builder.hpp"

namespace tailwave {
namespace {

/// A synchronous variant's parameters are those of its Async one, without the stream at the end.
template <class AsyncParams>
AsyncParams as_async(const CUpti_CallbackData& call) {
  AsyncParams params{};
  const bool async = call_name(call.functionName).ends_with("Async");
  std::memcpy(&params, call.functionParams, async ? sizeof params : offsetof(AsyncParams, hStream));
  return params;
}

Draft on(CUstream stream, Draft draft) {
  draft.stream = stream;
  return draft;
}

template <class Params, class Value>
Draft memset_1d(const CUpti_CallbackData& call, Value Params::* value) {
  const auto p = as_async<Params>(call);
  return on(p.hStream, read_memset({p.dstDevice, 0, p.*value, sizeof(Value), p.N, 1}));
}

template <class Params, class Value>
Draft memset_2d(const CUpti_CallbackData& call, Value Params::* value) {
  const auto p = as_async<Params>(call);
  return on(p.hStream,
            read_memset({p.dstDevice, p.dstPitch, p.*value, sizeof(Value), p.Width, p.Height}));
}

Draft read_memset_call(const CUpti_CallbackData& call, std::string_view name) {
  if (name.starts_with("cuMemsetD2D8")) {
    return memset_2d(call, &cuMemsetD2D8Async_params::uc);
  }
  if (name.starts_with("cuMemsetD2D16")) {
    return memset_2d(call, &cuMemsetD2D16Async_params::us);
  }
  if (name.starts_with("cuMemsetD2D32")) {
    return memset_2d(call, &cuMemsetD2D32Async_params::ui);
  }
  if (name.starts_with("cuMemsetD8")) {
    return memset_1d(call, &cuMemsetD8Async_params::uc);
  }
  return name.starts_with("cuMemsetD16") ? memset_1d(call, &cuMemsetD16Async_params::us)
                                         : memset_1d(call, &cuMemsetD32Async_params::ui);
}

Address start_of(CUmemorytype type, const void* host, CUdeviceptr device) {
  if (type == CU_MEMORYTYPE_ARRAY) {
    throw Refusal("it copies to or from a CUDA array");
  }
  return type == CU_MEMORYTYPE_HOST ? reinterpret_cast<Address>(host) : device;
}

/// `Copy` is CUDA_MEMCPY2D or CUDA_MEMCPY3D.
template <class Copy>
Draft read_rows(const Copy& c, Address depth, Layout to, Layout from, Address to_slice,
                Address from_slice) {
  return {{.action = Action::copy,
           .name = "copy",
           .arguments = {start_of(c.dstMemoryType, c.dstHost, c.dstDevice) + c.dstXInBytes +
                             (((to_slice * to.rows) + c.dstY) * to.pitch),
                         start_of(c.srcMemoryType, c.srcHost, c.srcDevice) + c.srcXInBytes +
                             (((from_slice * from.rows) + c.srcY) * from.pitch)},
           .transfer = Transfer{c.WidthInBytes, c.Height, depth, to, from}}};
}

Draft read_copy_call(const CUpti_CallbackData& call, std::string_view name) {
  if (name.starts_with("cuMemcpy3D")) {
    const auto p = as_async<cuMemcpy3DAsync_v2_params>(call);
    return on(p.hStream, read_copy(*p.pCopy));
  }
  if (name.starts_with("cuMemcpy2D")) {
    const auto p = as_async<cuMemcpy2DAsync_v2_params>(call);
    const CUDA_MEMCPY2D& c = *p.pCopy;
    return on(p.hStream, read_rows(c, 1, {c.dstPitch, c.Height}, {c.srcPitch, c.Height}, 0, 0));
  }
  // The four linear copies take the same parameters.
  const auto p = as_async<cuMemcpyAsync_params>(call);
  return {.operation = {.action = Action::copy,
                        .name = "copy",
                        .arguments = {p.dst, p.src},
                        .transfer = Transfer{p.ByteCount}},
          .stream = p.hStream};
}

}  // namespace

Draft read_copy(const CUDA_MEMCPY3D& c) {
  const auto layout = [&](Address pitch, Address rows) {
    return Layout{pitch != 0 ? pitch : c.WidthInBytes, rows != 0 ? rows : c.Height};
  };
  return read_rows(c, c.Depth, layout(c.dstPitch, c.dstHeight), layout(c.srcPitch, c.srcHeight),
                   c.dstZ, c.srcZ);
}

Draft read_memset(const CUDA_MEMSET_NODE_PARAMS& memset) {
  return {{.action = Action::memset,
           .name = "memset",
           .arguments = {memset.dst, 0},
           .transfer = Transfer{.width = memset.width * memset.elementSize,
                                .height = memset.height,
                                .to = {memset.height > 1 ? memset.pitch : 0},
                                .element_bytes = static_cast<int>(memset.elementSize),
                                .value = memset.value}}};
}

CUstream stream_of(const CUpti_CallbackData& call, CUstream handle) {
  const std::string_view function = call.functionName;
  if (handle != nullptr) {
    return handle;
  }
  return function.ends_with("_ptsz") || function.ends_with("_ptds") ? CU_STREAM_PER_THREAD
                                                                    : CU_STREAM_LEGACY;
}

Draft read_call(const CUpti_CallbackData& call) {
  const std::string_view name = call_name(call.functionName);
  Draft draft = name.starts_with("cuLaunch")   ? read_launch(call)
                : name.starts_with("cuMemset") ? read_memset_call(call, name)
                                               : read_copy_call(call, name);
  draft.stream = stream_of(call, draft.stream);
  return draft;
}

CUstream stream_of_work(const CUpti_CallbackData& call) try {
  return call_name(call.functionName).starts_with("cuLaunch")
             ? stream_of(call, launch_config(call).hStream)
             : read_call(call).stream;
} catch (const Refusal&) {
  return CU_STREAM_LEGACY;
}

Words arguments_of_work(const CUpti_CallbackData& call) try {
  return call_name(call.functionName).starts_with("cuLaunch") ? launch_arguments(call)
                                                              : read_call(call).operation.arguments;
} catch (const Refusal&) {
  return {};
}

}  // namespace tailwave
