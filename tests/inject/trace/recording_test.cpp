#include "formats/recording/recording.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <sys/resource.h>

#include <csignal>

#include "inject/trace/recording_file.hpp"
#include "support/h100.hpp"
#include "support/program.hpp"
#include "trace/record_assembler.hpp"

namespace tailwave::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

constexpr Ns epoch = 1'800'000'000'000'000'001;

OpRecord kernel(Ns i) {
  return {.start = epoch + (1000 * i), .end = epoch + (1000 * i) + 7, .name = "_Z1fv"};
}

class Recording : public ::testing::Test {
 protected:
  std::filesystem::path path() const { return *std::filesystem::directory_iterator(scratch / ""); }
  TraceFile read() const { return read_recording(path()); }

  Scratch scratch;
  RecordingFile file{scratch / "", 1 << 30};
};

RC_GTEST_FIXTURE_PROP(Recording, GivesTheTraceThatItsRecordsWouldHave, ()) {
  TraceBuilder builder;
  RecordAssembler assembler(builder, getpid());
  builder.add(h100());
  file.add(h100());
  const auto time = [] {
    return *rc::gen::element<Ns>(0, epoch) + *rc::gen::inRange<Ns>(0, 1 << 30);
  };
  const auto small = [] { return *rc::gen::inRange(0U, 4U); };
  for (int left = *rc::gen::inRange(0, 40); left > 0; --left) {
    const std::string name = *rc::gen::arbitrary<std::string>();
    const Record record = *rc::gen::element<Record>(
        OpRecord{time(),
                 time(),
                 *rc::gen::element(OpKind::kernel, OpKind::upload),
                 true,
                 small(),
                 small(),
                 small(),
                 small(),
                 small(),
                 name,
                 {.grid = time(), .block = 32, .cluster_size = 2}},
        CallRecord{time(), time(), small(), small(), "cudaLaunchKernel_v7000"},
        CallTargetRecord{small(), small(), small(), no_index},
        StreamRecord{small(), small(), StreamKind::blocking},
        RangeEdgeRecord{time(), small(), small(), small() < 2, name}, DroppedRecords{small()});
    assembler.add(record);
    std::visit([&](const auto& value) { file.add(value); }, record);
    if (small() == 0) {
      file.save();
    }
  }
  file.end();
  assembler.close_open_ranges();
  RC_ASSERT(read().trace == std::move(builder).finish());
  RC_ASSERT(read().notes.empty());
}

TEST_F(Recording, OpensWhereverItIsCutAndSaysSo) {
  for (int i = 0; i < 3; ++i) {
    file.add(kernel(i));
    file.save();
  }
  file.end();
  EXPECT_THAT(read().notes, IsEmpty());
  std::size_t kernels = 3;
  for (auto size = file_size(path()) - 1; size > recording::magic.size(); --size) {
    resize_file(path(), size);
    const TraceFile cut = read();
    EXPECT_THAT(cut.notes, Contains(HasSubstr("cut short")));
    EXPECT_LE(kernels - cut.trace.ops.size(), 1U);
    kernels = cut.trace.ops.size();
  }
  EXPECT_EQ(kernels, 0U);
}

TEST_F(Recording, NamesDamageAndNewerVersions) {
  file.add(kernel(0));
  file.end();
  std::string bytes = read_file(path());
  bytes[bytes.size() - 9] ^= 1;
  write_file(path(), bytes);
  EXPECT_THAT([&] { read(); }, ThrowsMessage<InputError>(HasSubstr("checksum")));
  bytes[recording::magic.size()] = 2;
  write_file(path(), bytes);
  EXPECT_THAT([&] { read(); }, ThrowsMessage<InputError>(HasSubstr("format version 2")));
}

TEST_F(Recording, ForgetsOldNamesAndStillReadsThem) {
  for (std::uint32_t id = 1; id <= 100'000; ++id) {
    file.add(RangeEdgeRecord{epoch + id, id, 1, true, "step " + std::to_string(id)});
  }
  file.end();
  const Trace trace = read().trace;
  ASSERT_EQ(trace.ranges.size(), 100'000U);
  EXPECT_EQ(trace.names[trace.ranges.back().name], "step 100000");
}

TEST_F(Recording, StopsAtItsSizeLimit) {
  remove(path());
  RecordingFile small(scratch / "", 10'000);
  for (int i = 0; i < 100'000; ++i) {
    small.add(kernel(i));
  }
  small.end();
  EXPECT_LE(file_size(path()), 10'000U);
  EXPECT_GT(read().trace.ops.size(), 1000U);
  EXPECT_THAT(read().notes, ::testing::ElementsAre(HasSubstr("size limit")));
}

// A file limit that falls after the start fails a write halfway, as a full disk does.
TEST_F(Recording, KeepsWhatItHadWhenAWriteFails) {
  file.add(kernel(0));
  file.save();
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{4096, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  for (int i = 1; i < 100'000; ++i) {
    file.add(kernel(i));
  }
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(file.stopped());
  EXPECT_EQ(read().trace.ops.size(), 1U);
  EXPECT_THAT(read().notes, Contains(HasSubstr("could not be written")));
}

}  // namespace
}  // namespace tailwave::testing
