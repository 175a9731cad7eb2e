#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>

#include "workloads/task_size.hpp"

namespace tailwave {

/// Calls `algorithm` with the count as an int where it fits. CUB picks its kernels by that type,
/// and programs pass an int.
template <class Algorithm>
cudaError_t with_count(std::size_t count, Algorithm algorithm) {
  return count <= INT_MAX ? algorithm(static_cast<int>(count))
                          : algorithm(static_cast<std::int64_t>(count));
}

/// Gives a CUB algorithm its temporary storage. `Algorithm` is made from (setup, index) and has
/// run(storage, bytes, stream), spoil(stream) and correct(stream).
template <class Algorithm>
class CubTask : public TaskDefaults, public Algorithm {
 public:
  CubTask(const Setup& setup, int index) : Algorithm(setup, index) {
    std::size_t bytes = 0;
    check(this->run(nullptr, bytes, setup.stream));
    storage_ = DeviceArray<std::byte>(bytes);
  }

  void enqueue(int /*step*/, cudaStream_t stream) {
    std::size_t bytes = storage_.bytes();
    check(this->run(storage_.data(), bytes, stream));
  }

  std::int64_t scratch_bytes() const { return static_cast<std::int64_t>(storage_.bytes()); }

 private:
  DeviceArray<std::byte> storage_;
};

}  // namespace tailwave
