// The program in which a capture runs. tailwave starts it anew for the survey, for the timing, and
// after each fault: a new process has a new address layout, and has used neither CUPTI nor patches.
#include <fcntl.h>

#include <fstream>

#include "base/files.hpp"
#include "cupti/driver.hpp"
#include "formats/run/run_json.hpp"
#include "process/child.hpp"
#include "replay/measure_capture.hpp"
#include "runner/environment.hpp"
#include "survey/take_survey.hpp"

namespace tailwave {
namespace {

/// The GPU that the program used, if it is here, or else the first.
int find_device(const Capture& capture) {
  int devices = 0;
  cudaGetDeviceCount(&devices);
  for (int ordinal = 0; ordinal < devices; ++ordinal) {
    if (gpu_uuid(ordinal) == capture.environment.gpu_uuid) {
      return ordinal;
    }
  }
  return 0;
}

void start_cuda(const Capture& capture, Progress& progress) {
  const int device = find_device(capture);
  if (int devices = 0; cudaGetDeviceCount(&devices) == cudaSuccess) {
    progress.addresses_taken = !reserve_addresses(capture);
  }
  if (progress.addresses_taken) {
    throw RunError("the program's addresses are not free in a new process");
  }
  select_device(device);
}

Survey unobserved_survey(const Capture& capture) {
  Survey survey = outline(capture);
  for (std::size_t i = 0; i < survey.nodes.size(); ++i) {
    survey.nodes[i].unobserved = capture.operations[i].kernel.has_value();
  }
  return survey;
}

void replay(const ReplayJob& job, const Child::Send& send) {
  const std::shared_ptr<Progress> progress = OpenFile(job.progress, O_RDWR).shared<Progress>();
  CaptureFile file(job.capture);
  const ProgramTimes times = program_times(file.capture, file.observations);
  file.capture.copies = job.copies;
  job.plans ? make_one_task(file.capture) : multiply(file.capture, job.copies);

  if (job.surveys) {
    const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    // It is called back until the process ends.
    auto& sanitizer = *new Sanitizer("libsanitizer-public.so");
    start_cuda(file.capture, *progress);
    sanitizer.load_patches(folder / "patches.fatbin");
    Stage stage(file);
    std::ofstream(job.survey) << to_json(
        take_survey(stage, sanitizer, job.unpatched, job.unprobed, *progress));
    return;
  }
  start_cuda(file.capture, *progress);
  Stage stage(file);
  measure_capture(
      stage,
      job.no_survey.empty() ? parse_survey(text_of(job.survey)) : unobserved_survey(file.capture),
      times, job, *progress, parse_run(text_of(job.run)), send);
}

}  // namespace
}  // namespace tailwave

int main(int argc, char** argv) {
  using namespace tailwave;
  if (argc != 3) {
    std::fputs("This is a part of tailwave replay, and is of no use alone.\n", stderr);
    return 2;
  }
  Child::report_to(static_cast<int>(std::strtol(argv[2], nullptr, 10)), [&](const auto& send) {
    try {
      replay(parse_job(text_of(argv[1])), send);
    } catch (const DoesNotFit&) {
      throw RunError(
          "the GPU has too little free memory for the program's allocations and the copies of its "
          "scratch. Use fewer --tasks or a smaller input, or let the program reserve less ahead");
    }
  });
  _exit(0);  // Taking CUDA down tidily would only take time.
}
