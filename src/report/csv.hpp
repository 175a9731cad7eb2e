#pragma once

#include <string>

#include "report/table.hpp"

namespace tailwave {

/// RFC 4180, UTF-8. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string to_csv(const Table& table);

}  // namespace tailwave
