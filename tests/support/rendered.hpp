#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "report/run/run_report.hpp"
#include "support/csv_rows.hpp"

namespace tailwave::testing {

inline Report render_run(const tailwave::Run& run) { return render_run(run, CsvStyle::plain); }

inline std::string file(const Report& report, std::string_view path) {
  const auto found = std::ranges::find(report.files, path, &File::path);
  return found != report.files.end() ? found->content : "missing";
}

}  // namespace tailwave::testing
