#pragma once

#include <cstdint>
#include <string_view>

#include "tailwave/trace_builder.hpp"

namespace tailwave {

/// What a call means for a capture. Those from `creates_texture` on matter outside one too.
enum class Effect : std::uint8_t {
  unknown,   ///< It may do anything.
  harmless,  ///< Changes no device memory.
  launches,
  writes,  ///< A copy or memset to the device.
  reads_back,
  launches_graph,
  calls_host,
  moves_managed,
  waits,  ///< Harmless, but the time in it is not the host's own work.
  allocates,
  releases,        ///< Device memory, by its address.
  releases_other,  ///< Host memory, or memory that has no address.
  creates_texture,
  begins_graph,
  ends_graph,
  unloads,  ///< Captured kernels may not outlive it.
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
