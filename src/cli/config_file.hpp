#pragma once

#include <CLI/CLI.hpp>

namespace tailwave {

/// Reads --config files, which are TOML. A section holds the options of the command that it is
/// named after, and keys outside any section go to the command that was typed. Throws InputError.
class ConfigFile : public CLI::ConfigTOML {
 public:
  explicit ConfigFile(const CLI::App& app) : app_(&app) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& file) const override;

 private:
  const CLI::App* app_;
};

}  // namespace tailwave
