#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "report/render/report.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace tailwave::fuzz {

/// Each target defines this. It may throw InputError, and nothing else.
void try_input(std::string_view bytes);

/// Throws an error that counts as a find.
void expect(bool holds, const char* what);

/// Its text is printable, and it has no figure that is not a number.
void check_report(const Report& report, std::string_view input);

/// Replaces this process's one scratch file.
const std::filesystem::path& stored(std::string_view bytes);

/// All that `tailwave analyze` does with a trace, with and without a range.
void analyze(const std::filesystem::path& trace, std::string_view input);

}  // namespace tailwave::fuzz
