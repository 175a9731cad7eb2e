#include "base/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "base/text.hpp"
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

void InputFiles::add(const fs::path& file, std::string_view objection) {
  (objection.empty() ? paths : passed_over[std::string(objection)]).push_back(file);
}

std::vector<std::string> InputFiles::notes() const {
  constexpr std::size_t most_named = 20;
  std::vector<std::string> sentences;
  for (const auto& [what, files] : passed_over) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(files.size(), most_named); ++i) {
      names.push_back(printable(files[i].filename().string()));
    }
    sentences.push_back(fmt::format(
        "Passed over {}{}: {}.", fmt::join(names, ", "),
        files.size() > most_named ? fmt::format(" and {} more", files.size() - most_named) : "",
        what));
  }
  return sentences;
}

InputFiles list_inputs(const std::vector<std::string>& inputs,
                       InputFiles (*in_folder)(const fs::path&)) {
  InputFiles files;
  std::set<fs::path> seen;
  try {
    for (const fs::path input : inputs) {
      const InputFiles found = fs::is_directory(input) ? in_folder(input) : InputFiles{{input}};
      for (const fs::path& file : found.paths) {
        if (seen.insert(fs::is_other(file) ? file : fs::canonical(file)).second) {
          files.paths.push_back(file);
        }
      }
      for (const auto& [what, others] : found.passed_over) {
        std::ranges::copy(others, std::back_inserter(files.passed_over[what]));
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
