#pragma once

#include <optional>
#include <string>

namespace tailwave {

/// This process's place in a job that mpirun, srun or torchrun started.
struct LauncherRank {
  int rank = 0;
  int ranks = 1;
  std::string job;     ///< The same in every rank, and fit for a file name.
  int local_rank = 0;  ///< Among the ranks on this machine.
};

/// Nothing without a launcher. torchrun counts before the mpirun or srun that started it.
std::optional<LauncherRank> launcher_rank();

/// The same, where every task of a Slurm job array counts as further ranks. Throws InputError if
/// the array's indices leave this task's place unknown.
std::optional<LauncherRank> sweep_rank();

}  // namespace tailwave
