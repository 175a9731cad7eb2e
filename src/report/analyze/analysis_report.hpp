#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "report/analyze/analysed_file.hpp"
#include "report/render/report.hpp"

namespace tailwave {

/// So many devices get a section of their own. The CSV files hold them all.
inline constexpr std::size_t most_device_sections = 8;

Report render_analysis(std::span<const AnalysedFile> files, std::span<const std::string> more_notes,
                       const std::string& command_line, CsvStyle style);

}  // namespace tailwave
