#include "replay/capture_program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <thread>

#include "base/clock.hpp"
#include "base/units.hpp"
#include "capture/frames.hpp"
#include "capture/refusal.hpp"
#include "formats/capture/capture_file.hpp"
#include "process/interruption.hpp"
#include "process/process_tree.hpp"
#include "process/program.hpp"
#include "replay/source_lines.hpp"

namespace tailwave {
namespace {

std::string names_seen(const CaptureSettings& settings, const Mailbox& mailbox) {
  std::set<std::string> names;
  for (std::size_t i = 0; i < std::min(mailbox.name_count.load(), mailbox.names.size()); ++i) {
    names.insert('"' + mailbox.names[i].get() + '"');
  }
  if (!settings.kernel.empty()) {
    return names.empty() ? "It launched no kernels"
                         : fmt::format("Its kernels were {}", fmt::join(names, ", "));
  }
  return names.empty() ? "It opened no NVTX range: add one (replay cannot see record_function), or "
                         "use --kernel"
                       : fmt::format("Its ranges were {}", fmt::join(names, ", "));
}

/// Says why there is no capture, after `ending`.
[[noreturn]] void explain(const CaptureSettings& settings, const Mailbox& mailbox,
                          const std::string& ending, bool clean_exit) {
  const std::int64_t instances = mailbox.instances;
  const std::int64_t needed = std::max<std::int64_t>(settings.skip, 0) + settings.instances;
  if (instances >= needed) {
    throw RunError(fmt::format(
        "{} while the hotspot was captured. Work that waits for the host or for another process "
        "cannot be replayed; work that is only slow needs a longer --timeout",
        ending));
  }
  const std::string what = settings.kernel.empty()
                               ? fmt::format("the range \"{}\"", settings.range)
                               : fmt::format("a kernel that matches \"{}\"", settings.kernel);
  const std::string names = names_seen(settings, mailbox);
  const std::string message =
      instances == 0
          ? fmt::format("{}, and {} never occurred. {}", ending, what, names)
          : fmt::format(
                "{} after {} of {}, and one process needs {}. Lower --tasks or --skip, or make one "
                "instance stand for all with --multiply. {}",
                ending, counted(instances, "instance"), what, needed, names);
  clean_exit ? throw InputError(message) : throw RunError(message);
}

/// Too few of the program's kernels for that loop to be its main one. Set-up has loops too.
bool in_minor_loop(const Mailbox& mailbox) {
  return mailbox.kernels_in_loop * 10 < mailbox.kernels;
}

[[noreturn]] void explain_no_loop(const std::string& ending, bool clean_exit) {
  const std::string message = fmt::format(
      "{}, and no main loop was found: that takes five passes that launch much the same kernels. "
      "To plan work that runs only once, mark it with an NVTX range (nvtxRangePushA and "
      "nvtxRangePop, or torch.cuda.nvtx.range), and pass its name to --range",
      ending);
  clean_exit ? throw InputError(message) : throw RunError(message);
}

[[noreturn]] void pass_on_error(const Mailbox& mailbox) {
  const std::string text = mailbox.error_stack.get();
  std::vector<Stack> stacks = {text.empty() ? Stack() : parse_stack(text)};
  resolve_lines(stacks);
  throw RunError(at_source(mailbox.error.get(), source_line(stacks[0])));
}

}  // namespace

bool capture_program(const std::vector<std::string>& program, CaptureSettings settings, int copies,
                     Ns deadline, const OpenFile& file) {
  const OpenFile mailbox_file = OpenFile::in_memory();
  const std::shared_ptr<Mailbox> mailbox = mailbox_file.shared<Mailbox>();
  settings.mailbox = mailbox_file.shared_path();
  settings.file = file.shared_path();
  Variables variables = injection_variables("tailwave-capture");
  variables.merge(to_variables(settings));

  std::optional<int> status;
  {
    ProcessTree processes(program, variables);
    const auto overdue = [&] {
      const Ns silence = mailbox->deadline;
      return now_ns() > (silence != 0 ? std::min(silence, deadline) : deadline);
    };
    while (!mailbox->finished && !status && Interruption::signal() == 0 && !overdue()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      status = processes.status();
    }
  }
  if (Interruption::signal() != 0) {
    return false;
  }
  if (!mailbox->error.get().empty() &&
      (mailbox->finished || mailbox->instances >= settings.instances)) {
    pass_on_error(*mailbox);
  }
  const std::string ending =
      status ? "the program ended with " + ending_text(*status) : "the time-out passed";
  if (settings.range.empty() && settings.kernel.empty() &&
      (!holds_capture(file) || (status && in_minor_loop(*mailbox)))) {
    explain_no_loop(ending, status == 0);
  }
  if (!holds_capture(file)) {
    explain(settings, *mailbox, ending, status == 0);
  }
  CaptureFile captured(file.shared_path());
  resolve_lines(captured.capture.stacks);
  captured.capture.copies = copies;
  CaptureWriter(file.shared_path()).commit(captured.capture, captured.observations);
  return true;
}

}  // namespace tailwave
