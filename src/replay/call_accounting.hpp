#pragma once

#include <cstdint>
#include <string_view>

#include "replay/refusal.hpp"

namespace tailwave {

/// What a driver call means for a capture.
/// Those from `creates_texture` on matter outside a capture too.
enum class Effect : std::uint8_t {
  refused,
  harmless,  ///< Changes no device memory.
  launches,
  writes,  ///< A copy or memset.
  waits,   ///< Harmless, but the time in it is not the host's own work.
  allocates,
  releases,
  creates_texture,
  begins_graph,
  ends_graph,
  unloads,  ///< Captured kernels may not outlive it.
};

/// Any function that is not known by name is refused.
Effect effect_of(std::string_view function);

/// Says what the function is, and what to do about it.
Refusal refusal_of(std::string_view function);

}  // namespace tailwave
