#pragma once

#include <string_view>

#include "replay/refusal.hpp"
#include "trace/call_table.hpp"

namespace tailwave {

/// Says what the function is, and what to do about it.
Refusal refusal_of(std::string_view function);

}  // namespace tailwave
