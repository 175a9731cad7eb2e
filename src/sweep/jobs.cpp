#include "sweep/jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sweep/parameter_values.hpp"
#include "workloads/builtin.hpp"

namespace tailwave {
namespace {

/// How many tasks a parameter such as `sizes=1M/2M` describes, or 0 without one.
int listed_tasks(const WorkloadInfo& workload, const Arguments& arguments) {
  for (const Parameter& parameter : workload.parameters) {
    if (parameter.type == Parameter::Type::counts && arguments.has(parameter.name)) {
      return static_cast<int>(arguments.counts(parameter.name).size());
    }
  }
  return 0;
}

class JobList {
 public:
  explicit JobList(const PlanOptions& options) : options_(&options) {}

  void add(const WorkloadInfo& workload, std::span<const std::string> parameters, int default_tasks,
           int connections) {
    for (const Arguments& arguments : expand_parameters(workload, parameters)) {
      const int listed = listed_tasks(workload, arguments);
      if (listed > most_tasks) {
        throw InputError(
            fmt::format("{} sizes are over the limit of {} tasks", listed, most_tasks));
      }
      for (const Plan& plan : make_plans(*options_, listed > 0 ? listed : default_tasks)) {
        if (plan.tasks < listed) {
          throw InputError(fmt::format("{} sizes need at least {} tasks, not --tasks {}", listed,
                                       listed, plan.tasks));
        }
        const Job job{&workload, {workload.name, arguments, plan, connections}};
        check_row_count(rows_ += plan.schedules.size());
        jobs_.push_back(job);
      }
    }
  }

  void add_suite(int connections) {
    const auto first = std::ssize(jobs_);
    for (const SuiteEntry& entry : default_suite()) {
      add(builtin_workload(entry.workload), entry.parameters, entry.tasks, connections);
    }
    // --tasks can make two entries of the suite the same.
    for (auto job = jobs_.begin() + first; job != jobs_.end();) {
      const bool repeats =
          std::ranges::count(jobs_.begin() + first, job, job->experiment, &Job::experiment) > 0;
      job = repeats ? jobs_.erase(job) : job + 1;
    }
  }

  std::vector<Job> take() && { return std::move(jobs_); }

 private:
  const PlanOptions* options_;
  std::vector<Job> jobs_;
  std::size_t rows_ = 0;
};

}  // namespace

const WorkloadInfo& builtin_workload(const std::string& name) {
  std::vector<std::string> names;
  for (const WorkloadInfo& workload : builtin_workloads()) {
    if (workload.name == name) {
      return workload;
    }
    names.push_back(workload.name);
  }
  throw InputError(
      fmt::format("unknown workload '{}'. The choices are: {}", name, fmt::join(names, ", ")));
}

std::vector<Job> make_jobs(std::span<const WorkloadInfo> workloads,
                           std::span<const std::string> parameters, const PlanOptions& options,
                           std::span<const std::string> connections) {
  if (workloads.empty() && !parameters.empty()) {
    throw InputError("-p needs a workload, as in: tailwave run sort -p n=1M");
  }
  check_parameter_names(workloads, parameters);
  JobList jobs(options);
  for (const int count :
       connections.empty() ? std::vector{0} : parse_counts("--connections", connections, 32)) {
    for (const WorkloadInfo& workload : workloads) {
      jobs.add(workload, parameters, Plan().tasks, count);
    }
    if (workloads.empty()) {
      jobs.add_suite(count);
    }
  }
  return std::move(jobs).take();
}

}  // namespace tailwave
