#include "runner/sampler.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "base/clock.hpp"
#include "base/statistics.hpp"

namespace tailwave {
namespace {

/// An interval from fewer samples is often narrow by luck.
constexpr std::size_t first_look = 31;
constexpr std::size_t most_samples = 5000;
constexpr int most_voids_in_a_row = 3;

}  // namespace

std::vector<std::vector<Ns>> sample_interleaved(std::span<const Measurement> measurements,
                                                const Sampling& sampling,
                                                const std::function<void(Ns)>& after_round) {
  std::vector<std::vector<Ns>> samples(measurements.size());
  std::vector<std::size_t> active(measurements.size());
  std::ranges::iota(active, 0);
  std::mt19937 random(1);
  const Ns deadline = now_ns() + static_cast<Ns>(sampling.max_seconds * 1e9);

  std::size_t next_look = first_look;
  for (std::size_t rounds = 1; rounds <= most_samples && !active.empty(); ++rounds) {
    const Ns round_start = now_ns();
    std::ranges::shuffle(active, random);
    for (const std::size_t i : active) {
      std::optional<Ns> sample;
      for (int attempt = 0; attempt < most_voids_in_a_row && !sample; ++attempt) {
        sample = measurements[i]();
      }
      if (sample) {
        samples[i].push_back(std::max<Ns>(*sample, 1));
      } else {
        samples[i].clear();
      }
    }
    std::erase_if(active, [&](std::size_t i) { return samples[i].empty(); });
    if (after_round) {
      after_round(now_ns() - round_start);
    }

    if (rounds >= fewest_samples && now_ns() >= deadline) {
      break;
    }
    if (rounds == next_look) {
      next_look += next_look / 4;
      if (std::ranges::all_of(active, [&](std::size_t i) {
            return median(samples[i]).precision() <= sampling.precision;
          })) {
        break;
      }
    }
  }
  return samples;
}

}  // namespace tailwave
