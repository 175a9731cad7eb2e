#include <gmock/gmock.h>

#include "base/text.hpp"
#include "formats/run/run_json.hpp"
#include "support/rendered.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const tailwave::Run& stored() {
  static const tailwave::Run run = read_run(TAILWAVE_SOURCE_DIR "/reports/costs/run.json.gz");
  return run;
}

/// Gives the stored rows that match a new value.
struct Edit {
  const char* measure;
  const char* params;
  double value;
};

tailwave::Run only(std::string_view probe) {
  tailwave::Run run = stored();
  std::erase_if(run.costs, [&](const Cost& row) { return row.probe != probe; });
  return run;
}

std::string page(const tailwave::Run& run) { return file(render_run(run), "report.md"); }

std::string page(std::string_view probe, const std::vector<Edit>& edits) {
  tailwave::Run run = only(probe);
  for (const auto& [measure, params, value] : edits) {
    const std::vector<std::string> wanted = split(params, ';');
    int edited = 0;
    for (Cost& row : run.costs) {
      const auto has = [&](const std::string& param) {
        return param.empty() || (';' + row.params.joined() + ';').contains(';' + param + ';');
      };
      if (row.measure == measure && std::ranges::all_of(wanted, has)) {
        row.value = row.low = row.high = value;
        ++edited;
      }
    }
    EXPECT_GT(edited, 0) << measure << ' ' << params;
  }
  return page(run);
}

/// With `fixed` in place, each outcome's edit must bring out its words.
void expect_turns(std::string_view probe, const std::vector<Edit>& fixed,
                  const std::vector<std::pair<Edit, const char*>>& outcomes) {
  for (const auto& [edit, words] : outcomes) {
    std::vector<Edit> edits = fixed;
    edits.push_back(edit);
    EXPECT_THAT(page(probe, edits), HasSubstr(words));
  }
}

TEST(StoredCosts, AnswerEveryProbe) {
  EXPECT_THAT(page(stored()), Not(HasSubstr("Not measured")));
  EXPECT_THAT(file(render_run(stored()), "costs.csv"),
              ::testing::StartsWith("probe,measure,params,value,unit,ci_low,ci_high,"));
}

TEST(StoredCosts, AProbeThatCannotRunSaysWhyAndTheRestGoOn) {
  tailwave::Run run = stored();
  std::erase_if(run.costs, [](const Cost& row) { return row.probe == "copies"; });
  run.costs.push_back({.probe = "copies", .reason = "the probe does not fit in memory"});
  EXPECT_THAT(page(run),
              HasSubstr("beside a kernel?** Not measured: the probe does not fit in memory."));
  EXPECT_THAT(page(run), HasSubstr("A launch blocks once"));
  EXPECT_EQ(
      only_row(parse_csv(file(render_run(run), "costs.csv")), {{"probe", "copies"}}).at("value"),
      "");
}

TEST(StoredCosts, ABusyGpuGivesNoAnswers) {
  EXPECT_THAT(page("launch", {{"foreign_share", "", 0.5}}),
              HasSubstr("No answer: other processes took 50%"));
}

TEST(CostSentences, AWideIntervalIsNeitherYesNorNo) {
  tailwave::Run run = stored();
  for (Cost& row : run.costs) {
    row.low = *row.value / 4;
    row.high = *row.value * 4;
  }
  EXPECT_THAT(page(run), HasSubstr("Unclear: depth first"));
  EXPECT_THAT(page(run), HasSubstr("Unclear: an upload and a kernel"));
  EXPECT_THAT(page(run), HasSubstr("Unclear: with 100000 alive"));
}

TEST(CostSentences, Limits) {
  for (const char* probe : {"streams", "events", "launch"}) {
    tailwave::Run run = only(probe);
    std::erase_if(run.costs, [](const Cost& row) { return row.unit == "count"; });
    run.costs.push_back({.probe = probe, .measure = "limit", .value = 77});
    EXPECT_THAT(page(run), ::testing::ContainsRegex("(refused more than|blocks once) 77 "));
    run.costs.back().measure = "most_tried";
    EXPECT_THAT(page(run),
                ::testing::ContainsRegex("(None was met|No launch blocked with) up to 77 "));
  }
}

TEST(CostSentences, Streams) {
  expect_turns("streams", {},
               {{{"destroy", "work=pending", 200}, "200 µs, so destroy waits"},
                {{"destroy", "work=pending", 2}, "2.00 µs, so destroy does not wait"}});
  expect_turns("streams", {{"grow", "", 2}},
               {{{"grow_mean", "", 30}, "but stalls make it 30.0 µs"},
                {{"grow_mean", "", 3}, "and a steady 3.00 µs"}});
  expect_turns(
      "streams", {{"task", "", 100}},
      {{{"task", "stream=new", 101}, "No pool is needed: a stream for each use adds 1.00 µs"},
       {{"task", "stream=new", 120}, "Use a pool: a stream for each use adds 20.0 µs"},
       {{"task", "stream=new;us=30", 120}, "from a task of 100 µs it is under 5%"}});
}

TEST(CostSentences, Events) {
  expect_turns(
      "events", {{"record", "", 1}},
      {{{"record", "timing=on", 4}, "4.00x faster than one with timing"},
       {{"record", "timing=on", 1}, "not clearly different (1.00x) from one with timing"}});
  expect_turns("events",
               {{"create", "", 1}, {"record", "", 1}, {"query", "", 1}, {"destroy", "", 1}},
               {{{"query", "alive=100000", 3},
                 "Yes: with 100000 alive, the largest rise is that of query, to 3.00x"},
                {{"query", "alive=100000", 1.1}, "Hardly: with 100000 alive"}});
  expect_turns("events", {{"synchronize", "", 10}},
               {{{"synchronize", "wait=blocking", 50}, "5.00x faster than a blocking wait"},
                {{"synchronize", "wait=blocking", 5}, "2.00x slower than a blocking wait"}});
  expect_turns("events", {{"dependency_gpu", "", 2}},
               {{{"dependency_gpu", "via=host", 8}, "4.00x faster than a host synchronize"},
                {{"dependency_gpu", "via=host", 1}, "2.00x slower than a host synchronize"}});
  expect_turns("events", {{"fork_join_host", "", 7}, {"fork_join_gpu", "", 5}},
               {{{"fork_join_gpu", "streams=4", 8},
                 "For 4 streams they cost the host 7.00 µs and the GPU 3.00 µs"},
                {{"fork_join_gpu", "streams=128", 95}, "for 128, 7.00 µs and 90.0 µs"}});
}

TEST(CostSentences, Launch) {
  expect_turns("launch", {{"call_p99", "", 20}},
               {{{"call", "", 0.77}, "idle stream takes 770 ns (99th percentile 20.0 µs)"},
                {{"call", "", 14}, "idle stream takes 14.0 µs"},
                {{"call_to_start", "", 5}, "seen to start 5.00 µs"},
                {{"call_to_start", "", 50}, "seen to start 50.0 µs"}});
  expect_turns("launch", {{"call_in_burst", "", 3}},
               {{{"gap", "", 1}, "cannot keep up with kernels under 2.00 µs"},
                {{"gap", "", 4}, "the host keeps up"}});
}

TEST(CostSentences, Graphs) {
  const std::vector<Edit> costs = {{"capture", "", 100},
                                   {"instantiate", "", 400},
                                   {"first_launch", "", 100},
                                   {"launch", "", 100},
                                   {"direct", "", 200}};
  expect_turns(
      "graphs", costs,
      {{{"update", "", 9}, "100 µs to capture, 400 µs to instantiate and 9.00 µs to update"},
       {{"direct", "", 1200}, "a chain of 100 takes 0.50x the time"},
       {{"direct", "", 300}, "a chain of 100 takes 2.00x the time"},
       {{"first_launch", "", 150}, "has paid by launch 6, and each later launch is 2.00x faster"},
       {{"direct", "", 80},
        "It is not seen to pay: a chain of 100 kernels as a graph is 1.25x slower"},
       {{"direct", "", 200},
        "first launch is slower in none of 7 cases; later ones are slower in none"},
       {{"launch", "nodes=10;shape=fan", 300},
        "later ones are slower for a fan of 10 (1.50x the time)."}});
  expect_turns("graphs",
               {{"kernel_call", "", 3}, {"long_direct", "", 100}, {"long_launch", "", 100}},
               {{{"long_direct", "multiple=5", 120}, "under 5% from 20 calls (60.0 µs) on"},
                {{"long_direct", "", 120}, "1.20x at 200, and 5% or more even on the longest"}});
}

TEST(CostSentences, Copies) {
  expect_turns("copies", {{"uploads_in_turn", "", 100}, {"uploads_at_once", "", 100}},
               {{{"uploads_at_once", "memory=pinned", 50},
                 "pinned memory?** Ten uploads of 1 MB on a stream each are 2.00x faster"},
                {{"uploads_at_once", "memory=pageable", 200},
                 "pageable memory?** Ten uploads of 1 MB on a stream each are 2.00x slower"},
                {{"uploads_at_once", "bytes=4000", 200}, "ten of 4 kB are 2.00x slower"}});
  expect_turns("copies",
               {{"pair_in_turn", "", 100}, {"pair_at_once", "", 100}, {"copy_engines", "", 1}},
               {{{"pair_at_once", "with=download", 50}, "Yes: an upload and a download"},
                {{"pair_at_once", "with=download", 50}, "No: an upload and a kernel"},
                {{"pair_at_once", "with=kernel", 50}, "Yes: an upload and a kernel"},
                {{"pair_at_once", "with=kernel", 50}, "No: an upload and a download"},
                {{"copy_engines", "", 2}, "with 2 copy engines"}});
  expect_turns("copies", {{"images", "", 100}},
               {{{"images", "in_flight=4", 98}, "Keep 1 in flight"},
                {{"images", "in_flight=4", 50}, "Keep 4 in flight: that takes 50.0 µs, 2.00x"}});
}

TEST(CostSentences, Scheduling) {
  expect_turns("scheduling", {{"wait", "", 100}},
               {{{"wait", "work=kernel;priority=high", 20},
                 "fill the GPU, where high priority shortens the wait (20.0 µs)"},
                {{"wait", "work=kernel;priority=high", 20},
                 "uploads, where high priority does not clearly help"},
                {{"wait", "work=upload;priority=high", 20},
                 "uploads, where high priority shortens the wait"},
                {{"wait", "work=upload;priority=high", 20},
                 "fill the GPU, where high priority does not clearly help"}});
  expect_turns("scheduling", {{"pipeline", "", 100}},
               {{{"pipeline", "order=breadth", 101}, "No: depth first"},
                {{"pipeline", "order=breadth", 50}, "Yes: depth first (100 µs) is 2.00x slower"},
                {{"pipeline", "order=breadth", 200}, "Yes: depth first (100 µs) is 2.00x faster"}});
  expect_turns(
      "scheduling", {{"last_download", "", 200}},
      {{{"last_download", "other_kernels=3", 3200}, "Yes: the first stream is done after 3.20 ms"},
       {{"last_download", "other_kernels=3", 220}, "No: the first stream is done after 220 µs"}});
}

TEST(CostSentences, Concurrency) {
  expect_turns(
      "concurrency", {{"resident", "", 16}},
      {{{"resident", "connections=32", 128}, "16 with 8 and 128 with 32, so a hard limit was met"},
       {{"resident", "streams=256", 256}, "so no hard limit was met"}});
  expect_turns("concurrency", {{"chains", "", 400}},
               {{{"chains", "streams=9;connections=8", 700},
                 "from 9 streams with 8 and on none of up to 64 streams with 32"}});
  expect_turns("concurrency", {{"short_live", "", 100}, {"short_gated", "", 100}},
               {{{"short_live", "streams=4;us=50", 50},
                 "gain from kernels of 50.0 µs (2.00x); once everything is queued, not even on"},
                {{"short_gated", "streams=4", 50}, "queued, even on kernels of 100 ns (2.00x)"}});
  expect_turns(
      "concurrency", {{"beside_default", "", 3}},
      {{{"beside_default", "default=legacy;others=blocking", 1},
        "The legacy one holds up blocking streams (1 of 3 kernels at once) and runs beside "
        "non-blocking"},
       {{"beside_default", "default=per-thread", 1}, "the per-thread one holds up blocking"},
       {{"beside_default", "default=per-thread", 1}, "The legacy one runs beside blocking"}});
}

}  // namespace
}  // namespace tailwave::testing
