#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/program.hpp"

namespace tailwave::testing {
namespace {

TEST(RegressionGate, UsesTheUsersMachineOnlyFromAPrivateRepository) {
  const auto lines = split(read_file(TAILWAVE_SOURCE_DIR "/examples/regression-gate.yml"), '\n');
  int jobs = 0;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (lines[i].contains("self-hosted")) {
      ++jobs;
      EXPECT_THAT(lines[i - 1], ::testing::HasSubstr("if: github.event.repository.private && "));
    }
  }
  EXPECT_EQ(jobs, 2);
}

}  // namespace
}  // namespace tailwave::testing
