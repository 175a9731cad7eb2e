#include <array>
#include <bit>

#include "stage/visit_words.cuh"
#include "survey/access_log.hpp"
#include "survey/access_table.cuh"

namespace tailwave {
namespace {

constexpr Bits page_lines = AccessTable::page_lines;
constexpr std::size_t slot_words = AccessTable::planes * page_lines;
constexpr std::size_t most_slots = 1 << 20;
constexpr std::size_t most_runs = 1 << 23;

/// In each format from 16 to 64 bits, a number that is neither 0 nor large.
__device__ std::uint64_t pattern(Address address, int seed) {
  return (scramble(address + seed) & 0x01ff01ff01ff01ff) | 0x3c003c003c003c00;
}

struct FillWithPattern {
  int seed;
  __device__ std::uint64_t operator()(const Word& word) const {
    word.store(pattern(word.address, seed));
    return 0;
  }
};

struct NoteChanges {
  AccessTable* table;
  const std::uint64_t* saved;  ///< Or else the pattern.
  int seed;

  __device__ std::uint64_t operator()(const Word& word) const {
    const std::uint64_t before =
        saved != nullptr ? saved[word.packed] : pattern(word.address, seed);
    const std::uint64_t changed = (word.load() ^ before) & word.bits;
    const Bits low = static_cast<std::uint32_t>(changed) != 0 ? 4 : 0;
    const Bits high = changed >> 32 != 0 ? 4 : 0;
    note_access(*table, word.address + 4 - low, low + high, AccessTable::written);
    return 0;
  }
};

/// A block takes a page at a time, and a thread a line. It leaves the table empty.
__global__ void collect_runs(AccessTable* table, AccessLog::Run* runs) {
  __shared__ Bits masks[page_lines];  // NOLINT(modernize-avoid-c-arrays)
  const unsigned line = threadIdx.x;
  for (unsigned i = blockIdx.x; i < table->used_count; i += gridDim.x) {
    const unsigned slot = table->used[i];
    const Address page = (table->keys[slot] - 1) * page_lines * line_bytes;
    for (unsigned plane = 0; plane < AccessTable::planes; ++plane) {
      Bits& word = table->bits[(slot * slot_words) + (plane * page_lines) + line];
      const Bits mask = masks[line] = word;
      word = 0;
      __syncthreads();
      if (mask != 0 && (line == 0 || masks[line - 1] != mask)) {
        unsigned end = line + 1;
        while (end < page_lines && masks[end] == mask) {
          ++end;
        }
        if (const unsigned index = atomicAdd(&table->run_count, 1); index < most_runs) {
          runs[index] = {{page + (line * line_bytes), page + (end * line_bytes), mask}, plane};
        }
      }
      __syncthreads();
    }
    table->keys[slot] = 0;
  }
}

std::size_t slots_for(std::int64_t bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return std::min({std::bit_ceil((2 * bytes / (page_lines * line_bytes)) + 4096),
                   std::bit_floor(free / 3 / (slot_words * sizeof(Bits))) * 1ULL,
                   Bits{most_slots}});
}

}  // namespace

AccessLog::AccessLog(std::int64_t bytes)
    : keys_(slots_for(bytes)),
      bits_(keys_.size() * slot_words),
      used_(keys_.size()),
      runs_(most_runs),
      table_(1),
      empty_{keys_.data(), bits_.data(), used_.data(), static_cast<unsigned>(keys_.size())} {
  check(cudaMemsetAsync(keys_.data(), 0, keys_.bytes()));
  check(cudaMemsetAsync(bits_.data(), 0, bits_.bytes()));
  check(cudaMemcpy(table(), &empty_, sizeof empty_, cudaMemcpyHostToDevice));
}

void AccessLog::fill_with_pattern(const ByteTable& bytes, int seed) {
  visit_words(bytes.pieces(), FillWithPattern{seed});
}

void AccessLog::note_changes(const ByteTable& bytes, int seed) const {
  visit_words(bytes.pieces(), NoteChanges{table(), nullptr, seed});
}

void AccessLog::note_changes(const ByteTable& bytes) const {
  visit_words(bytes.pieces(), NoteChanges{table(), bytes.saved(), 0});
}

std::optional<Footprint> AccessLog::take() {
  collect_runs<<<1024, page_lines>>>(table(), runs_.data());
  AccessTable state{};
  check(cudaMemcpy(&state, table(), sizeof state, cudaMemcpyDeviceToHost));
  check(cudaMemcpyAsync(table(), &empty_, sizeof empty_, cudaMemcpyHostToDevice));
  if (state.full != 0 || state.run_count > most_runs) {
    return std::nullopt;
  }
  std::vector<Run> runs(state.run_count);
  check(cudaMemcpy(runs.data(), runs_.data(), runs.size() * sizeof(Run), cudaMemcpyDeviceToHost));
  std::array<std::vector<Lines>, AccessTable::planes> planes;
  for (const Run& run : runs) {
    planes.at(run.plane).push_back(run.lines);
  }
  const Bytes writes = sorted(std::move(planes[AccessTable::written]));
  const Bytes updates = sorted(std::move(planes[AccessTable::updated]));
  // An update of bytes that are also plainly written does not commute with anything.
  return Footprint{sorted(std::move(planes[AccessTable::read])) | (updates & writes), writes,
                   updates - writes};
}

}  // namespace tailwave
