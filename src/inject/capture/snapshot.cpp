#include "inject/capture/snapshot.hpp"

#include <fstream>
#include <limits>
#include <utility>

#include "base/units.hpp"
#include "capture/refusal.hpp"
#include "stage/driver_values.hpp"

namespace tailwave {
namespace {

constexpr std::size_t batch_chunks = 64;
/// Changed bytes that are closer are one write, in which some bytes kept their values.
constexpr Address nearest_writes = 64;

std::vector<Extent> chunks_of(const Extent& extent) {
  std::vector<Extent> chunks;
  for (Address begin = extent.begin; begin < extent.end; begin += chunk_bytes) {
    chunks.push_back({begin, std::min(begin + chunk_bytes, extent.end)});
  }
  return chunks;
}

void require_host_memory(Address bytes) {
  std::ifstream info("/proc/meminfo");
  std::string name;
  for (Address kib = 0; info >> name >> kib;
       info.ignore(std::numeric_limits<std::streamsize>::max(), '\n')) {
    if (name == "MemAvailable:" && bytes > kib * 1024) {
      throw Refusal(fmt::format("its {} of GPU memory do not fit into the host's free {}",
                                format_bytes(static_cast<double>(bytes)),
                                format_bytes(static_cast<double>(kib * 1024))),
                    "Use a smaller input, or a machine with more memory");
    }
  }
}

}  // namespace

std::vector<Chunk> ChunkStore::take(std::span<const Allocation> allocations) {
  std::vector<Extent> extents;
  for (const Allocation& allocation : allocations) {
    std::ranges::copy(chunks_of(allocation.extent), std::back_inserter(extents));
  }
  const std::vector<std::uint64_t> digests = table_of(extents).digests();
  std::vector<std::size_t> missing;
  Address bytes = 0;
  for (std::size_t i = 0; i < extents.size(); ++i) {
    if (digests[i] != 0 && !stored_.contains({extents[i], digests[i]})) {
      missing.push_back(i);
      bytes += extents[i].size();
    }
  }
  require_host_memory(bytes);

  const PinnedArray<char> staging(std::clamp(bytes, Address{1}, batch_chunks * chunk_bytes));
  for (std::size_t first = 0; first < missing.size(); first += batch_chunks) {
    const auto batch =
        std::span(missing).subspan(first).first(std::min(batch_chunks, missing.size() - first));
    std::vector<std::string_view> parts;
    char* next = staging.data();
    for (const std::size_t i : batch) {
      const Extent& extent = extents[i];
      check(cudaMemcpyAsync(next, pointer_to(extent.begin), extent.size(), cudaMemcpyDefault));
      parts.emplace_back(std::exchange(next, next + extent.size()), extent.size());
    }
    check(cudaStreamSynchronize(nullptr));
    const std::vector<Blob> blobs = writer_->add(parts);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      stored_[{extents[batch[i]], digests[batch[i]]}] = blobs[i];
    }
  }
  std::vector<Chunk> chunks;
  chunks.reserve(extents.size());
  for (std::size_t i = 0; i < extents.size(); ++i) {
    chunks.push_back(
        {extents[i], digests[i], digests[i] != 0 ? stored_[{extents[i], digests[i]}] : Blob()});
  }
  return chunks;
}

std::string read_memory(const Extent& extent) {
  std::string bytes(extent.size(), 0);
  check(cudaMemcpy(bytes.data(), pointer_to(extent.begin), bytes.size(), cudaMemcpyDefault));
  return bytes;
}

void HostWrites::watch(const Extent& extent) {
  const std::vector<Extent> chunks = chunks_of(extent);
  std::ranges::copy(chunks, std::back_inserter(extents_));
  std::ranges::copy(table_of(chunks).digests(), std::back_inserter(digests_));
  std::ranges::transform(chunks, std::back_inserter(contents_), read_memory);
}

std::vector<Extent> HostWrites::changes() {
  const std::vector<std::uint64_t> before = std::exchange(digests_, table_of(extents_).digests());
  std::vector<Extent> changed;
  for (std::size_t i = 0; i < extents_.size(); ++i) {
    if (digests_[i] == before[i]) {
      continue;
    }
    const std::string old = std::exchange(contents_[i], read_memory(extents_[i]));
    for (std::size_t byte = 0; byte < old.size(); ++byte) {
      const Address address = extents_[i].begin + byte;
      if (old[byte] == contents_[i][byte]) {
        continue;
      }
      if (changed.empty() || address - changed.back().end >= nearest_writes) {
        changed.push_back({address, address});
      }
      changed.back().end = address + 1;
    }
  }
  return changed;
}

}  // namespace tailwave
