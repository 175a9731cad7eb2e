#include "stage/program_memory.hpp"

#include "base/parallel.hpp"
#include "cupti/driver.hpp"
#include "stage/driver_values.hpp"

namespace tailwave {
namespace {

constexpr Address page_bytes = Address{2} << 20;
/// The driver grants an address that is asked for only in steps of this size.
constexpr Address reservation_bytes = Address{32} << 20;
constexpr std::size_t batch_chunks = 32;

std::vector<Extent> rounded_out(const Capture& capture, Address step, auto wanted) {
  std::vector<Extent> extents;
  for (const auto& [extent, kind] : capture.allocations) {
    if (wanted(kind) && extent.size() > 0) {
      extents.push_back({extent.begin / step * step, (extent.end + step - 1) / step * step});
    }
  }
  return merged(extents);
}

void map_pages(const Extent& pages, const CUmemLocation& home, const CUmemLocation& gpu) {
  const CUmemAllocationProp kind{.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = home};
  const CUmemAccessDesc access{gpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle memory = 0;
  check(TAILWAVE_DRIVER(cuMemCreate)(&memory, pages.size(), &kind, 0));
  check(TAILWAVE_DRIVER(cuMemMap)(pages.begin, pages.size(), 0, memory, 0));
  check(TAILWAVE_DRIVER(cuMemSetAccess)(pages.begin, pages.size(), &access, 1));
}

}  // namespace

bool reserve_addresses(const Capture& capture) {
  for (const Extent& wanted :
       rounded_out(capture, reservation_bytes, [](MemoryKind) { return true; })) {
    CUdeviceptr got = 0;
    TAILWAVE_DRIVER(cuMemAddressReserve)(&got, wanted.size(), 0, wanted.begin, 0);
    if (got != wanted.begin) {
      return false;
    }
  }
  return true;
}

ProgramMemory::ProgramMemory(const CaptureFile& file)
    : file_(&file), staging_(batch_chunks * chunk_bytes) {
  CUmemLocation gpu{.type = CU_MEM_LOCATION_TYPE_DEVICE};
  check(cudaGetDevice(&gpu.id));
  for (const bool on_host : {false, true}) {
    const auto wanted = [=](MemoryKind kind) { return (kind == MemoryKind::pinned) == on_host; };
    for (const Extent& pages : rounded_out(file.capture, page_bytes, wanted)) {
      map_pages(pages, on_host ? CUmemLocation{.type = CU_MEM_LOCATION_TYPE_HOST_NUMA} : gpu, gpu);
    }
  }
  std::vector<Extent> extents(file.capture.chunks.size());
  std::ranges::transform(file.capture.chunks, extents.begin(), &Chunk::extent);
  chunks_ = table_of(extents);
}

void ProgramMemory::rewind() {
  const std::vector<std::uint64_t> now = digests();
  std::vector<Extent> zeros;
  std::vector<const Chunk*> stored;
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (const Chunk& chunk = file_->capture.chunks[i]; chunk.digest != now[i]) {
      chunk.digest == 0 ? zeros.push_back(chunk.extent) : stored.push_back(&chunk);
    }
  }
  ByteTable(bytes_of(zeros)).fill(0);
  for (std::span<const Chunk*> rest(stored); !rest.empty();) {
    const auto batch = rest.first(std::min(rest.size(), batch_chunks));
    const auto slot = [&](std::size_t i) { return staging_.data() + (i * chunk_bytes); };
    in_parallel(batch.size(), 8,
                [&](std::size_t i) { std::ranges::copy(file_->bytes(batch[i]->data), slot(i)); });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Extent& extent = batch[i]->extent;
      check(cudaMemcpyAsync(pointer_to(extent.begin), slot(i), extent.size(), cudaMemcpyDefault));
    }
    check(cudaStreamSynchronize(nullptr));
    rest = rest.subspan(batch.size());
  }
}

}  // namespace tailwave
