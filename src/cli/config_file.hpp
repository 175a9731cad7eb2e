#pragma once

#include <CLI/CLI.hpp>
#include <boost/algorithm/string/erase.hpp>
#include <sstream>

namespace tailwave {

/// CLI11's TOML reader, with keys outside any section going to the command that was typed.
class ConfigFile : public CLI::ConfigTOML {
 public:
  explicit ConfigFile(const CLI::App& app) : app_(&app) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& file) const override {
    std::string text(std::istreambuf_iterator<char>(file), {});
    boost::erase_first(text, "\uFEFF");
    std::istringstream without_mark(text);
    std::vector<CLI::ConfigItem> entries = CLI::ConfigTOML::from_config(without_mark);
    // A section must not start its command, as CLI11's markers for it would.
    std::erase_if(entries, [](const CLI::ConfigItem& item) {
      return item.name == "++" || item.name == "--";
    });
    for (CLI::ConfigItem& item : entries) {
      if (item.parents.empty() && !app_->get_subcommands().empty()) {
        item.parents = {app_->get_subcommands().front()->get_name()};
      }
    }
    return entries;
  }

 private:
  const CLI::App* app_;
};

}  // namespace tailwave
