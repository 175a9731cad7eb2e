#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "store/output_folder.hpp"
#include "sweep/measure.hpp"

namespace tailwave {

/// The part of a sweep that this process measures.
struct Shard {
  int number = 1;
  int count = 1;
  std::optional<int> local_rank;  ///< Only if a launcher gave the number.
  std::string job;
};

/// `2/8`, `auto`, or nothing for the whole sweep. Throws InputError.
Shard parse_shard(const std::string& text);

/// Whole experiments are dealt in turn, so a serial baseline stays with its rows, and the long end
/// of a sweep is spread over the shards.
std::vector<Job> jobs_of(const Shard& shard, std::span<const Job> jobs);

/// The same for every shard of one sweep, in every release.
std::string sweep_identity(std::span<const Job> jobs);
/// Whether a stored run is the beginning of this shard's jobs.
bool belongs_to_sweep(const Run& run, const std::string& identity, std::span<const Job> own);

/// A launcher gives all its ranks one folder. Returns the options for this shard's own inside it.
/// Throws InputError if it holds anything but shards of this count.
OutputOptions shard_output(const Shard& shard, OutputOptions options, bool resume);

// For the measuring process.

int device_of_rank(int local_rank);

/// Waits until no other shard measures on this GPU, and keeps them off until the process ends.
void wait_for_turn(const std::string& gpu_uuid);

}  // namespace tailwave
