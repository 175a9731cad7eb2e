#include "cli/config_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>

#include "base/text.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

constexpr std::size_t most_bytes = 1 << 20;

[[noreturn]] void refuse(const toml::source_region& place, std::string_view why) {
  throw InputError(fmt::format("line {} of the --config file: {}", place.begin.line, why));
}

/// A value's own characters, so that `label = 1.10` does not become 1.1.
std::string as_typed(const toml::node& value, const std::vector<std::string>& lines) {
  const std::string& line = lines.at(value.source().begin.line - 1);
  std::size_t start = line.starts_with("\uFEFF") ? 3 : 0;
  for (toml::source_index column = 1; column < value.source().begin.column;) {
    column += (line.at(++start) & 0xc0) != 0x80 ? 1 : 0;  // Columns count UTF-8 characters.
  }
  std::string word = line.substr(start, line.find_first_of(" \t\r,]}#", start) - start);
  std::erase(word, '_');
  return word;
}

/// As it would stand on the command line.
std::string word_of(const toml::node& value, const std::vector<std::string>& lines) {
  if (value.is_table() || value.is_array()) {
    refuse(value.source(), "an option takes a value, or one list of values");
  }
  if (value.is_floating_point()) {
    return as_typed(value, lines);
  }
  if (value.is_integer()) {
    return std::to_string(value.as_integer()->get());
  }
  std::ostringstream word;
  word << toml::node_view(value);
  return value.value_exact<std::string>().value_or(word.str());
}

bool has_option(const CLI::App& app, const std::string& command, const std::string& key) {
  const auto takes_it = [&](const CLI::App* each) {
    return each->get_name() == command && (each->get_option_no_throw("--" + key) != nullptr ||
                                           each->get_option_no_throw("-" + key) != nullptr ||
                                           each->get_option_no_throw(key) != nullptr);
  };
  return !app.get_subcommands(takes_it).empty();
}

toml::table parse(const std::string& text) try {
  return toml::parse(text);
} catch (const toml::parse_error& error) {
  refuse(error.source(),
         fmt::format(R"({}. The file must be TOML in UTF-8, with text in quotes: precision = "1%")",
                     error.description()));
}

}  // namespace

std::vector<CLI::ConfigItem> ConfigFile::from_config(std::istream& file) const {
  std::string text(most_bytes + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > most_bytes) {
    throw InputError("the --config file is over 1 MiB, which is the limit");
  }
  const toml::table document = parse(text);
  const std::vector<std::string> lines = split(text, '\n');

  std::vector<CLI::ConfigItem> entries;
  const auto add = [&](std::string_view command, std::string_view key, const toml::node& value) {
    CLI::ConfigItem item{{std::string(command)}, std::string(key)};
    if (!has_option(*app_, item.parents[0], item.name)) {
      refuse(value.source(),
             fmt::format("unknown key '{}'. The keys are the command's long options",
                         item.fullname()));
    }
    if (const toml::array* list = value.as_array()) {
      for (const toml::node& each : *list) {
        item.inputs.push_back(word_of(each, lines));
      }
    } else {
      item.inputs = {word_of(value, lines)};
    }
    if (!item.inputs.empty()) {
      entries.push_back(std::move(item));
    }
  };
  // Where a key stands twice, the first counts: the one outside the sections.
  for (const auto& [key, value] : document) {
    if (!value.is_table() && !app_->get_subcommands().empty()) {
      add(app_->get_subcommands().front()->get_name(), key, value);
    }
  }
  for (const auto& [command, section] : document) {
    if (section.is_table()) {
      for (const auto& [key, value] : *section.as_table()) {
        add(command, key, value);
      }
    }
  }
  return entries;
}

}  // namespace tailwave
