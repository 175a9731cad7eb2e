#include "process/child.hpp"

#include <fcntl.h>

#include <array>
#include <filesystem>

#include "process/program.hpp"

namespace tailwave {
namespace {

/// A child takes a while to die with its CUDA context, and must not keep a killed parent's output
/// folder locked meanwhile. Other files may be a profiler's or a workload's, and stay open.
void close_folders() {
  std::error_code ignored;
  const std::vector<std::filesystem::path> open_files(
      std::filesystem::directory_iterator("/proc/self/fd", ignored), {});
  for (const std::filesystem::path& file : open_files) {
    if (is_directory(file, ignored)) {
      close(std::stoi(file.filename()));
    }
  }
}

}  // namespace

Child::Child(const std::function<void(const Send&)>& work) {
  start([&](int pipe) { report_to(pipe, work); });
}

Child::Child(std::vector<std::string> program, const Variables& variables) {
  start([&](int pipe) {
    program.push_back(std::to_string(dup(pipe)));
    become_program(program, variables);
  });
}

void Child::report_to(int pipe, const std::function<void(const Send&)>& work) {
  try {
    work([&](const Run& part) { send_part(pipe, part); });
    send_end(pipe);
  } catch (const std::exception& error) {
    send_error(pipe, error);
  }
}

void Child::start(const std::function<void(int pipe)>& work) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  parts_.emplace(ends[0]);
  process_.emplace([&] {
    // Ctrl-C reaches the whole group. The parent decides what it means.
    Interruption::handle_with(SIG_IGN);
    parts_.reset();
    close_folders();
    work(ends[1]);
  });
  close(ends[1]);
}

std::optional<Run> Child::next(Ns deadline) {
  return parts_->next([=] { return Interruption::signal() != 0 || now_ns() > deadline; });
}

std::optional<Environment> Child::environment() {
  const std::optional<Run> first = next();
  if (!first && Interruption::signal() == 0) {
    throw RunError("starting CUDA ended with " + ending());
  }
  return first ? std::optional(first->environment) : std::nullopt;
}

}  // namespace tailwave
