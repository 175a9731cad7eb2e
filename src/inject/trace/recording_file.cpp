#include "inject/trace/recording_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/cuda_settings.hpp"
#include "base/files.hpp"
#include "base/job_rank.hpp"

namespace tailwave {
namespace {

constexpr std::size_t block_bytes = std::size_t{256} << 10;
/// Kept free for the note that says why the recording stopped.
constexpr std::int64_t closing_bytes = 512;

/// Writing past `ulimit -f` would kill the program.
std::int64_t within_file_limit(std::int64_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  return static_cast<std::int64_t>(std::min<rlim_t>(bytes, limit.rlim_cur));
}

/// After an exec, and across containers, a host and process id can come twice.
std::string create_file(const std::string& prefix) {
  for (int use = 1;; ++use) {
    std::string path = fmt::format("{}{}-{}{}{}", prefix, host_name(), getpid(),
                                   use > 1 ? fmt::format("-{}", use) : "", recording::extension);
    if (const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        file >= 0) {
      close(file);
      return path;
    }
    if (errno != EEXIST) {
      throw RunError(fmt::format("cannot create {}: {}", path, std::strerror(errno)));
    }
  }
}

}  // namespace

RecordingFile::RecordingFile(const std::string& path_prefix, std::int64_t most_bytes)
    : path_(create_file(path_prefix)), most_bytes_(within_file_limit(most_bytes)) {
  const std::optional<LauncherRank> launched = launcher_rank();
  encoder_.add(recording::Process{getpid(), launched ? launched->rank : -1, cuda_settings()});
  if (const int error = append(recording::Encoder::file_header() + encoder_.take_block());
      error != 0) {
    unlink(path_.c_str());
    throw RunError(fmt::format("cannot write {}: {}", path_, std::strerror(error)));
  }
}

void RecordingFile::add(const recording::Entry& entry) {
  if (!stopped_) {
    encoder_.add(entry);
  }
  if (encoder_.pending_bytes() >= block_bytes ||
      size_ + static_cast<std::int64_t>(encoder_.pending_bytes()) >
          most_bytes_ - (2 * closing_bytes)) {
    save();
  }
}

void RecordingFile::save() {
  const std::string block = encoder_.take_block();
  if (block.empty()) {
    return;
  }
  if (size_ + std::ssize(block) > most_bytes_ - closing_bytes) {
    stop(fmt::format("it reached its size limit of {} bytes (--max-size)", most_bytes_));
  } else if (const int error = append(block); error != 0) {
    stop(fmt::format("it could not be written ({})", std::strerror(error)));
  }
}

void RecordingFile::stop(const std::string& why) {
  stopped_ = true;
  encoder_.discard();
  encoder_.add(recording::Note{
      fmt::format("The recording is cut short: {}. The program went on without it.", why)});
  encoder_.add(recording::End{});
  append(encoder_.take_block());
}

void RecordingFile::end() {
  add(recording::End{});
  save();
  stopped_ = true;
}

// Opened each time, because a program may close every descriptor and reuse the numbers.
int RecordingFile::append(std::string_view bytes) {
  if (size_ + std::ssize(bytes) > most_bytes_) {
    return EFBIG;
  }
  const int file = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) {
    return errno;
  }
  int error = 0;
  for (std::string_view rest = bytes; !rest.empty() && error == 0;) {
    const ssize_t written = write(file, rest.data(), rest.size());
    error = written < 0 && errno != EINTR ? errno : 0;
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
  if (error == 0) {
    size_ += std::ssize(bytes);
  } else {
    std::ignore = ftruncate(file, size_);
  }
  close(file);
  return error;
}

}  // namespace tailwave
