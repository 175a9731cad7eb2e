#pragma once

#include <span>

#include "schedule/step_order.hpp"

// Schedules for the entries of a Precedence as the steps of one task. `ns` are their lengths.
namespace tailwave {

/// One way to guess a good schedule. Which is best shows only on the GPU.
struct Recipe {
  int streams = 2;
  Ns hop_ns = 2000;  ///< What it is taken to cost to wait for another stream.
  /// Those with the longest chain after them choose first, instead of the earliest in the program.
  bool by_urgency = false;
  bool priorities = false;  ///< The busier a stream is, the higher its priority.
  unsigned shake = 0;       ///< Unless 0, the seed of random changes to the lengths.
};

/// Gives each entry in turn the stream on which it can start first.
Timetable list_schedule(const Precedence& precedence, std::span<const Ns> ns, const Recipe& recipe);

/// Takes the entries in `order`, each to its stream.
Timetable make_timetable(const Precedence& precedence, std::span<const int> order,
                         std::span<const int> stream_of_entry);

/// The longest chain of each segment, added up. No schedule is shorter.
Ns critical_path_ns(const Precedence& precedence, std::span<const Ns> ns);

}  // namespace tailwave
