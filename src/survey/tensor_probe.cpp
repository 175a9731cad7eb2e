#include "survey/tensor_probe.hpp"

#include <algorithm>
#include <utility>

#include "schedule/flow.hpp"

namespace tailwave {
namespace {

constexpr Address largest_room = Address{2} << 30;
constexpr Address tensor_alignment = 16;
/// Not a number in any floating-point format.
constexpr std::uint8_t poison = 0xff;

/// From each pointer that a tensor map could have, up to the next or the end of its allocation.
std::vector<Extent> rooms_of(const Node& node, const Survey& survey) {
  std::vector<Extent> rooms;
  for (const Address pointer : node.pointers) {
    if (pointer % tensor_alignment == 0) {
      if (!rooms.empty()) {
        rooms.back().end = std::min(rooms.back().end, pointer);
      }
      rooms.push_back({pointer, std::min(find_extent(survey.allocations, pointer)->end,
                                         pointer + largest_room)});
    }
  }
  return rooms;
}

Bytes allocated(const Bytes& bytes, const Survey& survey) {
  return bytes & bytes_of(survey.allocations);
}

/// Runs a kernel with some bytes poisoned, and leaves memory as it was.
class PoisonTrial {
 public:
  PoisonTrial(const Bytes& output, const std::function<void()>& run) : run_(&run), output_(output) {
    output_.save();
    clean_ = digest({});
  }

  bool changes_output(const Bytes& poisoned) {
    return !poisoned.empty() && digest(poisoned) != clean_;
  }
  bool repeats() { return digest({}) == clean_; }

 private:
  std::uint64_t digest(const Bytes& poisoned) {
    ByteTable table(poisoned);
    table.save();
    table.fill(poison);
    (*run_)();
    output_.note_digests(0, 1);
    table.restore();
    output_.restore();
    return output_.take_digests()[0];
  }

  const std::function<void()>* run_;
  ByteTable output_;
  std::uint64_t clean_ = 0;
};

}  // namespace

void probe_writes(Node& node, const Survey& survey, AccessLog& log,
                  const std::function<void()>& run) {
  const std::vector<Extent> rooms = rooms_of(node, survey);
  Footprint& footprint = node.footprint;
  ByteTable all(bytes_of(rooms) | allocated(footprint.changes(), survey));
  // Indices and sizes come through plain loads, and must stay as they are.
  const ByteTable filled(bytes_of(rooms) - footprint.reads - footprint.updates);
  all.save();
  for (const int seed : {1, 2}) {
    AccessLog::fill_with_pattern(filled, seed);
    run();
    log.note_changes(filled, seed);
    all.restore();
  }
  run();
  log.note_changes(all);
  const std::optional<Footprint> changed = log.take();
  const Bytes hidden = changed ? changed->writes - footprint.updates : Bytes();
  footprint.writes = footprint.writes | hidden;
  node.unobserved =
      hidden.empty() || std::ranges::any_of(rooms, [&](const Extent& room) {
        return room.size() == largest_room && hull(within(hidden, room)).end == room.end;
      });
}

ReadProbe::ReadProbe(const Survey& survey, Bytes written)
    : survey_(&survey), written_(std::move(written)) {
  for (const Use& use : find_uses(survey)) {
    const Extent changed = hull(use.footprint.changes());
    write_ends_.insert(write_ends_.end(), {changed.begin, changed.end});
  }
  std::ranges::sort(write_ends_);
  write_ends_.erase(std::ranges::unique(write_ends_).begin(), write_ends_.end());
}

void ReadProbe::probe(Node& node, const std::function<void()>& run) const {
  Footprint& footprint = node.footprint;
  const Bytes unknown = written_ - footprint.reads - footprint.updates;
  const Bytes own = node.task == task_ ? of_task_ : Bytes();
  Bytes hidden;
  {
    PoisonTrial trial(footprint.changes() & written_, run);
    const bool steady = trial.repeats();
    for (const Extent& room : steady ? rooms_of(node, *survey_) : std::vector<Extent>()) {
      const auto read_from = [&](Address begin) {
        return trial.changes_output(within(unknown, {begin, room.end}));
      };
      if (!read_from(room.begin)) {
        continue;
      }
      const std::span ends(std::ranges::upper_bound(write_ends_, room.begin),
                           std::ranges::lower_bound(write_ends_, room.end));
      const auto end = std::ranges::partition_point(ends, read_from);
      const Bytes extent = bytes_of(Extent{room.begin, end != ends.end() ? *end : room.end});
      // Between the rows of a matrix may lie what other tasks write.
      const Bytes foreign = (extent & unknown) - own;
      hidden = hidden | (trial.changes_output(foreign) ? extent : extent - foreign);
    }
    node.unobserved = !steady || trial.changes_output(unknown - hidden);
  }
  footprint.reads = footprint.reads | hidden;
  run();
}

void ReadProbe::pass(const Node& node) {
  of_task_ = (std::exchange(task_, node.task) == node.task ? of_task_ : Bytes()) |
             node.footprint.changes();
}

}  // namespace tailwave
