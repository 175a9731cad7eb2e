#include "report/run/gain_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/units.hpp"

namespace tailwave {
namespace {

/// `gain` names what is split. It has no full stop.
std::string split_text(const GainSplit& split, std::string_view gain) {
  std::array parts = {std::pair(split.underfill, "filling an underfilled GPU"),
                      std::pair(split.tail, "tail effect"),
                      std::pair(split.gap, "shorter gaps between kernels"),
                      std::pair(split.copy, "overlapped copies"),
                      std::pair(split.sharing, "kernels sharing the SMs")};
  std::ranges::sort(parts, std::greater(), [](const auto& part) { return part.first; });
  const auto& [largest, largest_name] = parts.front();
  // Shares of a sum mislead when one of its terms is much below zero.
  if (parts.back().first < -0.05 * split.total()) {
    return fmt::format("{} is mostly {} ({})", gain, largest_name, format_duration(largest));
  }
  const auto share = [&](double ns) { return format_share(std::min(ns / split.total(), 1.0)); };
  const auto& [second, second_name] = parts[1];
  return second < 0.15 * split.total()
             ? fmt::format("{} of {} is {}", share(largest), gain, largest_name)
             : fmt::format("{} of {} is {}, and {} {}", share(largest), gain, largest_name,
                           share(second), second_name);
}

}  // namespace

/// A split is of one row's saving, so it stands only beside that row's speed-up.
std::string reason_text(const Evaluation& evaluation, const Row& row) {
  const auto split_of = [&](const Row* each) {
    const std::optional<GainSplit> split =
        each != nullptr ? evaluation.of(*each).split : std::nullopt;
    return split && split->total() > 0 ? split : std::nullopt;
  };
  if (const auto own = split_of(&row)) {
    const bool in_graph = row.schedule.launch == Launch::graph;
    std::string text = split_text(*own, in_graph ? "what streams add" : "the gain") + '.';
    text[0] = static_cast<char>(std::toupper(text[0]));
    return text;
  }
  const Row* const gated = evaluation.showcase(Launch::gated);
  const auto queued = row.schedule.streams > 1 ? split_of(gated) : std::nullopt;
  return queued ? fmt::format("With everything queued, streams give {}: {}.",
                              format_speedup(evaluation.of(*gated).speedup->value),
                              split_text(*queued, "that gain"))
                : "";
}

}  // namespace tailwave
