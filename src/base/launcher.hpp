#pragma once

#include <optional>
#include <string>

namespace tailwave {

/// This process's place in a job that mpirun, srun or torchrun started.
struct LauncherRank {
  int rank = 0;
  int ranks = 1;
  std::string job;  ///< The same in every rank, and fit for a file name.
};

/// Nothing without a launcher. torchrun counts before the mpirun or srun that started it.
std::optional<LauncherRank> launcher_rank();

}  // namespace tailwave
