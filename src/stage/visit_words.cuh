#pragma once

#include "stage/byte_table.hpp"

namespace tailwave {

/// Eight bytes of memory, of which a ByteTable may hold only some.
struct Word {
  Address address;
  std::uint64_t bits;  ///< Those that it holds.
  std::uint64_t packed;
  std::uint64_t position;

  __device__ std::uint64_t* memory() const {
    return reinterpret_cast<std::uint64_t*>(address);  // NOLINT(performance-no-int-to-ptr)
  }
  __device__ std::uint64_t load() const { return *memory() & bits; }

  __device__ void store(std::uint64_t value) const {
    if (bits == whole_line) {
      *memory() = value;
      return;
    }
    for (int byte = 0; byte < 8; ++byte) {
      if (((bits >> (8 * byte)) & 1) != 0) {
        reinterpret_cast<std::uint8_t*>(memory())[byte] =
            static_cast<std::uint8_t>(value >> (8 * byte));
      }
    }
  }
};

__device__ inline std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 31)) * 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 29)) * 0xd1342543de82ef95;
  return value ^ (value >> 32);
}

inline constexpr int visiting_threads = 256;

/// `visit` returns what to add to its set's sum.
template <class Visit>
__global__ void tailwave_visit_words(const ByteTable::Piece* pieces, std::uint64_t* sums,
                                     Visit visit) {
  const ByteTable::Piece piece = pieces[blockIdx.x];
  // A thread meets the same word of each line.
  std::uint64_t bits = 0;
  for (unsigned byte = 0; byte < 8; ++byte) {
    bits |= ((piece.mask >> (threadIdx.x % 8 * 8 + byte)) & 1) * 0xff << (8 * byte);
  }
  std::uint64_t sum = 0;
  for (std::uint64_t i = threadIdx.x; bits != 0 && i < piece.words; i += visiting_threads) {
    sum += visit(Word{piece.begin + (8 * i), bits, piece.packed + i, piece.position + i});
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(~0U, sum, distance);
  }
  if (sum != 0 && threadIdx.x % 32 == 0) {
    atomicAdd(reinterpret_cast<unsigned long long*>(sums + piece.set), sum);
  }
}

template <class Visit>
void visit_words(std::span<const ByteTable::Piece> pieces, Visit visit,
                 std::uint64_t* sums = nullptr) {
  if (!pieces.empty()) {
    tailwave_visit_words<<<static_cast<unsigned>(pieces.size()), visiting_threads>>>(pieces.data(),
                                                                                     sums, visit);
    check(cudaGetLastError());
  }
}

}  // namespace tailwave
