#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tailwave/record.hpp"

namespace tailwave {

/// A harmless driver call that is recorded like those that matter. Making it shows whether records
/// still arrive.
inline constexpr std::string_view probe_call_name = "cuDriverGetVersion";

/// Whether the calls of this API function become records.
bool call_is_wanted(std::string_view function);

/// Hands the records of a completed CUPTI buffer to `sink`. Needs no GPU.
void decode_buffer(std::span<std::uint8_t> buffer, const RecordSink& sink);

/// The same records in the same order, from a buffer that CUPTI still holds: those of unfinished
/// work have no times yet. The unused rest of the buffer must be zero.
void peek_buffer(std::span<std::uint8_t> buffer, const RecordSink& sink);

}  // namespace tailwave
