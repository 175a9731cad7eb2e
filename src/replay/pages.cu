#include <algorithm>

#include "replay/pages.hpp"

namespace tailwave {
namespace {

using Counter = unsigned long long;
constexpr int block_threads = 256;
constexpr int blocks_a_page = 64;
constexpr Counter most_listed = 4096;

template <class Word>
__device__ Word& at(Address mirror, Address offset) {
  return *reinterpret_cast<Word*>(mirror + offset);  // NOLINT(performance-no-int-to-ptr)
}

__device__ std::uint32_t copy_of(Address mirror, Address offset, std::uint32_t seed) {
  return mirror != 0 ? perturbed(at<std::uint32_t>(mirror, offset), offset, seed) : 0;
}

/// One atomic a warp. All its threads must call.
__device__ void count(Counter* counter, bool condition) {
  const unsigned votes = __ballot_sync(~0U, static_cast<int>(condition));
  if (votes != 0 && threadIdx.x % 32 == 0) {
    atomicAdd(counter, __popc(votes));
  }
}

template <class Word, class Visit>
__global__ void visit_words(const int* slots, Visit visit) {
  const Address page = slots[blockIdx.x] * page_bytes;
  constexpr Address stride = sizeof(Word) * block_threads * blocks_a_page;
  for (Address i = sizeof(Word) * ((blockIdx.y * block_threads) + threadIdx.x); i < page_bytes;
       i += stride) {
    visit(page + i);
  }
}

struct Copy {
  Address to, from, mask;
  std::uint32_t seed;

  __device__ void operator()(Address offset) const {
    const std::uint32_t bytes = mask != 0 ? at<std::uint32_t>(mask, offset) : ~0U;
    if (auto& word = at<std::uint32_t>(to, offset); bytes != 0) {
      word = (bytes == ~0U ? 0 : word & ~bytes) | (copy_of(from, offset, seed) & bytes);
    }
  }
};

struct Invert {
  Address mirror, mask;

  __device__ void operator()(Address offset) const {
    at<std::uint32_t>(mirror, offset) ^= at<std::uint32_t>(mask, offset);
  }
};

struct FindChanges {
  Address now, before;
  std::uint32_t seed;
  Address mask;
  Counter* of_slot;

  __device__ void operator()(Address offset) const {
    const std::uint32_t bytes =
        __vcmpne4(at<std::uint32_t>(now, offset), copy_of(before, offset, seed));
    if (bytes != 0 && mask != 0) {
      at<std::uint32_t>(mask, offset) |= bytes;
    } else if (bytes != 0) {
      of_slot[blockIdx.x] = 1;
    }
  }
};

struct Compare {
  Address actual, expected, poisoned, before;
  Extent scratch;
  Counter* counters;
  Address* words;

  __device__ void operator()(Address offset) const {
    const std::uint32_t a = at<std::uint32_t>(actual, offset);
    const std::uint32_t b = at<std::uint32_t>(expected, offset);
    const Address pair = at<Address>(expected, offset & ~Address{7});
    const std::uint32_t untouched_poison =
        poisoned == 0 ? 0
                      : at<std::uint32_t>(poisoned, offset) &
                            __vcmpeq4(a, ~at<std::uint32_t>(before, offset));
    const bool differs =
        ((a ^ b) & ~untouched_poison) != 0 && (pair < scratch.begin || pair >= scratch.end);
    if (differs && counters[2] < most_listed) {
      if (const Counter position = atomicAdd(counters + 2, 1); position < most_listed) {
        words[position] = offset;
      }
    }
    count(counters, differs);
    count(counters + 1, differs && !within_rounding(offset, a, b));
  }

  /// The tolerance is that of 16-bit floats. A double's low half is judged by its high one.
  __device__ bool within_rounding(Address offset, std::uint32_t a, std::uint32_t b) const {
    const double x = at<double>(actual, offset & ~Address{7});
    const double y = at<double>(expected, offset & ~Address{7});
    const float scale = fabsf(__uint_as_float(b));
    return (scale > 1e-30F && fabsf(__uint_as_float(a) - __uint_as_float(b)) <= 0.03F * scale) ||
           (fabs(y) > 1e-30 && fabs(y) < 1e30 && fabs(x - y) <= 1e-9 * fabs(y));
  }
};

struct Overlap {
  Address mask, other;
  Counter* lines;

  __device__ void operator()(Address offset) const {
    const bool both = (at<std::uint32_t>(mask, offset) & at<std::uint32_t>(other, offset)) != 0;
    count(lines, __any_sync(~0U, static_cast<int>(both)) != 0 && threadIdx.x % 32 == 0);
  }
};

struct Pointers {
  Address mirror;
  Extent window;
  Address* pages;
  bool breaks;

  __device__ void operator()(Address offset) const {
    auto& word = at<Address>(mirror, offset);
    if (word < window.begin || word >= window.end) {
      return;
    }
    Address& page = pages[(word - window.begin) / page_bytes];
    if (!breaks) {
      page = word;
    } else if (page != 0) {
      word = 8;  // Not null, which a kernel might test for, and harmless where it was only data.
    }
  }
};

template <class T>
std::vector<T> download(const DeviceArray<T>& array, cudaStream_t stream) {
  std::vector<T> host(array.size());
  check(cudaMemcpyAsync(host.data(), array.data(), array.bytes(), cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  return host;
}

template <class T>
T* zeroed(const DeviceArray<T>& array, cudaStream_t stream) {
  check(cudaMemsetAsync(array.data(), 0, array.bytes(), stream));
  return array.data();
}

}  // namespace

Pages::Pages(Slots slots, cudaStream_t stream)
    : slots_(std::move(slots)),
      on_device_(slots_.size() + 1),
      counters_(slots_.size() + 3),
      differing_words_(most_listed),
      stream_(stream) {
  check(cudaMemcpyAsync(on_device_.data(), slots_.data(), slots_.size() * sizeof(int),
                        cudaMemcpyHostToDevice, stream));
}

template <class Word, class Visit>
void Pages::each(Visit visit) const {
  if (!slots_.empty()) {
    const dim3 grid(static_cast<unsigned>(slots_.size()), blocks_a_page);
    visit_words<Word><<<grid, block_threads, 0, stream_>>>(on_device_.data(), visit);
    check(cudaGetLastError());
  }
}

void Pages::zero(Address mirror) const { copy(mirror, 0); }

void Pages::copy(Address to, Address from, std::uint32_t seed) const {
  copy_masked(to, from, 0, seed);
}

void Pages::copy_masked(Address to, Address from, Address mask, std::uint32_t seed) const {
  each<std::uint32_t>(Copy{to, from, mask, seed});
}

void Pages::invert_masked(Address mirror, Address mask) const {
  each<std::uint32_t>(Invert{mirror, mask});
}

void Pages::mark_changes(Address mask, Address now, Address before, std::uint32_t seed) const {
  each<std::uint32_t>(FindChanges{now, before, seed, mask, nullptr});
}

Slots Pages::changed(Address now, Address before, std::uint32_t seed) const {
  each<std::uint32_t>(FindChanges{now, before, seed, 0, zeroed(counters_, stream_)});
  const std::vector<Counter> flags = download(counters_, stream_);
  Slots found;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (flags[i] != 0) {
      found.push_back(slots_[i]);
    }
  }
  return found;
}

Difference Pages::compare(Address actual, Address expected, const Extent& scratch, Address poisoned,
                          Address before) const {
  each<std::uint32_t>(Compare{actual, expected, poisoned, before, scratch,
                              zeroed(counters_, stream_), differing_words_.data()});
  const std::vector<Counter> counts = download(counters_, stream_);
  Difference found{static_cast<std::int64_t>(counts[0]), static_cast<std::int64_t>(counts[1])};
  if (found.differing > 0) {
    found.words = download(differing_words_, stream_);
    found.words.resize(std::min(counts[2], most_listed));
  }
  return found;
}

std::int64_t Pages::overlap(Address mask, Address other_mask) const {
  each<std::uint32_t>(Overlap{mask, other_mask, zeroed(counters_, stream_)});
  return static_cast<std::int64_t>(download(counters_, stream_)[0]) * 128;
}

std::vector<Address> Pages::words_pointing_into(Address mirror, const Extent& window) const {
  const DeviceArray<Address> pages(window.bytes() / page_bytes);
  each<Address>(Pointers{mirror, window, zeroed(pages, stream_), false});
  return download(pages, stream_);
}

void Pages::break_pointers(Address mirror, const Extent& window,
                           const DeviceArray<Address>& pages) const {
  each<Address>(Pointers{mirror, window, pages.data(), true});
}

}  // namespace tailwave
