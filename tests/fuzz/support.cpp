#include "fuzz/support.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "base/temporary_folder.hpp"
#include "profile/analyze_files.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    tailwave::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  } catch (const tailwave::InputError& refusal) {
    tailwave::fuzz::expect(*refusal.what() != 0, "a refusal gives no cause");
  }
  return 0;
}

namespace tailwave::fuzz {

void expect(bool holds, const char* what) {
  if (!holds) {
    throw std::logic_error(what);
  }
}

void check_report(const Report& report, std::string_view input) {
  const auto control = [](unsigned char c) { return c < ' ' && c != '\n'; };
  expect(std::ranges::none_of(report.terminal, control), "a control character is printed");
  for (const File& file : report.files) {
    expect(!file.path.ends_with(".svg") || input.contains("nan") || !file.content.contains("nan\""),
           "a plot has a coordinate that is not a number");
  }
}

const std::filesystem::path& stored(std::string_view bytes) {
  static const TemporaryFolder folder;
  static const std::filesystem::path path = folder / "input";
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void analyze(const std::filesystem::path& trace, std::string_view input) {
  for (const char* range : {"", "*"}) {
    check_report(analyze_files({&trace, 1}, {.selection = {.range = range}}, CsvStyle::plain),
                 input);
  }
}

}  // namespace tailwave::fuzz
