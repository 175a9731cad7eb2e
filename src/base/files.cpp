#include "base/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "tailwave/error.hpp"

namespace tailwave {

namespace fs = std::filesystem;

std::string text_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

Paths entries_of(const fs::path& folder) {
  Paths entries(fs::directory_iterator(folder), {});
  std::erase_if(entries, [](const fs::path& each) { return each.filename().c_str()[0] == '.'; });
  std::ranges::sort(entries, [](const fs::path& a, const fs::path& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return entries;
}

Paths list_inputs(const std::vector<std::string>& inputs, Paths (*in_folder)(const fs::path&)) {
  Paths files;
  std::set<fs::path> seen;
  try {
    for (const fs::path input : inputs) {
      for (const fs::path& file : fs::is_directory(input) ? in_folder(input) : Paths{input}) {
        if (seen.insert(fs::is_other(file) ? file : fs::canonical(file)).second) {
          files.push_back(file);
        }
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
  }
  return files;
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace tailwave
