#include "profile/trace_format.hpp"

#include <array>

#include "formats/common/file_content.hpp"
#include "formats/kineto/kineto.hpp"
#include "formats/nsys/nsys.hpp"
#include "formats/recording/recording.hpp"
#include "formats/recording/recording_layout.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct Signature {
  std::string_view magic;      ///< The file's first bytes.
  std::string_view extension;  ///< Of a format whose first bytes are not documented.
  TraceFormat format;
};

constexpr auto signatures = std::to_array<Signature>({
    {recording::magic, {}, {read_recording}},
    {"NVIDIA Tegra Profiler Report", ".nsys-rep", {read_nsys_report}},
    {"PK\3\4", {}, {nullptr, "a zip archive. Unpack it with unzip"}},
    {"\x28\xb5\x2f\xfd", {}, {nullptr, "compressed with zstd. Unpack it with zstd -d"}},
    {"\xfd\x37zXZ", {}, {nullptr, "compressed with xz. Unpack it with xz -d"}},
    {"BZh", {}, {nullptr, "compressed with bzip2. Unpack it with bzip2 -d"}},
    {"NVR\0"sv,
     ".ncu-rep",
     {nullptr,
      "an Nsight Compute report, for which kernels run one at a time. Record the program with "
      "tailwave trace or nsys profile"}},
    {{},
     ".xplane.pb",
     {nullptr,
      "an XPlane profile of JAX or TensorFlow. Analyze the .trace.json.gz beside it, or record the "
      "program with tailwave trace"}},
});

TraceFormat sqlite_format(const fs::path& file) {
  if (file_mentions(file, "StringIds")) {
    return {read_nsys};
  }
  if (file_mentions(file, "StringTable")) {
    return {nullptr,
            "a profile from nvprof. Record the program with tailwave trace or nsys profile"};
  }
  return {read_nsys, "SQLite, but no Nsight Systems export"};
}

/// A PyTorch trace that was cut short may hold no more than its devices.
bool holds_events(const fs::path& file, std::string_view head) {
  return head.contains(R"("deviceProperties")") ||
         file_mentions(file,
                       head[head.find_first_of("{[")] == '[' ? R"("ph")" : R"("traceEvents")");
}

}  // namespace

TraceFormat format_of(const fs::path& file) {
  const std::string head = head_of(file);
  if (head.starts_with("SQLite format 3")) {
    return sqlite_format(file);
  }
  if (starts_as_json(head) && holds_events(file, head)) {
    return {read_kineto};
  }
  for (const auto& [magic, extension, format] : signatures) {
    if ((!magic.empty() && head.starts_with(magic)) ||
        (!extension.empty() && file.string().ends_with(extension))) {
      return format;
    }
  }
  if (constexpr std::size_t tar_magic_at = 257; head.find("ustar", tar_magic_at) == tar_magic_at) {
    return {nullptr, "a tar archive. Unpack it with tar xf"};
  }
  return {read_kineto, head.empty() ? "empty" : "no trace"};
}

}  // namespace tailwave
