#pragma once

#include <fmt/format.h>

#include "tailwave/parameters.hpp"

namespace tailwave {

/// What a row of `tailwave costs` measures. Probes and the report share these names, and stored
/// runs hold them.
struct Measure {
  std::string_view stem;
  std::string_view unit = "us";
  std::string_view suffix;

  std::string name() const { return std::string(stem).append(suffix); }
  Measure mean() const { return {stem, unit, "_mean"}; }
  Measure p99() const { return {stem, unit, "_p99"}; }
  Measure max() const { return {stem, unit, "_max"}; }
};

/// What sets the rows of one measure apart: `param::alive(10)`.
struct Param {
  std::string_view name;

  Argument operator()(const auto& value) const {
    return {std::string(name), fmt::to_string(value)};
  }
};
using Params = std::vector<Argument>;

namespace measure {
inline constexpr Measure first_create{"first_create"}, first_destroy{"first_destroy"},
    create{"create"}, destroy{"destroy"}, create_and_destroy{"create_and_destroy"}, grow{"grow"},
    task{"task"}, create_fresh{"create_fresh"}, record{"record"}, query{"query"},
    synchronize{"synchronize"}, dependency_host{"dependency_host"},
    dependency_gpu{"dependency_gpu"}, fork_join_host{"fork_join_host"},
    fork_join_gpu{"fork_join_gpu"}, call{"call"}, call_in_burst{"call_in_burst"},
    call_to_start{"call_to_start"}, call_and_synchronize{"call_and_synchronize"},
    between_events{"between_events"}, gap{"gap"}, capture{"capture"}, instantiate{"instantiate"},
    update{"update"}, first_launch{"first_launch"}, launch{"launch"}, launch_call{"launch_call"},
    direct{"direct"}, kernel_call{"kernel_call"}, long_direct{"long_direct"},
    long_launch{"long_launch"}, uploads_in_turn{"uploads_in_turn"},
    uploads_at_once{"uploads_at_once"}, pair_in_turn{"pair_in_turn"}, pair_at_once{"pair_at_once"},
    images{"images"}, wait{"wait"}, pipeline{"pipeline"}, last_download{"last_download"},
    chains{"chains"}, short_live{"short_live"}, short_gated{"short_gated"},
    device_memory{"device_memory", "bytes"}, host_memory{"host_memory", "bytes"},
    limit{"limit", "count"}, most_tried{"most_tried", "count"},
    copy_engines{"copy_engines", "count"}, resident{"resident", "count"},
    beside_default{"beside_default", "count"}, foreign_share{"foreign_share", "share"};
}  // namespace measure

namespace param {
inline constexpr Param default_stream{"default"}, alive{"alive"}, behind{"behind"}, bytes{"bytes"},
    connections{"connections"}, in_flight{"in_flight"}, memory{"memory"}, multiple{"multiple"},
    nodes{"nodes"}, order{"order"}, other_kernels{"other_kernels"}, others{"others"},
    pieces{"pieces"}, priority{"priority"}, shape{"shape"}, stream{"stream"}, streams{"streams"},
    timing{"timing"}, us{"us"}, via{"via"}, wait{"wait"}, with{"with"}, work{"work"};
}  // namespace param

}  // namespace tailwave
