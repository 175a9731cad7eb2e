#include "report/run/findings_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/statistics.hpp"
#include "base/units.hpp"

namespace tailwave {
namespace {

constexpr std::size_t most_named = 3;

std::string name_text(const Site& site) {
  return site.source.empty() ? site.name : fmt::format("{} ({})", site.name, site.source);
}

std::string site_text(const Site& site) {
  return site.task > 0 ? fmt::format("task {}'s {}", site.task, name_text(site))
                       : fmt::format("{} between the tasks", name_text(site));
}

std::string buffer_text(const BufferPart& buffer) {
  const std::string size = format_bytes(static_cast<double>(buffer.bytes));
  return buffer.variable.empty() ? fmt::format("{} at {:#x}", size, buffer.address)
                                 : fmt::format("{} of {}", size, buffer.variable);
}

/// The first few, and how many more there are.
template <class T>
std::string some_of(const std::vector<T>& all, auto text) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < std::min(all.size(), most_named); ++i) {
    texts.push_back(text(all[i]));
  }
  return fmt::format(
      "{}{}", fmt::join(texts, ", "),
      all.size() > most_named ? fmt::format(" and {} more", all.size() - most_named) : "");
}

std::string dependence_text(const Dependence& dependence) {
  const std::string later = site_text(dependence.later);
  const std::string buffer = buffer_text(dependence.buffer);
  const std::string earlier =
      site_text(dependence.earlier) +
      (dependence.origin ? fmt::format(", which follows {},", site_text(*dependence.origin)) : "");
  switch (dependence.hazard) {
    case Hazard::read_after_write:
      return fmt::format("{} reads {} that {} wrote", later, buffer, earlier);
    case Hazard::atomics:
      return fmt::format(
          "{} and {} update {} atomically, and the result is not the same in any order", later,
          earlier, buffer);
    case Hazard::write_after_read:
      return fmt::format("{} overwrites {} that {} reads, and that cannot be given a copy", later,
                         buffer, earlier);
    default:
      return fmt::format("{} overwrites {} that {} wrote, so their order shows", later, buffer,
                         earlier);
  }
}

std::string waits_text(const HotspotFindings& findings, bool kept) {
  std::vector<HostWait> waits = findings.waits;
  std::erase_if(waits, [&](const HostWait& wait) { return wait.kept != kept; });
  return some_of(waits, [](const HostWait& wait) {
    return name_text(wait.site) + (wait.count > 1 ? fmt::format(" {} times", wait.count) : "");
  });
}

std::string copies_text(const HotspotFindings& findings, bool input) {
  std::vector<NeededCopy> copies;
  std::set<std::int64_t> named;
  for (const NeededCopy& copy : findings.copies) {
    if (copy.input == input && named.insert(copy.buffer.address).second) {
      copies.push_back(copy);
    }
  }
  return some_of(copies, [](const NeededCopy& copy) {
    return fmt::format("{} in {}", buffer_text(copy.buffer), name_text(copy.site));
  });
}

Ns host_ns(const Hotspot& hotspot) {
  return std::ranges::fold_left(hotspot.tasks | std::views::transform(&CapturedTask::host_ns),
                                Ns{0}, std::plus());
}

void add_unless_empty(std::vector<std::string>& sentences,
                      fmt::format_string<const std::string&> sentence, const std::string& part) {
  if (!part.empty()) {
    sentences.push_back(fmt::format(sentence, part));
  }
}

}  // namespace

std::string dependences_text(const HotspotFindings& findings) {
  const std::size_t others = findings.dependences.size() - 1;
  return findings.dependences.empty()
             ? ""
             : fmt::format("{}, on this input.{}", dependence_text(findings.dependences[0]),
                           others == 0 ? ""
                           : others == 1
                               ? " One more task depends on an earlier one."
                               : fmt::format(" {} more tasks depend on earlier ones.", others));
}

std::string blind_spot_text(const Hotspot& hotspot) {
  if (!hotspot.findings || !hotspot.findings->blind_spot) {
    return "the check that the tasks are independent did not finish.";
  }
  const BlindSpot& spot = *hotspot.findings->blind_spot;
  switch (spot.kind) {
    case Blindness::no_sanitizer:
      return fmt::format(
          "the kernels' reads and writes could not be observed, so the tasks may depend on each "
          "other. That needs NVIDIA's Compute Sanitizer library, libsanitizer-public.so, which "
          "scripts/setup installs, and a GPU that allows it ({}).",
          spot.detail);
    case Blindness::unobserved:
      return fmt::format(
          "not all reads and writes of {} could be observed, so it counts as touching everything.",
          site_text(spot.site));
    case Blindness::other_result:
      return fmt::format(
          "the serial replay leaves other bytes than the program did, near {}, so it may not do "
          "the same work. Kernels that read a clock, or uninitialised memory, can cause that.",
          spot.detail);
    case Blindness::order_matters:
      break;
  }
  return fmt::format(
      "{} gave another result when the operations were reordered and their buffers moved, although "
      "nothing that was observed forbids that.",
      site_text(spot.site));
}

std::vector<std::string> condition_sentences(const Hotspot& hotspot) {
  std::vector<std::string> sentences;
  if (!hotspot.findings) {
    return sentences;
  }
  const HotspotFindings& findings = *hotspot.findings;
  add_unless_empty(sentences,
                   "One task overwrites another's input, so that needs a copy of the input: {}.",
                   copies_text(findings, true));
  add_unless_empty(sentences,
                   "The tasks reuse memory, such as scratch, so each stream needs its own: {}.",
                   copies_text(findings, false));
  add_unless_empty(sentences, "Remove these waits, which the replay leaves out: {}.",
                   waits_text(findings, false));
  sentences.emplace_back(
      hotspot.step ? "The schedule keeps every dependence that this input showed."
      : findings.multiplied
          ? "Copies of one instance are independent on this input; other instances were not tested."
          : "The tasks are independent on this input.");
  return sentences;
}

std::vector<std::string> graph_conditions(const Experiment& experiment) {
  std::vector<std::string> sentences;
  if (!experiment.hotspot || !experiment.hotspot->findings) {
    return sentences;
  }
  const HotspotFindings& findings = *experiment.hotspot->findings;
  if (findings.uncapturable) {
    sentences.push_back(
        fmt::format("As the code stands, no graph can be captured: CuPy refuses that for {}.",
                    name_text(*findings.uncapturable)));
  }
  if (!findings.waits.empty()) {
    sentences.emplace_back(
        "A graph cannot hold a read-back, an allocation or another wait of the host. Capture one "
        "graph for each stretch between those that stay.");
  }
  if (!findings.uses_graphs) {
    sentences.push_back(fmt::format(
        "The graph is assumed to remove the {} that the host takes to queue the work.{}",
        format_duration(static_cast<double>(
            std::max<Ns>(host_ns(*experiment.hotspot) - findings.own_work_ns, 0))),
        findings.own_work_ns > 0
            ? fmt::format(" Its own work of {} between calls stays.",
                          format_duration(static_cast<double>(findings.own_work_ns)))
            : ""));
  }
  return sentences;
}

std::string host_variation_text(const Experiment& experiment) {
  const Row* const program = experiment.serial(Launch::as_written);
  if (program == nullptr || !experiment.hotspot || !experiment.hotspot->findings ||
      static_cast<double>(2 * host_ns(*experiment.hotspot)) < median(program->samples).value) {
    return {};
  }
  const auto [least, most] = std::ranges::minmax(program->samples);
  return fmt::format(
      "The program's own time is mostly the host's, which differs from one run to the next by more "
      "than the interval shows.{}",
      least < most ? fmt::format(" Here its passes took {} to {}.",
                                 format_duration(static_cast<double>(least)),
                                 format_duration(static_cast<double>(most)))
                   : "");
}

std::string kept_waits_text(const Experiment& experiment) {
  if (!experiment.hotspot || !experiment.hotspot->findings) {
    return {};
  }
  const HotspotFindings& findings = *experiment.hotspot->findings;
  const std::string waits = waits_text(findings, true);
  double fastest = 0;
  for (const Row& row : experiment.rows) {
    if (row.ok() && row.schedule.launch == Launch::graph) {
      fastest = std::max(fastest, 1 / median(row.samples).value);
    }
  }
  if (waits.empty()) {
    return {};
  }
  return fmt::format(
      "The host waits for data in {}, and that is kept.{}", waits,
      findings.without_waits_ns > 0 && fastest > 0
          ? fmt::format(
                " If later work does not need the data, a graph without that is {} as fast "
                "as the best one with it.",
                format_speedup(1 / fastest / static_cast<double>(findings.without_waits_ns)))
          : "");
}

std::vector<std::string> finding_facts(const Hotspot& hotspot) {
  std::vector<std::string> facts;
  if (!hotspot.findings) {
    return facts;
  }
  const HotspotFindings& findings = *hotspot.findings;
  for (const Dependence& dependence : findings.dependences) {
    facts.push_back(fmt::format("Dependent: {}.", dependence_text(dependence)));
  }
  if (findings.blind_spot) {
    facts.push_back("Unchecked: " + blind_spot_text(hotspot));
  }
  if (findings.commuting_atomics) {
    facts.emplace_back(
        "The tasks update the same memory atomically. In reversed order, every output was the same "
        "bit for bit.");
  }
  add_unless_empty(
      facts, "Unchecked, because they differ from one serial run to the next: the outputs of {}.",
      some_of(findings.varying, site_text));
  add_unless_empty(facts, "Waits that the replay leaves out: {}.", waits_text(findings, false));
  if (findings.own_work_ns > 0) {
    facts.push_back(fmt::format("The host works for {} between calls, and graph rows include that.",
                                format_duration(static_cast<double>(findings.own_work_ns))));
  }
  return facts;
}

}  // namespace tailwave
