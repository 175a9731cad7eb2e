#include "base/job_rank.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include "base/checksum.hpp"
#include "base/environment_variables.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

std::optional<int> number_in(const char* name) {
  const std::string text = first_variable({name}).value_or("");
  int number = 0;
  const bool valid =
      std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return valid && number >= 0 ? std::optional(number) : std::nullopt;
}

struct Launcher {
  const char* rank;
  const char* size;
  const char* local_rank;
  /// Only what all of a job's ranks share. mpirun starts one node's ranks itself and the others
  /// through srun or ssh, so their Slurm variables differ.
  std::vector<const char*> job;
};

std::string job_name(const Launcher& launcher) {
  std::string values;
  for (const char* name : launcher.job) {
    values += first_variable({name}).value_or("") + ';';
  }
  return fmt::format("{:08x}", checksum(values));
}

}  // namespace

std::optional<LauncherRank> launcher_rank() {
  // A batch script has SLURM_PROCID too, but only srun's tasks have the step's size.
  const auto launchers = std::to_array<Launcher>(
      {{"RANK", "WORLD_SIZE", "LOCAL_RANK", {"TORCHELASTIC_RUN_ID", "MASTER_PORT", "SLURM_JOB_ID"}},
       {"OMPI_COMM_WORLD_RANK",
        "OMPI_COMM_WORLD_SIZE",
        "OMPI_COMM_WORLD_LOCAL_RANK",
        {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"}},
       {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", {"PMI_KVSNAME", "PMI_JOBID", "SLURM_JOB_ID"}},
       {"SLURM_PROCID",
        "SLURM_STEP_NUM_TASKS",
        "SLURM_LOCALID",
        {"SLURM_JOB_ID", "SLURM_STEP_ID"}}});
  for (const Launcher& launcher : launchers) {
    if (number_in(launcher.rank) && number_in(launcher.size)) {
      // srun sets PMI_RANK for some MPIs, and the local rank only under its own name.
      return LauncherRank{
          *number_in(launcher.rank), *number_in(launcher.size), job_name(launcher),
          number_in(launcher.local_rank).value_or(number_in("SLURM_LOCALID").value_or(0))};
    }
  }
  return std::nullopt;
}

std::optional<LauncherRank> sweep_rank() {
  const std::optional<int> task = number_in("SLURM_ARRAY_TASK_ID");
  if (!task) {
    return launcher_rank();
  }
  const int first = number_in("SLURM_ARRAY_TASK_MIN").value_or(0);
  const int last = number_in("SLURM_ARRAY_TASK_MAX").value_or(-1);
  const int step = std::max(1, number_in("SLURM_ARRAY_TASK_STEP").value_or(1));
  const int tasks = number_in("SLURM_ARRAY_TASK_COUNT").value_or(0);
  if (*task < first || *task > last || last - first != (tasks - 1) * step) {
    throw InputError(
        "the indices of this job array are not one range, so they do not give the shard. Pass "
        "--shard I/N");
  }
  LauncherRank place = launcher_rank().value_or(LauncherRank());
  place.rank += (*task - first) / step * place.ranks;
  place.ranks *= tasks;
  place.job.clear();  // Each task has its own.
  return place;
}

}  // namespace tailwave
