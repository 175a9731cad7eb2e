#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "report/render/table.hpp"
#include "tailwave/plan.hpp"

namespace tailwave {

enum class CsvStyle : std::uint8_t { plain, excel, excel_semicolon };
template <>
inline constexpr auto enum_names<CsvStyle> =
    std::to_array<std::string_view>({"plain", "excel", "excel-semicolon"});

/// RFC 4180, UTF-8. Text that a spreadsheet would run as a formula gets a leading apostrophe, and
/// text that starts like a number is quoted.
std::string to_csv(const Table& table, CsvStyle style);

}  // namespace tailwave
