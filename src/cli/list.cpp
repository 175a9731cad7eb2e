#include <fmt/format.h>

#include "cli/command.hpp"
#include "report/render/terminal.hpp"
#include "sweep/parameter_values.hpp"
#include "workloads/builtin.hpp"

namespace tailwave {
namespace {

void describe(const WorkloadInfo& workload) {
  const Table table = tabulate<Parameter>(
      workload.parameters, {{"", "Parameter", Style::text, &Parameter::name},
                            {"", "Default", Style::text,
                             [](const Parameter& p) {
                               return p.replaces.empty() ? p.fallback : "replaces " + p.replaces;
                             }},
                            {"", "Meaning", Style::text, &Parameter::help},
                            {"", "Values", Style::text, valid_values}});
  fmt::print("{}: {}\n{}\n", workload.name, workload.summary, to_terminal(table));
}

}  // namespace

void add_list(CLI::App& app, Invocation& /*invocation*/) {
  CLI::App& command = *app.add_subcommand("list", "Show the workloads and their parameters");
  command.footer("Example:\n  tailwave list");
  command.callback([] {
    for (const WorkloadInfo& workload : builtin_workloads()) {
      describe(workload);
    }
  });
}

}  // namespace tailwave
