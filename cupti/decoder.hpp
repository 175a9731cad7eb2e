#pragma once

#include <cstdint>
#include <span>

#include "tailwave/record.hpp"

namespace tailwave {

/// Hands the records of a completed CUPTI buffer to `sink`. Needs no GPU.
void decode_buffer(std::span<std::uint8_t> buffer, const RecordSink& sink);

/// The same records in the same order, from a buffer that CUPTI still holds: those of unfinished
/// work have no times yet. The unused rest of the buffer must be zero.
void peek_buffer(std::span<std::uint8_t> buffer, const RecordSink& sink);

}  // namespace tailwave
