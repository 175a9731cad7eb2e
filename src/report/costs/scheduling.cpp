#include <fmt/format.h>

#include "report/costs/question.hpp"

namespace tailwave {
namespace {

Interval wait_of(const ProbeRows& rows, const char* work, const char* behind,
                 const char* priority = "normal") {
  return rows.at(measure::wait,
                 {param::work(work), param::behind(behind), param::priority(priority)});
}

/// `worst` is the backlog that competes for the same unit.
std::string priority_text(const ProbeRows& rows, const char* work, const char* worst) {
  const Interval high = wait_of(rows, work, worst, "high");
  return fmt::format("where high priority {} ({})",
                     gains(ratio(wait_of(rows, work, worst), high)) ? "shortens the wait"
                                                                    : "does not clearly help",
                     time_text(high));
}

std::string kernel_wait(const ProbeRows& rows) {
  const auto time = [&](const char* behind) { return time_text(wait_of(rows, "kernel", behind)); };
  return fmt::format(
      "It is done after {} on an idle GPU, {} behind small kernels, {} behind uploads and {} "
      "behind kernels that fill the GPU, {}.",
      time("nothing"), time("small"), time("uploads"), time("filling"),
      priority_text(rows, "kernel", "filling"));
}

std::string copy_wait(const ProbeRows& rows) {
  const auto time = [&](const char* behind) { return time_text(wait_of(rows, "upload", behind)); };
  return fmt::format(
      "One of 1 MB is done after {} on an idle GPU, {} behind small kernels, {} behind kernels "
      "that fill the GPU and {} behind uploads, {}.",
      time("nothing"), time("small"), time("filling"), time("uploads"),
      priority_text(rows, "upload", "uploads"));
}

std::string order(const ProbeRows& rows) {
  const Interval depth = rows.at(measure::pipeline, {param::order("depth")});
  const Interval breadth = rows.at(measure::pipeline, {param::order("breadth")});
  const Interval gain = ratio(breadth, depth);
  return fmt::format("{}: depth first ({}) is {} breadth first ({}), and one stream takes {}.",
                     yes_or_no(gain.value < 1 ? ratio(depth, breadth) : gain), time_text(depth),
                     speed_text(gain), time_text(breadth),
                     time_text(rows.at(measure::pipeline, {param::order("serial")})));
}

std::string last_download(const ProbeRows& rows) {
  const Interval alone = rows.at(measure::last_download, {param::other_kernels(0)});
  const Interval beside = rows.at(measure::last_download, {param::other_kernels(3)});
  // Waiting for even one of the kernels would add 1,000 µs.
  return fmt::format(
      "{}: the first stream is done after {} with 3 ms of kernels on the second, and after {} "
      "without.",
      beside.value - alone.value > 500 ? "Yes" : "No", time_text(beside), time_text(alone));
}

}  // namespace

Topic scheduling_topic() {
  return {
      "scheduling",
      {{"With 100 jobs queued on one stream, how long does a kernel on another wait?", kernel_wait,
        Plot{"A kernel behind kernels that fill the GPU",
             {measure::wait},
             {},
             "",
             {param::work("kernel"), param::behind("filling")}}},
       {"And a copy?", copy_wait,
        Plot{"Behind uploads", {measure::wait}, {}, "", {param::behind("uploads")}}},
       {"Does the order of issue matter for copy, kernel, copy?", order,
        Plot{"Upload, kernel and download of 4 tasks", {measure::pipeline}}},
       {"Does a first stream's last download wait for a second stream's kernels?", last_download}},
      "A queued job is a kernel of 100 µs, as one block or as 4 full waves, or an upload of 4 MB. "
      "The newcomer is a shortest kernel or an upload of 1 MB (tiny-upload: 4 kB). It arrives at a "
      "random moment early in the backlog, and is timed from its call until the host sees it done. "
      "The other two questions copy 4 MB a task. The second stream's kernels fill the GPU, and are "
      "issued between the first stream's kernel and its download."};
}

}  // namespace tailwave
