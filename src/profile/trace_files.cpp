#include "profile/trace_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/temporary_folder.hpp"
#include "formats/common/byte_source.hpp"
#include "formats/common/file_content.hpp"
#include "formats/kineto/kineto.hpp"
#include "formats/nsys/nsys.hpp"
#include "profile/trace_format.hpp"
#include "store/output_folder.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

bool is_exported(const fs::path& report, const Paths& entries) {
  return std::ranges::any_of(entries, [&](const fs::path& each) {
    return each.filename().string().starts_with(report.stem().string() + '.') &&
           is_regular_file(each) && format_of(each).read == read_nsys;
  });
}

/// Empty for a trace.
std::string_view objection_to(const fs::path& entry, const Paths& entries) try {
  if (!is_regular_file(entry)) {
    return is_directory(entry) ? "a folder" : "no plain file";
  }
  const TraceFormat format = format_of(entry);
  return format.read == read_nsys_report && is_exported(entry, entries) ? "read from its export"
                                                                        : format.objection;
} catch (const InputError&) {
  return {};  // It may be a damaged trace. Its reader will say what is wrong.
}

InputFiles traces_in(const fs::path& folder) {
  const std::set<std::string> report = files_of_tailwave(folder);  // That of `trace`.
  const Paths entries = entries_of(folder);
  InputFiles found;
  for (const fs::path& entry : entries) {
    if (!report.contains(entry.filename())) {
      found.add(entry, objection_to(entry, entries));
    }
  }
  if (found.paths.empty()) {
    throw InputError(
        fmt::format("{} holds no trace of tailwave, PyTorch, JAX or Nsight Systems. {}",
                    folder.string(), fmt::join(found.notes(), " ")));
  }
  return found;
}

}  // namespace

TraceFile read_trace_file(const fs::path& path, const ReadOptions& options) try {
  // Looking into a pipe would use up its bytes.
  const TraceFormat format = is_regular_file(path) ? format_of(path) : TraceFormat{read_kineto};
  if (format.read == nullptr) {
    throw InputError(fmt::format("it is {}", format.objection));
  }
  if (format.read == read_kineto || !ByteSource(path).compressed()) {
    return format.read(path, options);
  }
  const TemporaryFolder folder;  // Private, as an export holds the environment.
  const fs::path inflated = folder.path() / path.stem();
  inflate_file(path, inflated);
  return format.read(inflated, options);
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", path.string(), error.what()));
}

InputFiles list_trace_files(const std::vector<std::string>& inputs) {
  return list_inputs(inputs, traces_in);
}

}  // namespace tailwave
