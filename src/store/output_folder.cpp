#include "store/output_folder.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <fstream>
#include <set>

#include "base/blocked_signals.hpp"
#include "base/text.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

/// Lists the files that tailwave wrote, so that --force can tell them from the user's.
constexpr std::string_view manifest_name = ".tailwave-files";
constexpr std::string_view staging_name = ".tailwave-staging";
constexpr std::string_view report_name = "report.md";

fs::path create_stamped_folder() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  const std::string stem = fmt::format("tailwave-{:%Y%m%d-%H%M%S}", local);
  fs::path path = stem;
  for (int n = 2; !fs::create_directory(path); ++n) {
    path = fmt::format("{}-{}", stem, n);
  }
  return path;
}

void store(const fs::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    throw fs::filesystem_error("write", path, std::error_code(errno, std::generic_category()));
  }
}

void write_manifest(const fs::path& folder, const std::set<std::string>& names) {
  const fs::path staged = folder / staging_name / manifest_name;
  store(staged, fmt::format("{}\n", fmt::join(names, "\n")));
  fs::rename(staged, folder / manifest_name);
}

/// For a file that has one of tailwave's names, but that tailwave did not write.
void set_aside(const fs::path& file) {
  fs::path aside = file.string() + ".orig";
  for (int n = 2; exists(symlink_status(aside)); ++n) {
    aside = fmt::format("{}.orig{}", file.string(), n);
  }
  fs::rename(file, aside);
  fmt::print(stderr, "tailwave: kept the earlier {} as {}\n", printable(file.filename().string()),
             printable(aside.string()));
}

}  // namespace

std::set<std::string> files_of_tailwave(const fs::path& folder) {
  std::set<std::string> names;
  std::ifstream manifest(folder / manifest_name);
  for (std::string name; std::getline(manifest, name);) {
    // The list is only a file: it must not be able to point outside the folder.
    const fs::path inside =
        fs::weakly_canonical(folder / name).lexically_relative(fs::canonical(folder));
    if (inside == name && !name.starts_with(".")) {
      names.insert(name);
    }
  }
  return names;
}

OutputFolder::OutputFolder(const OutputOptions& options, std::vector<fs::path> inputs)
    : path_(options.folder), inputs_(std::move(inputs)) {
  try {
    if (path_.empty()) {
      path_ = create_stamped_folder();
      created_ = true;
    } else {
      created_ = fs::create_directories(path_) && options.shared_prefix.empty();
    }
    claim(options);
  } catch (const fs::filesystem_error& error) {
    release();
    throw InputError(fmt::format("cannot use {} as the output folder: {}", error.path1().string(),
                                 error.code().message()));
  } catch (...) {
    release();
    throw;
  }
}

OutputFolder::~OutputFolder() { release(); }

void OutputFolder::claim(const OutputOptions& options) {
  const std::string& shared = options.shared_prefix;
  lock_ = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock_ < 0 || access(path_.c_str(), W_OK) != 0) {
    throw fs::filesystem_error("open", path_, std::error_code(errno, std::generic_category()));
  }
  // Some network file systems have no locks. The check for files still holds there.
  if (flock(lock_, (shared.empty() ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    created_ = false;
    throw InputError(fmt::format("another tailwave is writing to {}. Choose another folder with -o",
                                 path_.string()));
  }
  const auto foreign = [&](const fs::path& file) {
    return file.filename() != staging_name &&
           (shared.empty() || !file.filename().string().starts_with(shared));
  };
  if (!options.force && std::ranges::any_of(fs::directory_iterator(path_), foreign)) {
    throw InputError(
        fmt::format("{} already holds files. Choose another folder with -o, or pass --force to "
                    "replace tailwave's own files in it{}",
                    path_.string(), options.resumable ? ", or --resume to finish its sweep" : ""));
  }
}

void OutputFolder::release() noexcept {
  if (created_) {
    rmdir(path_.c_str());
  }
  if (lock_ >= 0) {
    close(lock_);
  }
}

bool OutputFolder::holds_input(const std::set<std::string>& names) const {
  std::error_code ignored;
  const fs::path folder = fs::canonical(path_);
  return !names.empty() && std::ranges::any_of(inputs_, [&](const fs::path& input) {
    return names.contains(fs::canonical(input, ignored).lexically_relative(folder));
  });
}

void OutputFolder::stage(const std::vector<File>& files) const {
  const fs::path staging = path_ / staging_name;
  fs::remove_all(staging);
  fs::create_directory(staging);
  for (std::size_t i = 0; i < files.size(); ++i) {
    store(staging / std::to_string(i), files[i].content);
  }
}

void OutputFolder::commit(const std::vector<File>& files) const {
  const std::set<std::string> earlier = files_of_tailwave(path_);
  std::set<std::string> own = earlier;
  std::set<std::string> stale = earlier;
  for (const File& file : files) {
    const fs::path target = path_ / file.path;
    fs::create_directories(target.parent_path());
    stale.erase(file.path);
    if (own.insert(file.path).second && exists(symlink_status(target))) {
      set_aside(target);
    }
  }
  write_manifest(path_, own);

  // From here until the last rename, the missing report says that old and new files are mixed.
  if (earlier.contains(std::string(report_name))) {
    fs::remove(path_ / report_name);
  }
  const auto move_in = [&](std::size_t i) {
    fs::rename(path_ / staging_name / std::to_string(i), path_ / files[i].path);
  };
  for (std::size_t i = 0; i + 1 < files.size(); ++i) {
    move_in(i);
  }
  if (holds_input(stale)) {
    stale.clear();
  }
  for (const std::string& name : stale) {
    own.erase(name);
    // The folders that it leaves empty go with it.
    std::error_code ignored;
    for (fs::path gone = name; !gone.empty() && fs::remove(path_ / gone, ignored);) {
      gone = gone.parent_path();
    }
  }
  if (files.empty()) {
    fs::remove(path_ / manifest_name);
    return;
  }
  move_in(files.size() - 1);
  if (!stale.empty()) {
    write_manifest(path_, own);
  }
}

void OutputFolder::write(const std::vector<File>& files) {
  const BlockedSignals until_written;
  std::error_code ignored;
  try {
    stage(files);
    commit(files);
    fs::remove(path_ / staging_name);
  } catch (const fs::filesystem_error& error) {
    fs::remove_all(path_ / staging_name, ignored);
    throw RunError(fmt::format("cannot write to {}: {}", path_.string(), error.code().message()));
  }
}

void OutputFolder::publish(const Report& report, std::FILE* terminal) {
  try {
    write(report.files);
  } catch (const RunError&) {
    fmt::print(terminal, "{}\n", report.terminal);  // It may be all that is left of a measurement.
    throw;
  }
  fmt::print(terminal, "{}\nReport: {}\n", report.terminal,
             printable((path_ / report_name).string()));
}

}  // namespace tailwave
