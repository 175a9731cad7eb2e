#pragma once

#include <string>
#include <vector>

#include "tailwave/result.hpp"

namespace tailwave {

struct StoredRun {
  Run run;
  std::string path;
  std::string home;  ///< The folder that holds it and, if it is a shard, most likely its fellows.
};

struct JoinedRuns {
  std::vector<Run> runs;
  std::vector<std::string> notes;  ///< Sentences on what is amiss.
};

/// Makes one run of each sweep's shards, with its experiments in the sweep's order. Of a doubled
/// shard the newest counts, and missing ones are named in `stopped`. Throws InputError if they are
/// from different GPU models.
JoinedRuns join_shards(std::vector<StoredRun> shards);

}  // namespace tailwave
