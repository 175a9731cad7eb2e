#pragma once

#include <cstdint>
#include <span>

#include "tailwave/record.hpp"

namespace tailwave {

/// Hands the records of a completed CUPTI buffer to `sink`. Needs no GPU.
void decode_buffer(std::span<std::uint8_t> buffer, const RecordSink& sink);

}  // namespace tailwave
