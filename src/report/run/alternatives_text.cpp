#include "report/run/alternatives_text.hpp"

#include <fmt/format.h>

#include <cctype>

#include "analysis/verdict/alternatives.hpp"
#include "base/units.hpp"
#include "report/run/verdict_text.hpp"

namespace tailwave {
namespace {

std::string_view outcome(const Interval& gain, double threshold) {
  if (gain.low >= threshold) {
    return "beats";
  }
  if (gain.high <= 1 / threshold) {
    return "loses to";
  }
  return gain.high < threshold && gain.low > 1 / threshold ? "matches"
                                                           : "is too close to call against";
}

}  // namespace

std::vector<std::string> alternative_sentences(const Evaluation& evaluation, double min_gain) {
  std::vector<std::string> sentences;
  for (const auto& [challenger, streams, gain] : alternatives(evaluation)) {
    const Schedule& schedule = challenger->schedule;
    const bool remedy = schedule.remedy != Remedy::none;
    const std::optional<Interval>& over_serial = evaluation.of(*challenger).speedup;
    std::string& sentence = sentences.emplace_back(fmt::format(
        "{} {} {}{} ({}): {} over them{}.",
        remedy ? streams_text(schedule) : fmt::format("{} priority", name_of(schedule.priority)),
        outcome(gain, 1 + min_gain), streams_text(streams->schedule),
        remedy ? "" : " of equal priority", name_of(schedule.launch), interval_text(gain),
        over_serial ? fmt::format(", {} over serial", format_speedup(over_serial->value)) : ""));
    sentence[0] = static_cast<char>(std::toupper(sentence[0]));
  }
  return sentences;
}

}  // namespace tailwave
