#include <algorithm>
#include <memory>

#include "cli/command.hpp"
#include "process/interruption.hpp"
#include "sweep/jobs.hpp"
#include "sweep/run_sweep.hpp"
#include "sweep/workload_file.hpp"

namespace tailwave {
namespace {

struct RunOptions {
  std::vector<std::string> workloads;
  std::vector<std::string> parameters;
  std::vector<std::string> connections;
  std::vector<std::string> nvcc_flags;
  PlanOptions plan;
  SweepOptions sweep;
};

int run_command(const RunOptions& options, const std::string& command_line) {
  std::vector<WorkloadInfo> workloads;
  for (const std::string& name : options.workloads) {
    WorkloadInfo workload = is_workload_file(name) ? load_workload_file(name, options.nvcc_flags)
                                                   : builtin_workload(name);
    const auto known = std::ranges::find(workloads, workload.name, &WorkloadInfo::name);
    if (known == workloads.end()) {
      workloads.push_back(std::move(workload));
    } else if (known->create != workload.create) {
      throw InputError("two workloads are called " + workload.name);
    }
  }
  const std::vector<Job> jobs =
      make_jobs(workloads, options.parameters, options.plan, options.connections);
  const Interruption interruption;
  const bool failed =
      run_sweep(jobs, options.sweep, [&] { return begin_run(options.plan, command_line); });
  return failed ? exit_run_failure : exit_done;
}

}  // namespace

void add_run(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand("run", "Time workloads serially and on K streams");
  const auto options = std::make_shared<RunOptions>();
  command
      .add_option("workload", options->workloads,
                  "See 'tailwave list', or your own .cu or .so file. None: the default suite")
      ->type_name("NAME");
  add_list_option(command, "-p,--param", options->parameters,
                  "A parameter's values: n=1M,10M or waves=0.1:4:+0.1")
      ->type_name("NAME=LIST");
  add_plan_options(command, options->plan);
  add_list_option(command, "--connections", options->connections,
                  "Hardware queues, 1 to 32 (default: the environment's)");
  add_list_option(command, "--nvcc-flag", options->nvcc_flags,
                  "For a .cu file, as in --nvcc-flag=-lcublas")
      ->type_name("FLAG");
  SweepOptions& sweep = options->sweep;
  command
      .add_option("--device", sweep.device, "The GPU's CUDA ordinal (default: 0, or the rank's)")
      ->check(CLI::Range(0, 1023));
  command.add_option("--repeat", sweep.repeat, "Run it all this often, as a baseline for compare")
      ->type_name("N")
      ->check(CLI::Range(1, 1000).description(""));
  command
      .add_option("--shard", sweep.shard,
                  "Measure part I of N, from 1. 'auto' takes Slurm's or MPI's rank, and its GPU")
      ->type_name("I/N");
  command.add_flag("--resume", sweep.resume, "Finish the interrupted sweep in the output folder");
  add_output_options(command, sweep.output);
  command.footer(
      "Examples:\n"
      "  tailwave run sort -p n=1M,10M --tasks 4 --streams 1,2,4 -o out\n"
      "  tailwave run sort -p sizes=1M/2M/5M/10M\n"
      "  tailwave run spin -p waves=0.1:4:+0.1 --streams 4 --launch gated\n"
      "  mpirun -n 8 tailwave run --shard auto -o out && tailwave report out");
  command.callback([options, &invocation] {
    invocation.exit_status = run_command(*options, invocation.command_line);
  });
}

}  // namespace tailwave
