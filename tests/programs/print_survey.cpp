// print-survey CAPTURE: the footprints of a saved capture, as JSON. Needs a GPU.
#include <cstdio>
#include <limits>

#include "replay/replay_capture.hpp"
#include "replay/saved_capture.hpp"

int main(int argc, char** argv) try {
  using namespace tailwave;
  const std::string path = argc > 1 ? argv[1] : "";
  const std::string survey = survey_capture(
      open_saved_capture(path).capture, {.path = path, .deadline = std::numeric_limits<Ns>::max()});
  std::fputs(survey.c_str(), stdout);
  return survey.empty() ? 1 : 0;
} catch (const std::exception& error) {
  // NOLINTNEXTLINE(modernize-use-std-print): that could throw.
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
