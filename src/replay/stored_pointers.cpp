#include "replay/stored_pointers.hpp"

#include "replay/program_memory.hpp"

namespace tailwave {

StoredPointers::StoredPointers(const Pages& pages, Address mirror, cudaStream_t stream) {
  // The driver puts stream-ordered pools low in the address space, and all else near each other.
  constexpr Address terabyte = Address{1} << 40;
  const DeviceArray<std::byte> sample(1);
  const Address high = reinterpret_cast<Address>(sample.data()) / page_bytes * page_bytes;
  for (const Extent window : {Extent{Address{1} << 32, terabyte / 2},
                              {std::max(high, terabyte) - terabyte, high + terabyte}}) {
    std::vector<Address> words = pages.words_pointing_into(mirror, window);
    for (Address& word : words) {
      const bool live = memory_kind(word) != MemoryKind::unknown ||
                        memory_kind(word / page_bytes * page_bytes) != MemoryKind::unknown;
      word = live ? word : 0;
    }
    const Window& added = windows_.emplace_back(Window{window, DeviceArray<Address>(words.size())});
    check(cudaMemcpyAsync(added.live_pages.data(), words.data(), added.live_pages.bytes(),
                          cudaMemcpyHostToDevice, stream));
  }
}

void StoredPointers::break_all(const Pages& pages, Address mirror) const {
  for (const Window& window : windows_) {
    pages.break_pointers(mirror, window.extent, window.live_pages);
  }
}

}  // namespace tailwave
