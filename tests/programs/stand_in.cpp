// Stands in for a CUDA program where there is no GPU: it records as many made-up kernels as its
// argument says, through the library's own log.
#include <string>

#include "base/environment_variables.hpp"
#include "inject/trace/trace_log.hpp"

int main(int /*argc*/, char** argv) try {
  using namespace tailwave;
  TraceLog log(from_environment<TraceSettings>(), {});
  log.open_file();
  for (Ns i = 1; i <= std::stoi(argv[1]); ++i) {
    log.add(OpRecord{.start = 100 * i, .end = (100 * i) + 50, .name = "made_up"});
  }
  log.end();
  return 0;
} catch (...) {
  return 1;
}
