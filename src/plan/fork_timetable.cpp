#include "plan/fork_timetable.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "schedule/list_schedule.hpp"

namespace tailwave {
namespace {

class Forker {
 public:
  Forker(const StepWork& work, std::span<const Candidate* const> changes, int most_streams)
      : work_(&work),
        precedence_(work.precedence),
        most_streams_(most_streams),
        stream_of_(work.ns.size()) {
    for (const Candidate* const change : changes) {
      for (const Fork& fork : change->forks) {
        forks_.emplace(std::pair(fork.first, -fork.end), &fork);
      }
    }
  }

  Timetable run() && {
    std::vector<int> all(stream_of_.size());
    std::ranges::iota(all, 0);
    place(all, 0, {});
    return make_timetable(precedence_, order_, stream_of_);
  }

 private:
  /// The first branch stays on its parent's stream.
  int stream_of_branch(int parent, int branch) {
    if (branch % most_streams_ == 0) {
      return parent;
    }
    const auto next = static_cast<int>(children_.size()) + 1;
    return children_.try_emplace({parent, branch % most_streams_}, next).first->second %
           most_streams_;
  }

  /// PyTorch runs it on a thread that has no Python frames.
  bool in_backward_pass(int entry) const {
    const Capture& capture = *work_->capture;
    return capture.python &&
           capture.stacks[capture.operations[work_->operations[entry]].stack].empty();
  }

  /// It runs on the stream of its forward call, which shows in whose results it reads.
  void place_backward(int entry) {
    std::set<int> forward;
    std::set<int> backward;
    for (const int earlier : precedence_.entries[entry].after) {
      (in_backward_pass(earlier) ? backward : forward).insert(stream_of_[earlier]);
    }
    forward.erase(0);
    const std::set<int>& streams = forward.empty() ? backward : forward;
    stream_of_[entry] = streams.size() == 1 ? *streams.begin() : 0;
    order_.push_back(entry);
  }

  /// The entries follow those in `last`. Returns what the next has to follow.
  // NOLINTNEXTLINE(misc-no-recursion): a branch can hold forks.
  std::vector<int> place(std::span<const int> entries, int stream, std::vector<int> last) {
    while (!entries.empty()) {
      if (in_backward_pass(entries[0])) {
        last.push_back(entries[0]);
        place_backward(entries[0]);
        entries = entries.subspan(1);
        continue;
      }
      // Of the forks that begin here, the outermost comes first.
      const auto found = forks_.lower_bound({entries[0], std::numeric_limits<int>::min()});
      if (found == forks_.end() || found->first.first != entries[0]) {
        order_.push_back(entries[0]);
        stream_of_[entries[0]] = stream;
        precedence_.entries[entries[0]].after.append_range(std::exchange(last, {entries[0]}));
        entries = entries.subspan(1);
        continue;
      }
      const Fork& fork = *forks_.extract(found).mapped();
      std::vector<int> ends;
      for (int branch = 0; branch < std::ssize(fork.branches); ++branch) {
        ends.append_range(place(fork.branches[branch], stream_of_branch(stream, branch), last));
      }
      last = place(fork.after_join, stream, std::move(ends));
      entries = entries.subspan(fork.end - fork.first);
    }
    return last;
  }

  const StepWork* work_;
  Precedence precedence_;
  int most_streams_;
  std::map<std::pair<int, int>, const Fork*> forks_;
  std::map<std::pair<int, int>, int> children_;
  std::vector<int> order_;
  std::vector<int> stream_of_;
};

}  // namespace

Timetable fork_timetable(const StepWork& work, std::span<const Candidate* const> changes,
                         int most_streams) {
  return Forker(work, changes, most_streams).run();
}

}  // namespace tailwave
