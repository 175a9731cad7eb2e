#include "replay/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "capture/frames.hpp"
#include "trace/kernel_name.hpp"

namespace tailwave {
namespace {

constexpr std::size_t most_listed = 200;

BufferPart buffer_at(const Capture& capture, Address address, std::int64_t bytes) {
  BufferPart buffer{.address = static_cast<std::int64_t>(address), .bytes = bytes};
  for (const Module& module : capture.modules) {
    for (const Variable& variable : module.variables) {
      buffer.variable = variable.extent.holds(address) ? demangled(variable.name) : buffer.variable;
    }
  }
  return buffer;
}

std::vector<Dependence> dependences_of(const Capture& capture, const Survey& survey,
                                       const DependenceGraph& graph, bool renaming_failed) {
  std::vector<Dependence> found;
  for (const auto& [origin, edge] : task_edges(survey, graph)) {
    // That a buffer could not be moved here does not say that the program could not have two.
    if (!renaming_failed || edge.hazard <= Hazard::atomics) {
      found.push_back(
          {edge.hazard, site_of(capture, edge.from), site_of(capture, edge.to),
           buffer_at(capture, edge.address, edge.bytes),
           origin != edge.from ? std::optional(site_of(capture, origin)) : std::nullopt});
    }
  }
  std::ranges::stable_sort(found, {}, &Dependence::hazard);
  return found;
}

std::vector<HostWait> waits_of(const Capture& capture, const DependenceGraph& graph) {
  const std::vector<Operation>& operations = capture.operations;
  const auto last_work =
      std::ranges::find_if(operations.rbegin(), operations.rend(),
                           [](const auto& each) { return each.action != Action::wait; });
  std::vector<HostWait> waits;
  // A wait after all the work changes nothing.
  for (int i = 0; i < operations.rend() - last_work; ++i) {
    const bool kept = graph.barriers[i];
    if (!kept && operations[i].waiting != Waiting::wait) {
      continue;
    }
    const Site site = site_of(capture, i);
    const auto same = std::ranges::find_if(waits, [&](const HostWait& wait) {
      return wait.kept == kept && wait.site.name == site.name && wait.site.source == site.source;
    });
    ++(same != waits.end() ? *same : waits.emplace_back(HostWait{site, 0, kept})).count;
  }
  return waits;
}

std::optional<BlindSpot> blind_spot_of(const Capture& capture, const Survey& survey,
                                       const CheckOutcome& outcome, const std::string& no_survey) {
  if (!no_survey.empty()) {
    return BlindSpot{.kind = Blindness::no_sanitizer, .detail = no_survey};
  }
  const auto unobserved = std::ranges::find_if(survey.nodes, &Node::unobserved);
  const auto index = static_cast<int>(unobserved - survey.nodes.begin());
  if (unobserved != survey.nodes.end()) {
    return BlindSpot{outcome.failed == index ? Blindness::order_matters : Blindness::unobserved,
                     site_of(capture, index)};
  }
  if (outcome.other_result) {
    return BlindSpot{.kind = Blindness::other_result,
                     .detail = fmt::format("{:#x}", *outcome.other_result)};
  }
  return std::nullopt;
}

std::vector<CapturedTask> tasks_of(const Capture& capture, const DependenceGraph& graph) {
  std::vector<CapturedTask> tasks(capture.task_names.size());
  for (const Operation& operation : capture.operations) {
    CapturedTask& task = tasks[operation.task];
    task.name = capture.task_names[operation.task];
    if (operation.action != Action::wait) {
      ++(operation.between ? task.before_range : operation.kernel ? task.kernels : task.copies);
    }
  }
  for (auto [task, bytes] : std::views::zip(tasks, copied_bytes(graph, tasks.size()))) {
    task.cloned_bytes = bytes;
  }
  return tasks;
}

}  // namespace

Site site_of(const Capture& capture, int operation) {
  const Operation& each = capture.operations[operation];
  return {each.between ? 0 : each.task + 1, each.name, source_line(capture.stacks[each.stack])};
}

Hotspot describe_hotspot(const Capture& capture, const Survey& survey, const DependenceGraph& graph,
                         const CheckOutcome& outcome, const std::string& no_survey) {
  HotspotFindings findings{
      .dependences = dependences_of(capture, survey, graph, outcome.failed.has_value()),
      .waits = waits_of(capture, graph),
      .blind_spot = blind_spot_of(capture, survey, outcome, no_survey),
      .commuting_atomics = outcome.commuting_atomics,
      .multiplied = capture.copies > 1,
      .python = capture.python};
  if (outcome.failed && !findings.blind_spot && !task_edges(survey, graph).empty()) {
    findings.blind_spot = {Blindness::order_matters, site_of(capture, *outcome.failed)};
  }
  for (const Move& move : graph.renaming.moves) {
    findings.copies.push_back(
        {site_of(capture, graph.uses[move.use].node),
         buffer_at(capture, move.extent.begin, static_cast<std::int64_t>(move.extent.size())),
         move.input});
  }
  std::ranges::stable_sort(findings.copies, std::greater(),
                           [](const NeededCopy& copy) { return copy.buffer.bytes; });
  std::set<int> streams;
  for (int i = 0; i < std::ssize(capture.operations); ++i) {
    const Operation& operation = capture.operations[i];
    if (outcome.varying[i] && findings.varying.size() < most_listed) {
      findings.varying.push_back(site_of(capture, i));
    }
    if (!findings.uncapturable && refuses_graphs(capture.stacks[operation.stack])) {
      findings.uncapturable = site_of(capture, i);
    }
    findings.uses_graphs |= operation.in_graph;
    if (operation.action != Action::wait) {
      streams.insert(operation.stream);
    }
  }
  findings.uses_streams = streams.size() > 1;
  return {.tasks = tasks_of(capture, graph),
          .independence = !findings.dependences.empty() ? Independence::dependent
                          : findings.blind_spot         ? Independence::unchecked
                                                        : Independence::independent,
          .findings = std::move(findings)};
}

}  // namespace tailwave
