#include "report/analyze/opportunity_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"

namespace tailwave {
namespace {

/// A smaller gain is within the estimate's error.
constexpr double worthwhile = 1.1;

std::string label(const Opportunity& row) {
  return row.kind == HotspotKind::launches ? "(the present streams, in a graph)" : row.name;
}

std::string short_label(const Opportunity& row) { return abridged(label(row), 80); }

}  // namespace

std::vector<Field<Opportunity>> opportunity_fields() {
  using enum Style;
  using Row = Opportunity;
  const auto if_estimated = [](auto read) {
    return [=](const Row& row) { return row.estimate ? Cell(std::invoke(read, row)) : Cell(); };
  };
  return {
      {"range", "", text, label},
      {"", "Hotspot", text, short_label},
      {"tasks", "Tasks", number, &Row::tasks},
      {"streams", "Streams", number, &Row::streams},
      {"serial_ns", "Time", nanoseconds, &Row::serial_ns},
      {"estimated_speedup", "Estimate", speedup,
       if_estimated([](auto& row) { return row.estimate->speedup; })},
      {"speedup_low", "Low", speedup, if_estimated([](auto& row) { return row.estimate->low; })},
      {"speedup_high", "High", speedup, if_estimated([](auto& row) { return row.estimate->high; })},
      {"host_bound", "Host-bound", text,
       [](const Row& row) { return row.host_bound ? (*row.host_bound ? "true" : "false") : ""; }},
      {"saved_ns", "Saves", nanoseconds,
       if_estimated([](auto& row) { return std::llround(row.saved_ns()); })},
      {"trace_share", "Of the whole", share, &Row::share},
      {"whole_speedup", "The whole gains", speedup, if_estimated(&Row::whole_speedup)},
  };
}

std::string opportunity_text(const Opportunity& opportunity) {
  const std::string name = short_label(opportunity);
  if (!opportunity.estimate) {
    return fmt::format("There is no estimate for {}: its kernels' occupancy is not recorded.",
                       name);
  }
  const Estimate& estimate = *opportunity.estimate;
  const std::string figure = fmt::format("{} ({:.2f}–{:.2f})", format_speedup(estimate.speedup),
                                         estimate.low, estimate.high);
  if (opportunity.kind == HotspotKind::launches && estimate.high < 1.01) {
    return fmt::format(
        "The program already uses {}, and its host keeps up: a graph would recover under 1%.",
        counted(opportunity.streams, "stream"));
  }
  if (opportunity.kind == HotspotKind::launches) {
    return fmt::format(
        "{}A graph would recover about {} of {}{}: an estimated {}.",
        opportunity.streams > 1
            ? fmt::format("The program already uses {} streams. ", opportunity.streams)
            : "",
        format_duration(opportunity.saved_ns()), opportunity.in_step ? "each step's " : "",
        format_duration(static_cast<double>(opportunity.serial_ns)), figure);
  }
  // The high value of a kernel that can gain nothing is already a margin above 1.
  const char* const lead = estimate.speedup >= worthwhile ? ""
                           : estimate.high >= worthwhile * worthwhile
                               ? "Only a measurement can tell. "
                               : "Little to gain. ";
  return fmt::format(
      "{}{} on {} inside a graph: an estimated {}, if its {} are independent. Its GPU time is {} "
      "of "
      "{}{}",
      lead, name, counted(opportunity.streams, "stream"), figure,
      counted(opportunity.tasks, "task"), format_share(opportunity.share()),
      opportunity.in_step ? "a step" : "the trace",
      opportunity.host_bound.value_or(false)
          ? ". The host is too slow for streams alone to help: it needs the graph."
          : fmt::format(", which would run {} as fast.",
                        format_speedup(opportunity.whole_speedup())));
}

std::string command_for(std::vector<std::string> words, const std::vector<std::string>& program) {
  words.emplace_back("--");
  words.append_range(program.empty() ? std::vector<std::string>{"PROGRAM"} : program);
  return shell_words(words);
}

std::string replay_command(const Opportunity& opportunity,
                           const std::vector<std::string>& program) {
  if (opportunity.kind == HotspotKind::launches) {
    return {};
  }
  // Many instances are estimated in groups of as many as there are streams.
  const bool grouped = opportunity.tasks > sampled_groups * opportunity.streams;
  return command_for({"tailwave", "replay", "--range", opportunity.name, "--tasks",
                      std::to_string(grouped ? opportunity.streams
                                             : std::min<std::int64_t>(opportunity.tasks, 128)),
                      "--streams", fmt::format("1,{}", opportunity.streams)},
                     program);
}

}  // namespace tailwave
