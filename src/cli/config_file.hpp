#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <sstream>

#include "tailwave/error.hpp"

namespace tailwave {

/// CLI11's TOML reader, with keys outside any section going to the command that was typed.
class ConfigFile : public CLI::ConfigTOML {
 public:
  explicit ConfigFile(const CLI::App& app) : app_(&app) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& file) const override {
    std::string text(most_bytes + 1, '\0');
    text.resize(file.read(text.data(), std::ssize(text)).gcount());
    if (text.size() > most_bytes) {
      throw InputError("the --config file is over 1 MiB, which is the limit");
    }
    boost::erase_first(text, "\uFEFF");
    std::ranges::replace(text, '\r', '\n');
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
      check_known(item);
    }
    return entries;
  }

 private:
  static constexpr std::size_t most_bytes = 1 << 20;

  void check_known(const CLI::ConfigItem& item) const {
    const auto takes_it = [&](const CLI::App* command) {
      return item.parents == std::vector{command->get_name()} &&
             (command->get_option_no_throw("--" + item.name) != nullptr ||
              command->get_option_no_throw("-" + item.name) != nullptr ||
              command->get_option_no_throw(item.name) != nullptr);
    };
    if (app_->get_subcommands(takes_it).empty()) {
      throw InputError("unknown key '" + item.fullname() +
                       "' in the --config file. The keys are the command's long options");
    }
  }

  const CLI::App* app_;
};

}  // namespace tailwave
