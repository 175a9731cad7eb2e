#include "survey/take_survey.hpp"

#include <algorithm>

#include "capture/cubin.hpp"
#include "survey/tensor_probe.hpp"

namespace tailwave {
namespace {

constexpr std::size_t most_exact_runs = 1024;

std::vector<HiddenAccesses> find_hidden_accesses(const CaptureFile& file) {
  std::vector<Cubin> cubins;
  cubins.reserve(file.capture.modules.size());
  for (const Module& module : file.capture.modules) {
    cubins.emplace_back(file.bytes(module.image));
  }
  std::vector<HiddenAccesses> found;
  for (const Operation& operation : file.capture.operations) {
    const std::optional<KernelLaunch>& kernel = operation.kernel;
    found.push_back(kernel ? cubins[kernel->module].hidden_accesses(kernel->symbol)
                           : HiddenAccesses());
  }
  return found;
}

/// No patch sees constants or textures, so a kernel reads all that it could.
Bytes unseen_reads(const Capture& capture, const Operation& operation, bool uses_textures) {
  std::vector<Extent> extents;
  for (const Variable& variable : capture.modules[operation.kernel->module].variables) {
    if (variable.constant) {
      extents.push_back(variable.extent);
    }
  }
  if (uses_textures) {
    std::ranges::transform(capture.textures, std::back_inserter(extents), &Texture::memory);
  }
  return bytes_of(extents);
}

/// The driver gives a cooperative launch memory of its own to synchronize in. Other memory that is
/// not the program's, such as the heap, cannot be compared, so updates to it keep their order.
Footprint without_strays(const Footprint& footprint, const KernelLaunch& kernel,
                         const Bytes& present) {
  if (std::ranges::any_of(kernel.attributes, [](const Setting& each) {
        return each.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE &&
               static_cast<int>(each.value.at(0)) != 0;
      })) {
    return footprint.each([&](const Bytes& bytes) { return bytes & present; });
  }
  const Bytes strays = footprint.updates - present;
  return {footprint.reads | strays, footprint.writes | strays, footprint.updates - strays};
}

void observe(Stage& stage, Sanitizer& sanitizer, const std::vector<bool>& patched, AccessLog& log,
             Survey& survey, Progress& progress) {
  Launcher launcher(stage.capture, stage.code, stage.host);
  for (std::size_t i = 0; i < survey.nodes.size(); ++i) {
    const std::optional<KernelLaunch>& kernel = stage.capture.operations[i].kernel;
    const int launches = sanitizer.launches();
    progress.run(Progress::Phase::observing, i, [&] {
      sanitizer.report_to(log.table());
      launcher.enqueue(i, nullptr);
      sanitizer.report_to(nullptr);
    });
    if (kernel) {
      const std::optional<Footprint> seen = log.take();
      Node& node = survey.nodes[i];
      node.unobserved = !seen || !patched[kernel->module] || sanitizer.launches() == launches;
      node.footprint = without_strays(seen.value_or(Footprint()).each([&](const Bytes& bytes) {
        return stage.code.in_program(bytes);
      }),
                                      *kernel, stage.present);
    }
  }
}

Bytes all_changes(const Survey& survey) {
  std::vector<Bytes> changes;
  changes.reserve(survey.nodes.size());
  for (const Node& node : survey.nodes) {
    changes.push_back(node.footprint.changes());
  }
  return united(std::move(changes));
}

void probe(Stage& stage, const std::vector<HiddenAccesses>& hidden, AccessLog& log, Survey& survey,
           Progress& progress) {
  stage.code = ProgramCode(stage.file);  // Without the patches, which would only slow it.
  Launcher launcher(stage.capture, stage.code, stage.host);
  const auto each_node = [&](bool HiddenAccesses::* kind, auto&& probe_node, auto&& after) {
    stage.rewind();
    for (std::size_t i = 0; i < survey.nodes.size(); ++i) {
      Node& node = survey.nodes[i];
      const std::function<void()> run = [&] { launcher.enqueue(i, nullptr); };
      progress.run(Progress::Phase::probing, i,
                   [&] { hidden[i].*kind && !node.unobserved ? probe_node(node, run) : run(); });
      after(node);
    }
  };
  each_node(
      &HiddenAccesses::tensor_stores,
      [&](Node& node, const auto& run) { probe_writes(node, survey, log, run); },
      [](const Node&) {});
  ReadProbe reads(survey, all_changes(survey) & bytes_of(survey.allocations));
  each_node(
      &HiddenAccesses::tensor_loads, [&](Node& node, const auto& run) { reads.probe(node, run); },
      [&](const Node& node) { reads.pass(node); });
}

/// A gather from a table has a run for each row. Where nothing writes the table, its hull will do.
void simplify_reads(Survey& survey) {
  const Bytes written = all_changes(survey);
  const Bytes unwritten = bytes_of(survey.allocations) - written;
  for (Node& node : survey.nodes) {
    Bytes& reads = node.footprint.reads;
    if (reads.size() > most_exact_runs) {
      std::vector<Bytes> parts = {reads};
      for (const Lines& lines : (unwritten & bytes_of(hull(reads)))) {
        parts.push_back(bytes_of(hull(reads & Bytes{lines})) & Bytes{lines});
      }
      reads = united(std::move(parts));
    }
  }
}

}  // namespace

Survey take_survey(Stage& stage, Sanitizer& sanitizer, const std::vector<int>& unpatched,
                   const std::vector<int>& unprobed, Progress& progress) {
  const Capture& capture = stage.capture;
  std::vector<bool> patched(capture.modules.size(), true);
  for (const int operation : unpatched) {
    patched[capture.operations[operation].kernel->module] = false;
  }
  for (const Operation& operation : capture.operations) {
    if (operation.kernel) {
      stage.code.function(*operation.kernel);  // Only a function that is loaded gets patched.
    }
  }
  for (std::size_t module = 0; module < patched.size(); ++module) {
    patched[module] = patched[module] && sanitizer.patch(stage.code.modules()[module]);
  }

  Survey survey = outline(capture);
  AccessLog log(count(stage.present));
  observe(stage, sanitizer, patched, log, survey, progress);

  const std::vector<HiddenAccesses> hidden = find_hidden_accesses(stage.file);
  for (std::size_t i = 0; i < hidden.size(); ++i) {
    if (const Operation& operation = capture.operations[i]; operation.kernel) {
      Bytes& reads = survey.nodes[i].footprint.reads;
      reads = reads | unseen_reads(capture, operation, hidden[i].textures);
    }
  }
  for (const int operation : unprobed) {
    survey.nodes[operation].unobserved = true;
  }
  if (std::ranges::any_of(hidden, [](const HiddenAccesses& each) {
        return each.tensor_loads || each.tensor_stores;
      })) {
    probe(stage, hidden, log, survey, progress);
  }
  simplify_reads(survey);
  return survey;
}

}  // namespace tailwave
