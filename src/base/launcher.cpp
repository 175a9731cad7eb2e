#include "base/launcher.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/crc.hpp>
#include <charconv>

#include "base/environment_variables.hpp"

namespace tailwave {
namespace {

std::optional<int> number_in(const char* name) {
  const std::string text = first_variable({name}).value_or("");
  int number = 0;
  const bool valid = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return valid && number >= 0 ? std::optional(number) : std::nullopt;
}

std::string job_name() {
  boost::crc_32_type crc;
  for (const char* name : {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports", "PMI_KVSNAME",
                           "SLURM_JOB_ID", "SLURM_STEP_ID", "TORCHELASTIC_RUN_ID", "MASTER_PORT"}) {
    const std::string value = first_variable({name}).value_or("") + ';';
    crc.process_bytes(value.data(), value.size());
  }
  return fmt::format("{:08x}", crc.checksum());
}

}  // namespace

std::optional<LauncherRank> launcher_rank() {
  // A batch script has SLURM_PROCID too, but only srun's tasks have the step's size.
  constexpr auto launchers = std::to_array<std::pair<const char*, const char*>>(
      {{"RANK", "WORLD_SIZE"},
       {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
       {"PMI_RANK", "PMI_SIZE"},
       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}});
  for (const auto& [rank, size] : launchers) {
    if (number_in(rank) && number_in(size)) {
      return LauncherRank{*number_in(rank), *number_in(size), job_name()};
    }
  }
  return std::nullopt;
}

}  // namespace tailwave
