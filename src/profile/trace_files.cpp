#include "profile/trace_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/files.hpp"
#include "formats/kineto/kineto.hpp"
#include "formats/nsys/nsys.hpp"
#include "formats/recording/recording.hpp"
#include "formats/recording/recording_layout.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view magic;  ///< The file's first bytes.
  std::string_view extension;
  TraceFile (*read)(const fs::path&, const ReadOptions&);
};

// The first whose magic matches reads the file.
constexpr auto formats = std::to_array<Format>({
    {recording::magic, recording::extension, read_recording},
    {"SQLite format 3", ".sqlite", read_nsys},
    {"NVIDIA Tegra Profiler Report", ".nsys-rep", read_nsys_report},
    {"\x1f\x8b", ".json.gz", read_kineto},
    {"", ".json", read_kineto},
});

const Format& format_of(const fs::path& path) {
  // Looking into a pipe would use up its bytes.
  std::string head(64, '\0');
  if (fs::is_regular_file(path)) {
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  }
  return *std::ranges::find_if(formats, [&](const Format& format) {
    return head.starts_with(format.magic) ||
           (format.read == read_nsys_report && path.extension() == format.extension);
  });
}

std::vector<fs::path> traces_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  for (const fs::path& path : entries_of(folder)) {
    const std::string name = path.filename().string();
    const bool exported =
        path.extension() == ".nsys-rep" && fs::exists(fs::path(path).replace_extension(".sqlite"));
    // The folder of `trace` holds its report's run.json beside the recordings.
    if (name != "run.json" && !exported && !fs::is_directory(path) &&
        std::ranges::any_of(formats, [&](auto& each) { return name.ends_with(each.extension); })) {
      paths.push_back(path);
    }
  }
  if (paths.empty()) {
    throw InputError(fmt::format(
        "{} holds no trace. Traces are named *.json, *.json.gz, *.sqlite, *.nsys-rep or *.twr",
        folder.string()));
  }
  return paths;
}

}  // namespace

TraceFile read_trace_file(const fs::path& path, const ReadOptions& options) {
  try {
    return format_of(path).read(path, options);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::vector<fs::path> list_trace_files(const std::vector<std::string>& inputs) {
  return list_inputs(inputs, traces_in);
}

}  // namespace tailwave
