#include "report/run/run_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/common/kernel_fields.hpp"
#include "report/run/verdict_text.hpp"

namespace tailwave {
namespace {

using enum Style;
using Line = EvaluatedRow;
using Getter = std::function<Cell(const Line&)>;

const Experiment& experiment_of(const Line& line) { return *line.evaluation->experiment; }
const RowFigures& figures_of(const Line& line) { return line.evaluation->of(*line.row); }

Getter constant(const Cell& value) {
  return [=](const Line&) { return value; };
}

Getter figure(std::optional<double> RowFigures::* value, double scale = 1) {
  return [=](const Line& line) {
    const std::optional<double>& known = figures_of(line).*value;
    return known ? Cell(*known * scale) : Cell();
  };
}

template <class Whole>
Getter figure(std::optional<Whole> RowFigures::* whole, double Whole::* part, double scale = 1) {
  return [=](const Line& line) {
    const std::optional<Whole>& known = figures_of(line).*whole;
    return known ? Cell(*known.*part * scale) : Cell();
  };
}

constexpr double to_us = 1e-3;

/// These come last in a file, so that the columns before them keep their places.
std::vector<Field<Line>> variant_fields() {
  return {{"remedy", "", text, [](const Line& l) { return name_of(l.row->schedule.remedy); }},
          {"priority", "", text, [](const Line& l) { return name_of(l.row->schedule.priority); }}};
}

/// The columns that say which row this is, in results.csv and kernels.csv.
std::vector<Field<Line>> key_fields() {
  return {
      {"workload", "", text, [](const Line& l) { return experiment_of(l).workload; }},
      {"params", "", text, [](const Line& l) { return experiment_of(l).arguments.joined(); }},
      {"tasks", "", number, [](const Line& l) { return experiment_of(l).plan.tasks; }},
      {"streams", "", number, [](const Line& l) { return l.row->schedule.streams; }},
      {"launch", "", text, [](const Line& l) { return name_of(l.row->schedule.launch); }},
      {"order", "", text, [](const Line& l) { return name_of(l.row->schedule.order); }},
      {"cache", "", text, [](const Line& l) { return name_of(experiment_of(l).plan.cache); }},
      {"connections", "", number, [](const Line& l) { return experiment_of(l).connections; }},
  };
}

std::vector<Field<Line>> schedule_fields() {
  return {{"", "Launch", text, [](const Line& l) { return name_of(l.row->schedule.launch); }},
          {"", "Schedule", text, [](const Line& l) { return streams_text(l.row->schedule); }}};
}

std::vector<Field<Line>> time_fields() {
  const auto speedup_with_bounds = [](const Line& l) {
    const auto& known = figures_of(l).speedup;
    return known && !l.row->schedule.serial() ? Cell(interval_text(*known)) : Cell();
  };
  return {
      {"status", "", text, [](const Line& l) { return l.row->ok() ? "ok" : l.row->reason; }},
      {"samples", "", number,
       [](const Line& l) { return l.row->ok() ? Cell(l.row->samples.size()) : Cell(); }},
      {"median_us", "Time", microseconds, figure(&RowFigures::time, &Interval::value, to_us)},
      {"ci_low_us", "", microseconds, figure(&RowFigures::time, &Interval::low, to_us)},
      {"ci_high_us", "", microseconds, figure(&RowFigures::time, &Interval::high, to_us)},
      {"baseline_us", "", microseconds, figure(&RowFigures::baseline_ns, to_us)},
      {"", "Speed-up", speedup, speedup_with_bounds},
      {"speedup", "", speedup, figure(&RowFigures::speedup, &Interval::value)},
      {"speedup_low", "", speedup, figure(&RowFigures::speedup, &Interval::low)},
      {"speedup_high", "", speedup, figure(&RowFigures::speedup, &Interval::high)},
      {"speedup_vs_serial_live", "Over serial live", speedup,
       figure(&RowFigures::speedup_vs_serial_live)},
      {"overlap_share", "Overlap", share,
       [](const Line& l) {
         return figures_of(l).overlap ? figures_of(l).overlap->share() : std::nullopt;
       }},
      {"peak_concurrency", "Peak", number,
       [](const Line& l) {
         return figures_of(l).overlap ? Cell(figures_of(l).overlap->peak_concurrency) : Cell();
       }},
  };
}

std::vector<Field<Line>> gain_fields(bool for_people) {
  const auto title = [&](const char* words) { return for_people ? words : ""; };
  const auto part = [&](const char* name, const char* words, double GainSplit::* member) {
    return Field<Line>{name, title(words), microseconds, figure(&RowFigures::split, member, to_us)};
  };
  return {{"saved_us", title("Saved"), microseconds, figure(&RowFigures::saved_ns, to_us)},
          {"traced_saved_us", title("Saved, traced"), microseconds,
           figure(&RowFigures::traced_saved_ns, to_us)},
          part("gap_gain_us", "Gap", &GainSplit::gap),
          part("copy_gain_us", "Copy", &GainSplit::copy),
          part("underfill_gain_us", "Underfill", &GainSplit::underfill),
          part("tail_gain_us", "Tail", &GainSplit::tail),
          part("sharing_gain_us", "Sharing", &GainSplit::sharing)};
}

std::vector<Field<Line>> idle_fields(bool for_people) {
  return {{"idle_share", for_people ? "Idle slots, observed" : "", share,
           figure(&RowFigures::idle_share)},
          {"model_idle_share", for_people ? "Idle slots, wave model" : "", share,
           figure(&RowFigures::model_idle_share)}};
}

std::vector<Field<Line>> further_fields() {
  const auto argument = [](const Line& l, const char* name) {
    const Arguments& arguments = experiment_of(l).arguments;
    return arguments.has(name) ? std::optional(arguments.real(name)) : std::nullopt;
  };
  return {
      {"n", "", number, [=](const Line& l) { return argument(l, "n"); }},
      {"waves", "", number,
       [=](const Line& l) {
         return argument(l, "waves") ? argument(l, "waves") : figures_of(l).waves;
       }},
      {"iterations", "", number, [](const Line& l) { return experiment_of(l).plan.iterations; }},
      {"speedup_vs_as_written", "Over as-written", speedup,
       figure(&RowFigures::speedup_vs_as_written)},
      {"model_speedup", "Wave model", speedup, figure(&RowFigures::model_speedup)},
      {"tracing_shift", "Tracing added", share, figure(&RowFigures::tracing_shift)},
      {"graph_build_us", "", microseconds,
       [](const Line& l) {
         const auto ns = static_cast<double>(l.row->graph_build_ns);
         return ns > 0 ? Cell(ns * to_us) : Cell();
       }},
      {"stream_of_task", "", text,
       [](const Line& l) { return fmt::format("{}", fmt::join(l.row->stream_of_task, " ")); }},
      {"note", "", text, [](const Line& l) { return figures_of(l).note; }},
  };
}

std::vector<Field<Line>> joined(std::initializer_list<std::vector<Field<Line>>> groups) {
  std::vector<Field<Line>> all;
  for (const auto& group : groups) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

struct KernelLine {
  Line line;
  KernelSummary kernel;
  std::optional<double> slowdown;
};

void add_kernels(const Line& line, std::vector<KernelLine>& kernels) {
  const auto summarise = [](const Row* row) {
    return row != nullptr && row->records ? summarise_kernels(*row->records, row->records->ops)
                                          : std::vector<KernelSummary>();
  };
  const auto mean = [](const KernelSummary& kernel) {
    return static_cast<double>(kernel.total_ns) / static_cast<double>(kernel.launches);
  };
  const auto serial = summarise(experiment_of(line).serial(line.row->schedule.launch));
  for (const KernelSummary& kernel : summarise(line.row)) {
    const auto alone = std::ranges::find_if(serial, [&](KernelSummary other) {
      other.shape.name = kernel.shape.name;  // Each trace numbers its names in its own way.
      return other.name == kernel.name && other.shape == kernel.shape;
    });
    kernels.push_back({line, kernel,
                       alone != serial.end() && alone->total_ns > 0
                           ? std::optional(mean(kernel) / mean(*alone))
                           : std::nullopt});
  }
}

}  // namespace

std::vector<EvaluatedRow> all_rows(std::span<const Evaluation> evaluations) {
  std::vector<EvaluatedRow> rows;
  for (const Evaluation& evaluation : evaluations) {
    for (const Row& row : evaluation.experiment->rows) {
      rows.push_back({&evaluation, &row});
    }
  }
  return rows;
}

Table results_table(const Run& run, std::span<const Evaluation> evaluations) {
  const std::vector<Field<Line>> origin = {{"run_id", "", text, constant(run.id)},
                                           {"label", "", text, constant(run.label)},
                                           {"date", "", text, constant(run.date)},
                                           {"gpu", "", text, constant(run.environment.device.name)},
                                           {"driver", "", text, constant(run.environment.driver)}};
  return tabulate(
      all_rows(evaluations),
      joined({origin, key_fields(), schedule_fields(), time_fields(), gain_fields(false),
              further_fields(), variant_fields(), idle_fields(false)}));
}

Table gain_table(const Evaluation& evaluation) {
  std::vector<Line> lines = all_rows({&evaluation, 1});
  std::erase_if(lines, [](const Line& line) { return !figures_of(line).split; });
  return tabulate(lines, joined({schedule_fields(), gain_fields(true)}));
}

Table slots_table(const Evaluation& evaluation) {
  std::vector<Line> lines = all_rows({&evaluation, 1});
  std::erase_if(lines, [](const Line& line) { return !line.row->blocks; });
  const auto filled = [](const Line& line) {
    const RowFigures& figures = figures_of(line);
    return figures.split ? Cell((figures.split->underfill + figures.split->tail) * to_us) : Cell();
  };
  return tabulate(
      lines, joined({schedule_fields(),
                     idle_fields(true),
                     {{"", "Speed-up", speedup, figure(&RowFigures::speedup, &Interval::value)},
                      {"", "Saved", microseconds, figure(&RowFigures::saved_ns, to_us)},
                      {"", "Gain that filled slots", microseconds, filled}}}));
}

Table kernels_table(const Run& run, std::span<const EvaluatedRow> rows) {
  std::vector<KernelLine> kernels;
  for (const Line& line : rows) {
    add_kernels(line, kernels);
  }
  std::vector<Field<KernelLine>> fields = {
      {"run_id", "", text, [&](const KernelLine&) { return run.id; }}};
  add_fields(fields, key_fields(), &KernelLine::line);
  add_fields(fields, kernel_fields(), &KernelLine::kernel);
  fields.push_back({"slowdown", "Slowdown", speedup, &KernelLine::slowdown});
  add_fields(fields, variant_fields(), &KernelLine::line);
  return tabulate(kernels, fields);
}

Table verdicts_table(const Run& run, std::span<const Evaluation> evaluations) {
  using Judged = const Evaluation&;
  // An inconclusive or dependent verdict chooses nothing.
  const auto chosen = [](auto read) {
    return [=](Judged e) {
      return e.verdict.advice > Advice::dependent ? Cell(read(e.verdict.choice)) : Cell();
    };
  };
  const auto fastest = [](Launch launch) {
    return [=](Judged e) {
      const Row* row = e.fastest(launch);
      return row != nullptr && e.of(*row).speedup ? Cell(e.of(*row).speedup->value) : Cell();
    };
  };
  return tabulate<Evaluation>(
      {evaluations.begin(), evaluations.end()},
      {{"run_id", "", text, [&](Judged) { return run.id; }},
       {"", "Workload", text, [&](Judged e) { return experiment_title(*e.experiment, run); }},
       {"workload", "", text, [](Judged e) { return e.experiment->workload; }},
       {"params", "", text, [](Judged e) { return e.experiment->arguments.joined(); }},
       {"tasks", "", number, [](Judged e) { return e.experiment->plan.tasks; }},
       {"verdict", "Verdict", text, [](Judged e) { return name_of(e.verdict.advice); }},
       {"streams", "Streams", number,
        chosen([](const Option& o) { return o.row->schedule.streams; })},
       {"order", "", text, chosen([](const Option& o) { return name_of(o.row->schedule.order); })},
       {"speedup_vs_serial_live", "Gain", speedup,
        chosen([](const Option& o) { return o.speedup.value; })},
       {"", "Live", speedup, fastest(Launch::live)},
       {"", "Gated", speedup, fastest(Launch::gated)},
       {"reason", "", text, [&](Judged e) { return verdict_text(e, run.min_gain).joined(); }},
       {"cache", "", text, [](Judged e) { return name_of(e.experiment->plan.cache); }},
       {"connections", "", number, [](Judged e) { return e.experiment->connections; }},
       {"iterations", "", number, [](Judged e) { return e.experiment->plan.iterations; }},
       {"graph_speedup", "", speedup, &Evaluation::graph_speedup},
       {"streams_speedup", "", speedup, &Evaluation::streams_speedup}});
}

}  // namespace tailwave
