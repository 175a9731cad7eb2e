#include "formats/perfetto/perfetto.hpp"

#include <gmock/gmock.h>

#include <map>
#include <regex>

namespace tailwave {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

/// By track id, the slices as "start+length " in µs.
std::map<int, std::string> tracks(const Trace& trace) {
  const NamedTrace named{"t", &trace};
  const std::string json = to_perfetto({&named, 1});
  const std::regex slice(R"("tid":(\d+),"ts":(\d+).0,"dur":(\d+).0)");
  std::map<int, std::string> found;
  for (std::sregex_iterator each(json.begin(), json.end(), slice), end; each != end; ++each) {
    found[std::stoi((*each)[1])] += each->format("$2+$3 ");
  }
  return found;
}

TEST(Perfetto, GivesOperationsThatPartlyOverlapATrackEach) {
  Trace trace{.streams = {{.id = 7}}};
  for (const Ns start : {1000, 3000, 4000, 5000}) {
    trace.ops.push_back({.start = start, .end = start + 4000, .stream = 0, .kind = OpKind::memset});
  }
  EXPECT_THAT(tracks(trace), ElementsAre(Pair(2, "1+4 5+4 "), Pair(3, "3+4 "), Pair(4, "4+4 ")));
}

TEST(Perfetto, NestsCallsOuterFirstAndMovesOneThatSticksOut) {
  Trace trace;
  trace.names = {"call"};
  trace.threads = {{}};
  for (const auto& [start, end] :
       {std::pair(1000, 3000), {1000, 9000}, {4000, 6000}, {5000, 7000}}) {
    trace.calls.push_back({.start = start, .end = end, .name = 0, .thread = 0});
  }
  EXPECT_THAT(tracks(trace), ElementsAre(Pair(2, "1+8 1+2 4+2 "), Pair(3, "5+2 ")));
}

}  // namespace
}  // namespace tailwave
