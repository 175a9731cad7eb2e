#pragma once

#include <span>
#include <vector>

#include "report/analyze/analysed_file.hpp"
#include "report/render/report.hpp"
#include "report/render/table.hpp"

namespace tailwave {

/// A row for each file and device.
Table devices_table(std::span<const AnalysedFile> files);

/// Where one device's time went, and at which levels of concurrency.
Table time_table(const DeviceAnalysis& device);

/// Costliest first.
std::vector<Located<Finding>> all_findings(std::span<const AnalysedFile> files);
/// Most time saved first.
std::vector<Located<Opportunity>> all_opportunities(std::span<const AnalysedFile> files);

std::vector<File> analysis_csv_files(std::span<const AnalysedFile> files, CsvStyle style);

}  // namespace tailwave
