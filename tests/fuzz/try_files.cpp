#include <fstream>
#include <iostream>
#include <iterator>
#include <span>
#include <vector>

#include "fuzz/support.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): that is how a find shows.
int main(int argc, char** argv) {
  for (const char* path : std::span(argv, argc).subspan(1)) {
    std::cout << path << '\n' << std::flush;
    std::ifstream file(path, std::ios::binary);
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
  return argc > 1 ? 0 : 1;
}
