#include <gmock/gmock.h>

#include "support/program.hpp"

namespace tailwave::testing {
namespace {

TEST(Toolkit, OfCuda124IsRefusedWithTheVersionThatIsNeeded) {
  const Scratch scratch;
  write_file(scratch / "cuda/bin/nvcc",
             "#!/bin/sh\necho 'Cuda compilation tools, release 12.4, V12.4.131'\n");
  std::filesystem::permissions(scratch / "cuda/bin/nvcc", std::filesystem::perms::owner_all);
  const Outcome outcome =
      run_program({TAILWAVE_CMAKE, "-G", "Ninja", "-S", TAILWAVE_SOURCE_DIR, "-B",
                   scratch / "build", "-DCUDAToolkit_ROOT=" + scratch / "cuda"});
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, ::testing::ContainsRegex("unsuitable.*12.4.131.*least.*12.5"));
}

}  // namespace
}  // namespace tailwave::testing
