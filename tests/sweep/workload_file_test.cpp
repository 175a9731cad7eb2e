#include <gmock/gmock.h>

#include "support/program.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

/// Asks for a parameter that does not exist: the choices in the answer show what was loaded.
class WorkloadFiles : public ::testing::Test {
 protected:
  std::string answer(const std::string& file, const Words& more = {}) const {
    Words words = {"env",
                   "XDG_CACHE_HOME=" + scratch / "cache",
                   "CUDACXX=" + nvcc,
                   program,
                   "run",
                   file,
                   "-p",
                   "unknown=1"};
    words.insert(words.end(), more.begin(), more.end());
    const Outcome outcome = run_program(words);
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  }

  Scratch scratch;
  std::string nvcc = TAILWAVE_NVCC;
  std::string program = built_program("tailwave");
};

TEST_F(WorkloadFiles, AreCompiledOnceUntilAHeaderOrFlagChanges) {
  const std::string source = scratch / "my work/é.cu";
  write_file(source, R"(
    #include <tailwave/workload.hpp>
    #include "name.h"
    #warning compiling
    TAILWAVE_WORKLOAD(.parameters = {{.name = NAME}}, .create = [](const tailwave::Setup&) { return std::unique_ptr<tailwave::Workload>(); }))");
  write_file(scratch / "my work/name.h", "#define NAME \"first\"\n");
  EXPECT_THAT(answer(source),
              ::testing::AllOf(HasSubstr("compiling"), HasSubstr("choices are: first")));
  EXPECT_EQ(answer(source), "tailwave: unknown parameter 'unknown'. The choices are: first\n");
  write_file(scratch / "my work/name.h", "#define NAME \"second\"\n");
  EXPECT_THAT(answer(source), HasSubstr("choices are: second"));
  EXPECT_THAT(answer(source, {"--nvcc-flag=--no-such-flag"}), HasSubstr("no-such-flag"));
}

TEST_F(WorkloadFiles, AreBuiltForTheGpuAtHandUnlessAFlagChoosesOne) {
  nvcc = scratch / "nvcc";
  write_file(nvcc, "#!/bin/sh\necho \"$@\" >&2; exit 1");
  std::filesystem::permissions(nvcc, std::filesystem::perms::owner_all);
  write_file(scratch / "w.cu", "");
  const auto native = [&](const std::string& flag) {
    return answer(scratch / "w.cu", {"--nvcc-flag=" + flag}).contains(" -arch=native");
  };
  for (const char* flag : {"-I/home/me/research", "-Xcompiler=-march=x86-64", "-larchive"}) {
    EXPECT_TRUE(native(flag)) << flag;
  }
  for (const char* flag : {"-arch=sm_80", "-arch", "--gpu-architecture=sm_80", "-gencode",
                           "--generate-code=arch=compute_80,code=sm_80"}) {
    EXPECT_FALSE(native(flag)) << flag;
  }
}

TEST_F(WorkloadFiles, ShowTheCompilersErrors) {
  write_file(scratch / "bad.cu", "int f() { return undeclared; }");
  EXPECT_THAT(answer(scratch / "bad.cu"), HasSubstr("bad.cu(1): error"));
  EXPECT_THAT(answer(scratch / "absent.cu"), HasSubstr("no workload file"));
}

TEST_F(WorkloadFiles, MustMatchTheInterface) {
  write_file(scratch / "old.cu", R"(
    extern "C" __attribute__((visibility("default"))) int tailwave_interface() { return 99000; }
    extern "C" __attribute__((visibility("default"))) void tailwave_describe() {})");
  EXPECT_THAT(answer(scratch / "old.cu"), HasSubstr("built for workload interface 99"));
  EXPECT_THAT(answer(built_program("../lib/tailwave/libtailwave-trace.so")),
              HasSubstr("TAILWAVE_WORKLOAD"));
}

TEST_F(WorkloadFiles, AreBuiltByAUsersCMakeProject) {
  const Outcome configured = run_program(
      {TAILWAVE_CMAKE, "-G", "Ninja", "-S", std::string(TAILWAVE_SOURCE_DIR) + "/examples/workload",
       "-B", scratch / "build", "-DCMAKE_PREFIX_PATH=" + built_program(".."),
       std::string("-DCMAKE_CUDA_COMPILER=") + TAILWAVE_NVCC});
  ASSERT_EQ(configured.status, 0) << configured.err;
  const Outcome built = run_program({TAILWAVE_CMAKE, "--build", scratch / "build"});
  ASSERT_EQ(built.status, 0) << built.out;
  EXPECT_THAT(answer(scratch / "build/my_hotspot.so"), HasSubstr("choices are: n"));
}

TEST_F(WorkloadFiles, AndTracingWorkInAnInstallationThatWasMoved) {
  const Outcome installed = run_program(
      {TAILWAVE_CMAKE, "--install", built_program(".."), "--prefix", scratch / "prefix"});
  ASSERT_EQ(installed.status, 0) << installed.err;
  const std::string moved = scratch / "mes outils é";
  std::filesystem::rename(scratch / "prefix", moved);
  program = moved + "/bin/tailwave";
  EXPECT_THAT(answer(moved + "/share/tailwave/examples/workload/my_hotspot.cu"),
              HasSubstr("choices are: n"));
  EXPECT_EQ(run_program({program, "trace", "-o", scratch / "out", "--", "printenv",
                         "CUDA_INJECTION64_PATH"})
                .out,
            moved + "/lib/tailwave/libtailwave-trace.so\n");
  EXPECT_EQ(run_program({program, "--version"}).out, "tailwave " TAILWAVE_VERSION "\n");
  EXPECT_THAT(read_file(moved + "/share/tailwave/licenses/NOTICES.md"), HasSubstr("libcupti"));
}

}  // namespace
}  // namespace tailwave::testing
