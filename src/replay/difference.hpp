#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <vector>

#include "tailwave/workload.hpp"

#ifdef __CUDACC__
#define TAILWAVE_ANYWHERE __host__ __device__
#else
#define TAILWAVE_ANYWHERE
#endif

namespace tailwave {

/// Changes a word in a way that a kernel survives reading, in order to see whether it is rewritten.
/// Some bytes, chosen by seed and position, lose their lowest set bit. So an index stays in range,
/// an offset aligned and a float finite, while zeros (locks) and small negatives (markers) stay.
TAILWAVE_ANYWHERE inline std::uint32_t perturbed(std::uint32_t word, std::uint64_t position,
                                                 std::uint32_t seed) {
  if (seed == 0 || word >= 0xffff0000) {
    return word;
  }
  std::uint64_t choice = (position + (std::uint64_t{seed} << 48)) * 0x9e3779b97f4a7c15;
  choice = ((choice ^ (choice >> 32)) * 0xbf58476d1ce4e5b9) >> 60;
  for (int lane = 0; lane < 4; ++lane) {
    const std::uint32_t byte = word & (0xffU << (8 * lane));
    word -= ((choice >> lane) & 1) != 0 ? byte & -byte : 0;
  }
  return word;
}

/// Counts of 32-bit words.
struct Difference {
  std::int64_t differing = 0;
  std::int64_t far = 0;              ///< Those that rounding cannot explain, read as floats.
  std::vector<std::uint64_t> words;  ///< Where they lie in the mirror, up to a few thousand.

  void operator+=(const Difference& other) {
    differing += other.differing;
    far += other.far;
    words.insert(words.end(), other.words.begin(), other.words.end());
  }

  void widen(const Difference& other) {
    differing = std::max(differing, other.differing);
    far = std::max(far, other.far);
  }
};

/// Judges an output by how much serial runs of the same work differ from each other.
inline Verification judge_output(const Difference& found, const Difference& between_serial_runs) {
  if (between_serial_runs.differing == 0) {
    return found.differing == 0 ? Verification::equal : Verification::wrong;
  }
  const std::int64_t allowed =
      (2 * between_serial_runs.far) + (between_serial_runs.differing / 1000);
  return found.far <= allowed ? Verification::nondeterministic : Verification::wrong;
}

/// What a serial experiment changes in a task's output, if anything. A change as small as rounding
/// can come from atomics that had kept their order so far, so it counts only if it always shows.
std::optional<Difference> effect_of(std::invocable auto experiment,
                                    const Difference& between_serial_runs) {
  constexpr int runs = 4;
  for (int run = 1;; ++run) {
    Difference found = experiment();
    if (judge_output(found, between_serial_runs) != Verification::wrong) {
      return std::nullopt;
    }
    if (found.far > 0 || run == runs) {
      return found;
    }
  }
}

}  // namespace tailwave
