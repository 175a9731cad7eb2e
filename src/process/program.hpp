#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment_variables.hpp"

namespace tailwave {

/// A file that is installed with tailwave, by its path from the installation's root.
/// Throws RunError if it is missing.
std::filesystem::path installed_file(std::string_view relative);

/// The variables that load one of tailwave's libraries into a program and its children.
/// Throws InputError if another tool has set them.
Variables injection_variables(std::string_view library);

/// As a shell would find it.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Throws InputError unless the first word names a program that can be run.
void check_program(const std::vector<std::string>& words);

/// Replaces this process, which must be a fork. If that fails, it ends as a shell's child would.
[[noreturn]] void become_program(const std::vector<std::string>& words, const Variables& variables);

/// Runs the program as if it stood in tailwave's place: the streams are its own, and it gets the
/// signals that are sent to tailwave. Returns its wait status.
int run_in_place(const std::vector<std::string>& words, const Variables& variables);

/// Returns the exit status in a wait status, or else dies of the same signal.
int end_like(int wait_status);

}  // namespace tailwave
