#pragma once

#include <string>
#include <vector>

#include "support/program.hpp"

namespace tailwave::testing {

inline bool has_open_mpi() {
  return run_program({"sh", "-c", "mpirun --version | grep 'Open MPI'"}).status == 0;
}

inline std::vector<std::string> under_mpirun(int ranks, std::vector<std::string> words) {
  words.insert(words.begin(),
               {"mpirun", "--allow-run-as-root", "--oversubscribe", "-n", std::to_string(ranks)});
  return words;
}

}  // namespace tailwave::testing
