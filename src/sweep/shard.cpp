#include "sweep/shard.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <charconv>

#include "base/checksum.hpp"
#include "base/job_rank.hpp"
#include "formats/run/run_json.hpp"
#include "tailwave/cuda.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

constexpr const char* shard_prefix = "shard-";
constexpr const char* identity_prefix = "config-";

/// Stored runs hold a checksum of this text. A new setting may add to it only where it is in use.
std::string configuration(const Experiment& experiment) {
  const Plan& plan = experiment.plan;
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {} {}", experiment.workload, experiment.arguments.joined(),
                  experiment.connections, plan.tasks, name_of(plan.cache), plan.iterations,
                  plan.sampling.precision, plan.sampling.max_seconds, plan.trace);
  for (const Schedule& each : plan.schedules) {
    text += fmt::format(",{} {} {} {} {}", name_of(each.launch), each.streams, name_of(each.order),
                        name_of(each.remedy), name_of(each.priority));
  }
  return text + '\n';
}

int whole_number(const std::string& text) {
  int number = 0;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end ? number : 0;
}

Shard launched_shard() {
  const std::optional<LauncherRank> place = sweep_rank();
  if (!place || place->rank >= place->ranks || place->ranks > most_shards) {
    throw InputError(
        "--shard auto found no rank. Start it with mpirun, srun or as a Slurm job array, or pass "
        "--shard I/N");
  }
  return {place->rank + 1, place->ranks, place->local_rank, place->job};
}

}  // namespace

Shard parse_shard(const std::string& text) {
  if (text.empty()) {
    return {};
  }
  if (text == "auto") {
    return launched_shard();
  }
  const std::size_t slash = text.find('/');
  Shard shard{whole_number(text.substr(0, slash)), whole_number(text.substr(slash + 1))};
  if (slash == std::string::npos || shard.number < 1 || shard.number > shard.count ||
      shard.count > most_shards) {
    throw InputError(
        fmt::format("--shard takes auto, or I/N with I from 1 to N, such as 2/8, not '{}'", text));
  }
  return shard;
}

std::vector<Job> jobs_of(const Shard& shard, std::span<const Job> jobs) {
  std::vector<Job> own;
  for (std::size_t job = shard.number - 1; job < jobs.size(); job += shard.count) {
    own.push_back(jobs[job]);
  }
  return own;
}

std::string sweep_identity(std::span<const Job> jobs) {
  std::string all;
  for (const Job& job : jobs) {
    all += configuration(job.experiment);
  }
  return fmt::format("{}{:08x}", identity_prefix, checksum(all));
}

bool belongs_to_sweep(const Run& run, const std::string& identity, std::span<const Job> own) {
  const std::string was = run.part.value_or(Part()).sweep;
  if (was.empty() || was.starts_with(identity_prefix)) {
    return was == identity;
  }
  // The checksum that 0.2.0 stored depends on its file layout, so the experiments have to tell.
  return std::ranges::equal(
      run.experiments, own.first(std::min(own.size(), run.experiments.size())),
      [](Experiment stored, const Job& job) {
        stored.connections = job.experiment.connections > 0 ? stored.connections : 0;
        return configuration(stored) == configuration(job.experiment);
      });
}

OutputOptions shard_output(const Shard& shard, OutputOptions options, bool resume) {
  if (!shard.local_rank) {
    return options;
  }
  if (options.folder.empty() && shard.job.empty()) {
    throw InputError("--shard auto in a job array needs -o, the folder that its tasks share");
  }
  const fs::path shared = options.folder.empty() ? "tailwave-" + shard.job : options.folder;
  const std::string suffix = fmt::format("-of-{}", shard.count);
  OutputFolder all(
      {.folder = shared, .force = options.force || resume, .shared_prefix = shard_prefix});
  const bool tidies = options.force && shard.number == 1;
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(shared), {})) {
    const std::string name = entry.filename();
    if (!name.starts_with(shard_prefix) || name.ends_with(suffix)) {
      continue;
    }
    if (!options.force) {
      throw InputError(fmt::format(
          "{} is from a sweep with another number of shards. Start as many ranks as it had, choose "
          "another folder with -o, or pass --force",
          entry.string()));
    }
    if (tidies) {
      OutputFolder({.folder = entry, .force = true}).write({});
      rmdir(entry.c_str());
    }
  }
  if (tidies) {
    all.write({});
  }
  options.folder = shared / fmt::format("{}{}{}", shard_prefix, shard.number, suffix);
  return options;
}

int device_of_rank(int local_rank) {
  int devices = 0;
  // Without a GPU, selecting the first says why.
  return cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0 ? local_rank % devices : 0;
}

void wait_for_turn(const std::string& gpu_uuid) {
  // Not TMPDIR: schedulers give every job its own.
  const std::string path = fmt::format("/tmp/tailwave-{}-{}.lock", getuid(), gpu_uuid);
  // Without the lock, the runner's check for a busy GPU still holds.
  flock(open(path.c_str(), O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600), LOCK_EX);
}

}  // namespace tailwave
