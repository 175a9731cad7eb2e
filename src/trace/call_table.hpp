#pragma once

#include <cstdint>
#include <string_view>

#include "tailwave/trace_builder.hpp"

namespace tailwave {

/// What a call means for a capture.
enum class Effect : std::uint8_t {
  unknown,   ///< It may do anything.
  harmless,  ///< Changes no device memory.
  launches,
  transfers,  ///< A copy or memset.
  launches_graph,
  calls_host,
  waits,  ///< The time in it is not the host's own work.
  polls,
  allocates,
  releases,        ///< Device memory, by its address.
  releases_other,  ///< Host memory, or memory that has no address.
  loads_module,
  changes_texture,
  changes_graph,    ///< An instantiated one.
  captures_stream,  ///< It begins or ends that.
  ends_context,     ///< Or may.
};

struct CallClass {
  CallKind kind = CallKind::other;  ///< As a trace stores it.
  Effect effect = Effect::unknown;  ///< Of use for the driver's functions only.

  bool blocks_host() const {
    return effect == Effect::waits || kind == CallKind::copy_blocking ||
           kind == CallKind::allocate || kind == CallKind::release;
  }
};

/// For a function of the runtime, the driver or HIP, whatever its variant (`_ptsz`, `_v7000`).
CallClass classify_call(std::string_view function);

}  // namespace tailwave
