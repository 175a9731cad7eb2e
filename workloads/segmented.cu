#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <vector>

#include "workloads/cub_task.cuh"
#include "workloads/segmented.hpp"
#include "workloads/sorted.cuh"
#include "workloads/summed.cuh"

namespace tailwave {
namespace {

/// Where each task lies in an array of all of them.
class Segments {
 public:
  explicit Segments(const Setup& setup) : offsets_{0}, device_offsets_(setup.tasks + 1) {
    for (int task = 0; task < setup.tasks; ++task) {
      const std::size_t end = offsets_.back() + task_size(setup, task);
      if (end > INT_MAX) {
        throw DoesNotFit("a batch of CUB's holds fewer than 2^31 items");
      }
      offsets_.push_back(static_cast<int>(end));
    }
    check(cudaMemcpyAsync(device_offsets_.data(), offsets_.data(), device_offsets_.bytes(),
                          cudaMemcpyHostToDevice, setup.stream));
  }

  int count() const { return static_cast<int>(offsets_.size()) - 1; }
  int items() const { return offsets_.back(); }
  int start(int task) const { return offsets_[task]; }
  int size(int task) const { return offsets_[task + 1] - offsets_[task]; }
  const int* starts() const { return device_offsets_.data(); }
  const int* ends() const { return device_offsets_.data() + 1; }

 private:
  std::vector<int> offsets_;
  DeviceArray<int> device_offsets_;
};

template <class T, bool Pairs>
class SegmentedSort : public SortArrays<T, Pairs> {
 public:
  SegmentedSort(const Setup& setup, int /*index*/) : SegmentedSort(Segments(setup), setup.stream) {}

  cudaError_t run(void* storage, std::size_t& bytes, cudaStream_t stream) {
    constexpr int bits = sizeof(T) * CHAR_BIT;
    if constexpr (Pairs) {
      return cub::DeviceSegmentedRadixSort::SortPairs(
          storage, bytes, this->keys.data(), this->sorted_keys.data(), this->values.data(),
          this->sorted_values.data(), segments_.items(), segments_.count(), segments_.starts(),
          segments_.ends(), 0, bits, stream);
    } else {
      return cub::DeviceSegmentedRadixSort::SortKeys(
          storage, bytes, this->keys.data(), this->sorted_keys.data(), segments_.items(),
          segments_.count(), segments_.starts(), segments_.ends(), 0, bits, stream);
    }
  }

  bool correct(cudaStream_t stream) {
    for (int task = 0; task < segments_.count(); ++task) {
      if (!this->sorted(segments_.start(task), segments_.size(task), stream)) {
        return false;
      }
    }
    return true;
  }

 private:
  SegmentedSort(Segments segments, cudaStream_t stream)
      : SortArrays<T, Pairs>(segments.items(), 0, stream), segments_(std::move(segments)) {}

  Segments segments_;
};

class SegmentedSum {
 public:
  SegmentedSum(const Setup& setup, int /*index*/)
      : segments_(setup),
        input_(random_array<std::uint32_t>(segments_.items(), 0, setup.stream)),
        sums_(segments_.count()) {}

  cudaError_t run(void* storage, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceSegmentedReduce::Sum(storage, bytes, input_.data(), sums_.data(),
                                           segments_.count(), segments_.starts(), segments_.ends(),
                                           stream);
  }

  void spoil(cudaStream_t stream) { spoil_array(sums_, stream); }

  bool correct(cudaStream_t stream) {
    for (int task = 0; task < segments_.count(); ++task) {
      if (!is_sum(sums_.data() + task, input_.data() + segments_.start(task), segments_.size(task),
                  stream)) {
        return false;
      }
    }
    return true;
  }

 private:
  Segments segments_;
  DeviceArray<std::uint32_t> input_;
  DeviceArray<std::uint32_t> sums_;
};

}  // namespace

std::unique_ptr<Workload> segmented_sort(const Setup& setup) {
  return with_sort_type(setup, [&]<class T, bool Pairs>(SortType<T, Pairs>) {
    return make_batch<CubTask<SegmentedSort<T, Pairs>>>(setup);
  });
}

std::unique_ptr<Workload> segmented_reduce(const Setup& setup) {
  return make_batch<CubTask<SegmentedSum>>(setup);
}

}  // namespace tailwave
