#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace tailwave {

/// A call that queues work or waits for it.
struct LoopCall {
  enum class Wait : std::uint8_t { no, stream, device };

  std::size_t name = 0;  ///< A hash of its kernel's name, or else of its own.
  Wait wait = Wait::no;
  int kernels = 0;
  std::vector<std::uint64_t> buffers;  ///< What its arguments point to, where that is known.
};

/// Finds a program's main loop in its calls, as they come.
///
/// In `a b b c a b b c a`, the pair `c a` comes at even distances, so it marks the passes. Pairs
/// are compared, and not whole passes, because a library picks other kernels when shapes vary.
/// Layers and other inner loops are found first, and give way to the loop around them. Repeats
/// that work on different buffers, as those over four models do, are together one pass.
class LoopFinder {
 public:
  enum class Mark : std::uint8_t {
    none,
    pass,     ///< A pass begins with this call.
    loop,     ///< So does a better loop than the one before.
    overdue,  ///< The pass should have ended long ago.
  };

  Mark add(LoopCall call);

  /// Whether a loop has been found, and is still running.
  bool running() const { return loop_ && end_ - loop_->last <= patience(); }
  /// The kernels of all calls so far, and of those in the loop's passes.
  std::int64_t kernels() const { return kernels_; }
  std::int64_t kernels_in_loop() const { return loop_ ? loop_->kernels : 0; }

 private:
  using Pair = std::pair<std::size_t, std::size_t>;

  /// Positions count calls from the program's start.
  struct Occurrences {
    std::int64_t first = 0;
    std::int64_t count = 0;
    std::int64_t last = 0;
    std::int64_t distance = 0;  ///< Between the last two.
    std::int64_t since = 0;     ///< From where the distances have been about that,
    std::int64_t repeats = 0;   ///< and how many there were.
  };

  struct Loop {
    Pair mark;
    std::int64_t members = 1;  ///< How often the mark comes in a pass.
    std::int64_t length = 0;   ///< Of a pass.
    std::int64_t last = 0;     ///< Where the latest pass began.
    std::int64_t even_since = 0;
    std::int64_t kernels = 0;
    bool same_buffers = false;
    bool begun = false;
  };

  const LoopCall& at(std::int64_t position) const;
  Pair pair_at(std::int64_t position) const { return {at(position - 1).name, at(position).name}; }
  std::int64_t patience() const { return (3 * loop_->length) + 16; }
  std::int64_t kernels_between(std::int64_t from, std::int64_t to) const;
  double shared_buffers(std::int64_t earlier, std::int64_t later, std::int64_t length) const;
  bool alike(std::int64_t earlier, std::int64_t later, std::int64_t length) const;
  bool beats_loop(const Occurrences& seen, bool waits) const;
  std::optional<std::int64_t> count_members(const Occurrences& seen) const;
  Pair choose_mark(const Occurrences& seen) const;
  void consider(const Occurrences& seen);
  Mark follow_loop(const Occurrences& seen);

  /// The latest calls, each with the kernels before it.
  std::deque<std::pair<LoopCall, std::int64_t>> calls_;
  std::int64_t end_ = 0;
  std::int64_t kernels_ = 0;
  std::int64_t last_wait_ = -1;
  std::int64_t next_look_ = 0;
  std::map<Pair, Occurrences> pairs_;
  std::optional<Loop> loop_;
};

}  // namespace tailwave
