#include "schedule/list_schedule.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <ranges>
#include <tuple>

#include "schedule/topological_order.hpp"

namespace tailwave {
namespace {

using Entries = std::vector<Precedence::Entry>;

/// For each entry, the longest chain in its segment that begins with it.
std::vector<Ns> chains_from(const Entries& entries, std::span<const Ns> ns) {
  std::vector<Ns> chain(entries.size());
  for (std::size_t entry = entries.size(); entry-- > 0;) {
    chain[entry] += ns[entry];
    for (const int earlier : entries[entry].after) {
      if (entries[earlier].segment == entries[entry].segment) {
        chain[earlier] = std::max(chain[earlier], chain[entry]);
      }
    }
  }
  return chain;
}

std::vector<Ns> shaken(std::span<const Ns> ns, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution factor(0.7, 1.4);
  std::vector<Ns> lengths(ns.begin(), ns.end());
  for (Ns& length : lengths) {
    length = seed != 0 ? std::llround(static_cast<double>(length) * factor(random)) : length;
    length = std::max<Ns>(length, 1);
  }
  return lengths;
}

std::vector<int> choosing_order(const Entries& entries, std::span<const Ns> ns, bool by_urgency) {
  const std::vector<Ns> chain = chains_from(entries, ns);
  return topological_order(
      entries | std::views::transform(&Precedence::Entry::after) | std::ranges::to<std::vector>(),
      [&](int entry) { return std::pair(entries[entry].segment, by_urgency ? -chain[entry] : 0); });
}

void number_by_load(std::vector<int>& stream_of_entry, std::span<const Ns> ns, int streams) {
  std::vector<Ns> load(streams);
  for (const auto [stream, length] : std::views::zip(stream_of_entry, ns)) {
    load[stream] += length;
  }
  std::vector<int> ranked(streams);
  std::ranges::iota(ranked, 0);
  std::ranges::stable_sort(ranked, std::greater(), [&](int stream) { return load[stream]; });
  for (int& stream : stream_of_entry) {
    stream = static_cast<int>(std::ranges::find(ranked, stream) - ranked.begin());
  }
}

}  // namespace

Timetable list_schedule(const Precedence& precedence, std::span<const Ns> ns,
                        const Recipe& recipe) {
  const Entries& entries = precedence.entries;
  const std::vector<Ns> lengths = shaken(ns, recipe.shake);
  std::vector<int> order = choosing_order(entries, lengths, recipe.by_urgency);
  std::vector<int> stream_of(entries.size());
  std::vector<Ns> start(entries.size());
  std::vector<Ns> free_from(recipe.streams);
  int segment = 0;
  for (const int entry : order) {
    if (std::exchange(segment, entries[entry].segment) != entries[entry].segment) {
      std::ranges::fill(free_from, std::ranges::max(free_from));
    }
    const auto start_on = [&](int stream) {
      Ns time = free_from[stream];
      for (const int earlier : entries[entry].after) {
        time = std::max(time, start[earlier] + lengths[earlier] +
                                  (stream_of[earlier] != stream ? recipe.hop_ns : 0));
      }
      return time;
    };
    // Of equals, the stream that was busy last: the others stay free for what can start earlier.
    const int stream = std::ranges::min(std::views::iota(0, recipe.streams), {}, [&](int each) {
      return std::pair(start_on(each), -free_from[each]);
    });
    start[entry] = start_on(stream);
    stream_of[entry] = stream;
    free_from[stream] = start[entry] + lengths[entry];
  }
  std::ranges::stable_sort(order, {}, [&](int entry) { return start[entry]; });
  number_by_load(stream_of, lengths, recipe.streams);
  Timetable timetable = make_timetable(precedence, order, stream_of);
  timetable.priority = recipe.priorities ? Priority::falling : Priority::equal;
  return timetable;
}

Timetable make_timetable(const Precedence& precedence, std::span<const int> order,
                         std::span<const int> stream_of_entry) {
  Timetable timetable;
  std::vector<int> position(order.size());
  for (const int entry : order) {
    std::vector<int> after = precedence.entries[entry].after;
    std::ranges::transform(after, after.begin(), [&](int earlier) { return position[earlier]; });
    position[entry] = static_cast<int>(timetable.steps().size());
    timetable.add({0, entry, stream_of_entry[entry], precedence.entries[entry].segment},
                  std::move(after));
  }
  return timetable;
}

Ns critical_path_ns(const Precedence& precedence, std::span<const Ns> ns) {
  std::map<int, Ns> of_segment;
  for (const auto [entry, chain] :
       std::views::zip(precedence.entries, chains_from(precedence.entries, ns))) {
    of_segment[entry.segment] = std::max(of_segment[entry.segment], chain);
  }
  return std::ranges::fold_left(of_segment | std::views::values, Ns{0}, std::plus());
}

}  // namespace tailwave
