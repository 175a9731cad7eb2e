#include "cupti/decoder.hpp"

#include <cstdlib>

#include "cupti/layouts.hpp"
#include "tailwave/trace_builder.hpp"

namespace tailwave {
namespace {

template <class Layout>
const Layout& as(const CUpti_Activity* raw) {
  return *reinterpret_cast<const Layout*>(raw);
}

std::string_view text(const char* name) { return name != nullptr ? name : ""; }

template <class Layout>
OpRecord op(const Layout& raw, OpKind kind) {
  return {.start = static_cast<Ns>(raw.start),
          .end = static_cast<Ns>(raw.end),
          .kind = kind,
          .device = raw.deviceId,
          .context = raw.contextId,
          .stream = raw.streamId,
          .channel = raw.channelID,
          .correlation = raw.correlationId};
}

OpRecord kernel(const layout::Kernel& raw) {
  OpRecord record = op(raw, OpKind::kernel);
  record.name = text(raw.name);
  record.shape = {.grid = std::int64_t{raw.gridX} * raw.gridY * raw.gridZ,
                  .block = raw.blockX * raw.blockY * raw.blockZ,
                  .registers = raw.registersPerThread,
                  .shared_bytes = raw.staticSharedMemory + raw.dynamicSharedMemory,
                  .carveout_percent = raw.isSharedMemoryCarveoutRequested != 0
                                          ? raw.sharedMemoryCarveoutRequested
                                          : -1,
                  .cluster_size = static_cast<int>(raw.clusterX * raw.clusterY * raw.clusterZ),
                  .max_active_clusters = static_cast<int>(raw.maxActiveClusters)};
  return record;
}

OpRecord copy(const layout::Copy& raw) {
  const bool up = raw.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD ||
                  raw.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOA;
  const bool down = raw.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ||
                    raw.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH;
  OpRecord record = op(raw, up ? OpKind::upload : down ? OpKind::download : OpKind::device_copy);
  record.pageable = raw.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
                    raw.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
  // Where the runtime and the driver call differ in id, the program made the runtime call.
  record.correlation = raw.runtimeCorrelationId != 0 ? raw.runtimeCorrelationId : raw.correlationId;
  return record;
}

void call(const layout::Api& raw, CUpti_CallbackDomain domain, const RecordSink& sink) {
  const char* name = nullptr;
  cuptiGetCallbackName(domain, raw.cbid, &name);
  if (call_is_wanted(text(name))) {
    sink(CallRecord{.start = static_cast<Ns>(raw.start),
                    .end = static_cast<Ns>(raw.end),
                    .thread = raw.threadId,
                    .correlation = raw.correlationId,
                    .name = name});
  }
}

StreamKind stream_kind(const layout::Stream& raw) {
  switch (raw.flag & CUPTI_ACTIVITY_STREAM_CREATE_MASK) {
    case CUPTI_ACTIVITY_STREAM_CREATE_FLAG_DEFAULT:
      return StreamKind::blocking;
    case CUPTI_ACTIVITY_STREAM_CREATE_FLAG_NON_BLOCKING:
      return StreamKind::non_blocking;
    case CUPTI_ACTIVITY_STREAM_CREATE_FLAG_NULL:
      return StreamKind::legacy_default;
    default:
      return StreamKind::unknown;
  }
}

void overhead(const layout::Overhead& raw, const RecordSink& sink) {
  if (raw.overheadKind == CUPTI_ACTIVITY_OVERHEAD_LAZY_FUNCTION_LOADING) {
    sink(CallRecord{.start = static_cast<Ns>(raw.start),
                    .end = static_cast<Ns>(raw.end),
                    .thread = raw.objectId.pt.threadId,
                    .name = lazy_load_name});
  }
}

void decode(const CUpti_Activity* raw, const RecordSink& sink) {
  switch (raw->kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return sink(kernel(as<layout::Kernel>(raw)));
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return sink(copy(as<layout::Copy>(raw)));
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return sink(op(as<layout::PeerCopy>(raw), OpKind::device_copy));
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return sink(op(as<layout::Memset>(raw), OpKind::memset));
    case CUPTI_ACTIVITY_KIND_RUNTIME:
      return call(as<layout::Api>(raw), CUPTI_CB_DOMAIN_RUNTIME_API, sink);
    case CUPTI_ACTIVITY_KIND_DRIVER:
      return call(as<layout::Api>(raw), CUPTI_CB_DOMAIN_DRIVER_API, sink);
    case CUPTI_ACTIVITY_KIND_SYNCHRONIZATION: {
      const auto& sync = as<layout::Synchronization>(raw);
      static_assert(CUPTI_SYNCHRONIZATION_INVALID_VALUE + 0U == no_index);
      return sink(
          CallTargetRecord{sync.correlationId, sync.contextId, sync.streamId, sync.cudaEventId});
    }
    case CUPTI_ACTIVITY_KIND_CUDA_EVENT: {
      const auto& event = as<layout::Event>(raw);
      return sink(
          CallTargetRecord{event.correlationId, event.contextId, event.streamId, event.eventId});
    }
    case CUPTI_ACTIVITY_KIND_STREAM: {
      const auto& stream = as<layout::Stream>(raw);
      return sink(StreamRecord{stream.contextId, stream.streamId, stream_kind(stream)});
    }
    case CUPTI_ACTIVITY_KIND_CONTEXT: {
      const auto& context = as<layout::Context>(raw);
      return sink(
          StreamRecord{context.contextId, context.nullStreamId, StreamKind::legacy_default});
    }
    case CUPTI_ACTIVITY_KIND_OVERHEAD:
      return overhead(as<layout::Overhead>(raw), sink);
    case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER: {
      const auto& faults = as<layout::ManagedMemory>(raw);
      return sink(CallRecord{.start = static_cast<Ns>(faults.start),
                             .end = static_cast<Ns>(faults.end),
                             .thread = faults.srcId,
                             .name = page_faults_name});
    }
    default:
      return;
  }
}

/// Returns the status that ended the walk.
template <class Visit>
CUptiResult walk(std::span<std::uint8_t> buffer, Visit visit) {
  CUpti_Activity* raw = nullptr;
  CUptiResult status = CUPTI_ERROR_MAX_LIMIT_REACHED;
  while (!buffer.empty() && (status = cuptiActivityGetNextRecord(buffer.data(), buffer.size(),
                                                                 &raw)) == CUPTI_SUCCESS) {
    visit(raw);
  }
  return status;
}

}  // namespace

bool call_is_wanted(std::string_view function) {
  return call_kind(function) != CallKind::other || function == probe_call_name;
}

void decode_buffer(std::span<std::uint8_t> buffer, const RecordSink& sink) {
  const CUptiResult status = walk(buffer, [&](const CUpti_Activity* raw) {
    decode(raw, sink);
    if (raw->kind == CUPTI_ACTIVITY_KIND_OVERHEAD) {
      std::free(as<layout::Overhead>(raw).overheadData);  // CUPTI hands it over with the record.
    }
  });
  // Anything but the buffer's end loses the rest of it: at least one record.
  if (status != CUPTI_ERROR_MAX_LIMIT_REACHED) {
    sink(DroppedRecords{1});
  }
}

void peek_buffer(std::span<std::uint8_t> buffer, const RecordSink& sink) {
  walk(buffer, [&](const CUpti_Activity* raw) { decode(raw, sink); });
}

}  // namespace tailwave
