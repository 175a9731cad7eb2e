#include "costs/measure_costs.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/cuda_settings.hpp"
#include "base/progress_line.hpp"
#include "process/child.hpp"
#include "runner/environment.hpp"

namespace tailwave {
namespace {

void measure_part(const ProbePart& part, const Sampling& sampling, int device, Run& run) {
  Child child([&](const Child::Send& send) {
    use_connections(part.connections);
    select_device(device);
    Run message;
    message.environment = describe_environment();
    send(message);
    message.costs = run_probe(part, sampling);
    send(message);
  });
  const std::optional<Environment> here = child.environment();
  if (!here) {
    return;
  }
  run.environment = *here;
  run.environment.settings = cuda_settings();
  if (std::optional<Run> measured = child.next()) {
    std::ranges::move(measured->costs, std::back_inserter(run.costs));
    // Its context must be gone before the next probe starts.
    child.ending();
  } else if (Interruption::signal() == 0) {
    Bench bench = bench_for(part, sampling);
    bench.stop(fmt::format("{}the process ended with {}", probe_failed, child.ending()));
    run.costs.push_back(bench.rows().front());
  }
}

}  // namespace

std::vector<std::string> probe_names() {
  std::vector<std::string> names;
  for (const ProbePart& part : probe_parts()) {
    if (names.empty() || names.back() != part.probe) {
      names.emplace_back(part.probe);
    }
  }
  return names;
}

std::vector<ProbePart> choose_probes(std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (std::ranges::count(probe_parts(), name, &ProbePart::probe) == 0) {
      throw InputError(fmt::format("unknown probe '{}'. The choices are: {}", name,
                                   fmt::join(probe_names(), ", ")));
    }
  }
  std::vector<ProbePart> parts;
  std::ranges::copy_if(probe_parts(), std::back_inserter(parts), [&](const ProbePart& part) {
    return names.empty() || std::ranges::count(names, part.probe) > 0;
  });
  return parts;
}

void measure_costs(std::span<const ProbePart> parts, const Sampling& sampling, int device,
                   Run& run) {
  try {
    for (std::size_t i = 0; i < parts.size() && run.stopped.empty(); ++i) {
      show_progress(fmt::format("Probing {}/{}: {}", i + 1, parts.size(), parts[i].probe));
      measure_part(parts[i], sampling, device, run);
      if (Interruption::signal() != 0) {
        run.stopped = fmt::format("it was interrupted in the probe {}", parts[i].probe);
      }
    }
  } catch (const std::exception& error) {
    show_progress("");
    if (run.costs.empty()) {
      throw;
    }
    run.stopped = error.what();
  }
  show_progress("");
}

}  // namespace tailwave
