#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/costs/question.hpp"

namespace tailwave {
namespace {

std::string pieces(const ProbeRows& rows, const char* memory) {
  const auto compared = [&](int bytes) {
    const Params params = {param::pieces(10), param::bytes(bytes), param::memory(memory)};
    return speed_text(ratio(rows.at(measure::uploads_in_turn, params),
                            rows.at(measure::uploads_at_once, params)));
  };
  return fmt::format(
      "Ten uploads of 1 MB on a stream each are {} one after another, and ten of 4 kB are {} one "
      "after another.",
      compared(1'000'000), compared(4000));
}

std::string pair(const ProbeRows& rows, const char* other) {
  const Params params = {param::with(other)};
  const Interval gain =
      ratio(rows.at(measure::pair_in_turn, params), rows.at(measure::pair_at_once, params));
  return fmt::format("{}: an upload and a {} on two streams are {} one after the other",
                     yes_or_no(gain), other, speed_text(gain));
}

std::string duplex(const ProbeRows& rows) {
  return fmt::format("{}, with {}.", pair(rows, "download"),
                     counted(std::llround(rows.at(measure::copy_engines).value), "copy engine"));
}

std::string batches(const ProbeRows& rows) {
  const Curve times = rows.curve(measure::images, param::in_flight);
  const auto fastest =
      std::ranges::min_element(times, {}, [](const auto& each) { return each.second.value; });
  const auto enough = std::ranges::find_if(times.begin(), fastest, [&](const auto& each) {
    return each.second.value < fastest->second.value * telling_ratio;
  });
  return fmt::format(
      "Keep {:.0f} in flight: that takes {}, {} the speed of one at a time, and no number up to "
      "{:.0f} gains another 5%.",
      enough->first, time_text(enough->second),
      format_speedup(times.begin()->second.value / enough->second.value), times.rbegin()->first);
}

}  // namespace

Topic copies_topic() {
  const std::vector<Measure> uploads = {measure::uploads_in_turn, measure::uploads_at_once};
  return {
      "copies",
      {{"Do several uploads at once beat one after another, from pinned memory?",
        [](const ProbeRows& rows) { return pieces(rows, "pinned"); },
        Plot{"Uploads from pinned memory",
             uploads,
             param::pieces,
             "pieces",
             {param::memory("pinned")}}},
       {"And from pageable memory?", [](const ProbeRows& rows) { return pieces(rows, "pageable"); },
        Plot{"Uploads from pageable memory",
             uploads,
             param::pieces,
             "pieces",
             {param::memory("pageable")}}},
       {"Do both directions run at once?", duplex,
        Plot{"An upload of 32 MB and one other thing",
             {measure::pair_in_turn, measure::pair_at_once}}},
       {"Does a copy run beside a kernel?",
        [](const ProbeRows& rows) { return pair(rows, "kernel") + '.'; }},
       {"For 1,000 images in batches of 10, how many batches in flight are best?", batches,
        Plot{"Upload, kernel and download of 1,000 images",
             {measure::images},
             param::in_flight,
             "batches in flight"}}},
      "By wall clock, from the first call on one host thread until the GPU is idle. A kernel fills "
      "the GPU for as long as the upload beside it takes, which is the best case for overlap. An "
      "image is 224 × 224 × 3 bytes, in pinned memory, and as much comes back."};
}

}  // namespace tailwave
