#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <bit>

#include "capture/cubin.hpp"
#include "formats/capture/capture_file.hpp"
#include "fuzz/support.hpp"
#include "schedule/dependence_graph.hpp"
#include "tailwave/error.hpp"

/// The input is a capture's index, which would otherwise never pass its checksum. It is also tried
/// as a module's image, and as a whole file.
void tailwave::fuzz::try_input(std::string_view bytes) {
  try {
    Cubin(bytes).hidden_accesses("");
  } catch (const RunError& error) {
    expect(*error.what() != 0, "an error without a message");
  }
  const std::filesystem::path& path = stored("");
  CaptureWriter writer(path);
  const auto index = std::bit_cast<std::array<char, sizeof(Blob)>>(writer.add(bytes));
  writer.commit(Observations());
  constexpr off_t place_in_header = 24;
  expect(
      pwrite(OpenFile(path, O_RDWR).descriptor(), index.data(), index.size(), place_in_header) > 0,
      "the header cannot be written");

  const CaptureFile file(bytes.starts_with("tailwave-capture") ? stored(bytes) : path);
  program_times(file.capture, file.observations);
  const DependenceGraph graph = build_graph(outline(file.capture));
  expect(latest_first(graph).size() == file.capture.operations.size(), "the graph has a cycle");
  file.verify();
}
