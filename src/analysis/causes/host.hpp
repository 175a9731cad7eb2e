#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/causes/cause.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

/// A call that kept its thread from launching.
struct Wait {
  Index call = no_index;
  Cause cause = Cause::host_sync;
  bool ends_step = false;  ///< It waits for work that was launched on several streams.
};

/// What the host threads did around the launches of some operations. A thread's calls fall into
/// bursts, with the program's own pauses between them: nothing is held up across a pause.
class HostTimeline {
 public:
  /// `ops` are one device's. A launch of that device's other operations ends a burst too.
  HostTimeline(const Trace& trace, std::span<const Op> ops);

  /// When the burst that holds `call` began.
  Ns burst_start(const Call& call) const;

  /// The waits of `call`'s thread that meet [from, to), in order.
  std::span<const Wait> waits(const Call& call, Ns from, Ns to) const;

  /// The longest of the last few such waits, if together they fill a quarter of the interval.
  std::optional<Wait> main_wait(const Call& call, Ns from, Ns to) const;

  /// The driver's record of loading the kernel that `launch` started, or no_index.
  Index lazy_load(const Call& launch) const;

  /// Whether no kernel of this name had run before.
  bool first_use(const Op& op) const;

 private:
  std::optional<Cause> blocking_cause(const Call& call, const Op* launched) const;

  const Trace& trace_;
  bool launches_block_;
  std::vector<std::vector<Ns>> bursts_;   ///< By thread, like the next.
  std::vector<std::vector<Wait>> waits_;  ///< They never overlap.
  std::vector<Index> lazy_loads_;
  std::vector<Ns> first_starts_;  ///< By name.
};

}  // namespace tailwave
