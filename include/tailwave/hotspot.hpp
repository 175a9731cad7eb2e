#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tailwave/plan.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

struct CapturedTask {
  std::string name;
  int kernels = 0;
  int copies = 0;        ///< And memsets.
  int before_range = 0;  ///< Of both, those that were queued between it and the task before.
  Ns host_ns = 0;        ///< What the program takes to queue it.
  std::int64_t cloned_bytes = 0;

  bool operator==(const CapturedTask&) const = default;
};

enum class Independence : std::uint8_t { unchecked, independent, dependent };
template <>
inline constexpr auto enum_names<Independence> = spellings("unchecked", "independent", "dependent");

/// What a replay knows about the program that its tasks were captured from.
struct Hotspot {
  std::vector<CapturedTask> tasks;
  Ns kernel_ns = 0;  ///< The program's own, over as many tasks as were replayed. 0 when unknown.
  Independence independence = Independence::unchecked;
  std::string dependence;               ///< Which task reads what another wrote.
  std::string varying_shapes;           ///< A sentence, if launch shapes differ between instances.
  std::vector<std::string> conditions;  ///< Sentences: what else a rewrite has to change.
  std::vector<std::string> notes;

  bool operator==(const Hotspot&) const = default;
};

}  // namespace tailwave
