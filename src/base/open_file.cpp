#include "base/open_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

namespace tailwave {
namespace {

void require(bool success, const char* what, int error = errno) {
  if (!success) {
    throw std::system_error(error, std::generic_category(), what);
  }
}

}  // namespace

OpenFile::OpenFile(int descriptor) : descriptor_(descriptor) {
  require(descriptor >= 0, "cannot open it");
}

OpenFile::OpenFile(const std::filesystem::path& path, int flags)
    : OpenFile(open(path.c_str(), flags | O_CLOEXEC, 0600)) {}

OpenFile OpenFile::in_memory() { return OpenFile(memfd_create("tailwave", MFD_CLOEXEC)); }

OpenFile::~OpenFile() { close(descriptor_); }

std::string OpenFile::shared_path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
}

std::size_t OpenFile::size() const {
  struct stat status{};
  const bool known = fstat(descriptor_, &status) == 0;
  require(known, "cannot read it");
  return status.st_size;
}

void OpenFile::grow(std::size_t bytes) const {
  if (const std::size_t now = size(); bytes > now) {
    const int error =
        posix_fallocate(descriptor_, static_cast<off_t>(now), static_cast<off_t>(bytes - now));
    require(error == 0, "cannot write it", error);
  }
}

std::shared_ptr<char> OpenFile::map(std::size_t offset, std::size_t bytes, bool writable) const {
  void* const memory = mmap(nullptr, bytes, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED,
                            descriptor_, static_cast<off_t>(offset));
  require(memory != MAP_FAILED, "cannot read it");
  return {static_cast<char*>(memory), [bytes](char* start) { munmap(start, bytes); }};
}

}  // namespace tailwave
