#include <sstream>

#include "formats/capture/capture_file.hpp"
#include "support/reach.hpp"
#include "support/replay_test.hpp"

namespace tailwave::testing {
namespace {

using ::testing::ContainsRegex;

/// The expected text is a regular expression for the verdict, a colon, and its reason.
class Dependences : public Replay, public ::testing::WithParamInterface<Case> {};

TEST_P(Dependences, GetTheirVerdict) {
  const std::string& name = GetParam().name;
  const Outcome outcome = replay({"dependences", name},
                                 {"--range", "task", "--tasks", name == "slices128" ? "128" : "4"});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(verdict().at("verdict") + ": " + verdict().at("reason"),
              ContainsRegex('^' + GetParam().expected));
}

Case dependent(const std::string& name, const std::string& reason) {
  return {name, "dependent: Dependent: " + reason};
}

Case gains(const std::string& name, const std::string& reason = independent) {
  return {name, "streams.*" + reason};
}

INSTANTIATE_TEST_SUITE_P(
    Replay, Dependences,
    ::testing::Values(
        dependent("chain", "task 2's step .dependences.cu:[0-9]+. reads 32.8 kB .* task 1's step"),
        dependent("mask_bool", "task 2's select .* reads 8.19 kB"),
        dependent("blur_edges", "task 2's inner_differences .* task 1's threshold"),
        dependent("worklist", "task 2's sift .* reads"),
        dependent("const_pointers", "task 2's next_stage .* reads 32.8 kB"),
        dependent("const_upload", "task 2's scale .* of factor that task 1's upload"),
        dependent("const_each", "task 2's upload .* overwrites 4.* of factor"),
        dependent("packed", "task 2's packed_step .* reads"),
        dependent("clear_then_count", "task 2's tally .* task 1's memset"),
        dependent("layers", "task 2's paint .* their order shows"),
        dependent("accumulate", "task 2's add .* reads"),
        dependent("running_max", "task 2's raise_to .* reads"),
        dependent("atomics_reader", "task 2's tally .* reads .* task 1's step"),
        dependent("tickets", "task 2's take_ticket .* atomically"),
        dependent("managed_scalar", "task 2's refine .* of estimate"),
        dependent("texture_chain", "task 2's sample .* reads"),
        dependent("through_the_host", "task 2's upload .* task 1's download"),
        dependent("graph_chain", "task 2's step .* reads"),
        dependent("between_chain", "task 2's step .* between the tasks, which follows task 1"),
        gains("independent"), gains("histogram"),
        gains("sync_in_range", "Remove these waits.* cuStreamSynchronize .dependences.cu"),
        gains("own_atomics"), gains("const_per_frame"), gains("interleaved"), gains("in_place"),
        gains("end_pointers"), gains("cooperative"), gains("texture_elsewhere"),
        gains("texture_input"), gains("csr"), gains("arena16"), gains("slices128"),
        gains("war", "a copy of the input: 32.8 kB"), gains("zero_copy"), gains("graphs"),
        gains("between_own"), Case{"host_in_range", "stay-serial"},
        Case{"small_warmup", "stay-serial"}, Case{"already_on_streams", "keep"}));

/// A line of random-graph's, for an array that starts at `base`.
Footprint parse_footprint(const std::string& line, Address base) {
  Footprint footprint;
  std::istringstream words(line);
  char access = 0;
  Address begin = 0;
  Address count = 0;
  for (Address stride = 0; words >> access >> begin >> count >> stride;) {
    Bytes& bytes = access == 'r'   ? footprint.reads
                   : access == 'w' ? footprint.writes
                                   : footprint.updates;
    for (Address i = 0; i < count; ++i) {
      append(bytes, Extent{base + begin + (i * stride), base + begin + (i * stride) + 1});
    }
  }
  return footprint;
}

TEST_F(Replay, FindsExactlyTheGraphOfARandomProgram) {
  for (const char* seed : {"1", "2", "3", "4"}) {
    const Outcome outcome =
        replay({"random-graph", seed}, {"--range", "task", "--save", scratch / "a.twc"});
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_FALSE(hotspot().findings->blind_spot) << seed;
    const Survey survey =
        parse_survey(run_program({built_program("print-survey"), scratch / "a.twc"}).out);
    const Extent array = survey.allocations.at(0);
    std::istringstream lines(outcome.out);
    std::vector<Footprint> known;
    for (std::string line; known.size() < survey.nodes.size() && std::getline(lines, line);) {
      known.push_back(parse_footprint(line, array.begin));
      EXPECT_EQ(survey.nodes[known.size() - 1].footprint.each(
                    [&](const Bytes& bytes) { return within(bytes, array); }),
                known.back())
          << line;
    }
    ASSERT_EQ(known.size(), 48U);
    EXPECT_EQ(reach_of(build_graph(survey)), reach_of(known)) << seed;
  }
}

}  // namespace
}  // namespace tailwave::testing
