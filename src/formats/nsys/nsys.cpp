#include "formats/nsys/nsys.hpp"

#include <array>
#include <future>

#include "formats/nsys/nsys_tables.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

void set_stream_kinds(Database& database, std::vector<Stream>& streams) {
  using enum StreamKind;
  constexpr std::array by_flag = {unknown, blocking, non_blocking, legacy_default};
  std::map<std::array<std::int64_t, 3>, StreamKind> kinds;
  database.for_each("TARGET_INFO_CUDA_STREAM", {"processId", "contextId", "streamId", "flag"},
                    [&](const DatabaseRow& row) {
                      const auto flag = static_cast<std::size_t>(row.number(3));
                      kinds[{row.number(0), row.number(1), row.number(2)}] =
                          flag < by_flag.size() ? by_flag.at(flag) : unknown;
                    });
  for (Stream& stream : streams) {
    stream.kind = kinds[{stream.process, stream.context, stream.id}];
  }
}

}  // namespace

TraceFile read_nsys(const std::filesystem::path& path, const ReadOptions& /*options*/) {
  Database database(path);
  if (!database.has("StringIds")) {
    throw InputError("this SQLite file is not an Nsight Systems export: it has no StringIds table");
  }
  const NsysDevices devices(database);
  TraceBuilder builder;
  std::mutex naming;
  std::future<void> calls = std::async(std::launch::async, [&] {
    Database second(path);
    NsysTables(second, devices, builder, naming).read_calls();
  });
  NsysTables tables(database, devices, builder, naming);
  tables.read_ops();
  calls.get();
  tables.read_page_faults();
  tables.read_events();
  tables.read_ranges();
  for (const Device& device : devices.devices()) {
    builder.add(device);
  }

  TraceFile file{.trace = std::move(builder).finish()};
  set_stream_kinds(database, file.trace.streams);
  if (devices.renumbered()) {
    file.notes.emplace_back(
        "Its processes number the GPUs differently, so devices have Nsight Systems' GPU ids.");
  }
  if (tables.saw_green_context()) {
    file.notes.emplace_back("Kernels in green contexts have no waves: their SM count is not read.");
  }
  return file;
}

}  // namespace tailwave
