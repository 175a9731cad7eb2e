#include "report/compare/comparison_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "report/compare/key_fields.hpp"

namespace tailwave {
namespace {

using enum Style;
using Line = const ComparedRow&;

double percent(double ratio) { return (ratio - 1) * 100; }

std::optional<double> change_percent(Line row) {
  return row.base.ns && row.fresh.ns ? std::optional(percent(*row.fresh.ns / *row.base.ns))
                                     : std::nullopt;
}

std::string change_text(Line row) {
  const std::optional<double> change = change_percent(row);
  return (change ? fmt::format("{:+.1f}%", *change) : "") +
         (row.ratio ? fmt::format(" ({:+.1f} to {:+.1f})", percent(row.ratio->low),
                                  percent(row.ratio->high))
                    : "");
}

std::string cause_text(Line row) {
  if (row.judgement != Judgement::slower) {
    return row.reason;
  }
  const Standing& was = row.base;
  const Standing& is = row.fresh;
  const bool sped_up = was.speedup && is.speedup && !row.key.schedule->serial();
  std::string speedups = sped_up ? fmt::format("speed-up {} → {}", format_speedup(*was.speedup),
                                               format_speedup(*is.speedup))
                                 : "";
  switch (row.blame) {
    case Blame::unknown:
      return speedups;
    case Blame::serial_too:
      return "serial is slower too";
    case Blame::timed_overlap:
      return "lost overlap, by the times alone: " + speedups;
    case Blame::recorded_overlap:
      break;
  }
  return fmt::format("lost overlap: {} → {} of busy time, {:.1f} → {:.1f} kernels at once{}",
                     format_share(*was.overlap_share), format_share(*is.overlap_share),
                     *was.concurrency, *is.concurrency, sped_up ? ", " + speedups : "");
}

std::function<Cell(Line)> figure(Standing ComparedRow::* side,
                                 std::optional<double> Standing::* value, double scale = 1) {
  return [=](Line row) { return row.*side.*value ? Cell(*(row.*side.*value) * scale) : Cell(); };
}

std::function<Cell(Line)> bound(double Interval::* end) {
  return [=](Line row) { return row.ratio ? Cell(percent(*row.ratio.*end)) : Cell(); };
}

std::string test_case(std::string_view group, std::string_view name, std::string_view element,
                      std::string_view message) {
  const std::string opening =
      fmt::format(R"(    <testcase classname="{}" name="{}")", xml_text(group), xml_text(name));
  return element.empty() ? opening + "/>\n"
                         : fmt::format("{}><{} message=\"{}\"/></testcase>\n", opening, element,
                                       xml_text(message));
}

}  // namespace

Table comparison_table(const std::vector<ComparedRow>& rows) {
  constexpr auto base = &ComparedRow::base;
  constexpr auto fresh = &ComparedRow::fresh;
  std::vector<Field<ComparedRow>> fields = {
      {"", "Workload", text, [](Line row) { return subject_text(row.key); }},
      {"", "Row", text, [](Line row) { return variant_text(row.key); }}};
  add_fields(fields, leading_key_fields(), &ComparedRow::key);
  fields.insert(fields.end(),
                {{"base", "Base", microseconds, figure(base, &Standing::ns, 1e-3)},
                 {"new", "New", microseconds, figure(fresh, &Standing::ns, 1e-3)},
                 {"", "Change", number, change_text},
                 {"change_percent", "", number, change_percent},
                 {"change_low", "", number, bound(&Interval::low)},
                 {"change_high", "", number, bound(&Interval::high)},
                 {"status", "Status", text, [](Line row) { return name_of(row.judgement); }},
                 {"cause", "Cause", text, cause_text}});
  add_fields(fields, further_key_fields(), &ComparedRow::key);
  fields.insert(fields.end(),
                {{"base_speedup", "", speedup, figure(base, &Standing::speedup)},
                 {"new_speedup", "", speedup, figure(fresh, &Standing::speedup)},
                 {"base_overlap_share", "", share, figure(base, &Standing::overlap_share)},
                 {"new_overlap_share", "", share, figure(fresh, &Standing::overlap_share)},
                 {"base_runs", "", number, [](Line row) { return row.base.runs; }},
                 {"new_runs", "", number, [](Line row) { return row.fresh.runs; }}});
  return tabulate(rows, fields);
}

std::string to_junit(const Comparison& comparison, const std::string& verdict) {
  const bool undecided = comparison.result == GateResult::undecided;
  std::string cases =
      test_case("tailwave", "enough rows are conclusive", undecided ? "error" : "", verdict);
  for (Line row : comparison.rows) {
    const std::string cause = cause_text(row);
    cases +=
        test_case(row.key.workload, subject_text(row.key) + ": " + variant_text(row.key),
                  row.fails()                                ? "failure"
                  : row.judgement == Judgement::inconclusive ? "skipped"
                                                             : "",
                  fmt::format("{}{}{}{}{}", name_of(row.judgement), change_percent(row) ? " " : "",
                              change_text(row), cause.empty() ? "" : ": ", cause));
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="tailwave compare" tests="{}" failures="{}" errors="{}" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                     comparison.rows.size() + 1,
                     std::ranges::count_if(comparison.rows, &ComparedRow::fails), undecided ? 1 : 0,
                     comparison.count(Judgement::inconclusive), cases);
}

}  // namespace tailwave
