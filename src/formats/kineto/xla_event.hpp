#pragma once

#include "formats/kineto/kineto_event.hpp"

// JAX and TensorFlow write Kineto's container through XLA's profiler. Their events have no `cat`,
// and their arguments tell what they are.
namespace tailwave {

void read_xla_argument(KinetoEvent& event, std::string_view key, std::string_view text);

/// Of the host's other events, it keeps those named `range`, as ranges.
void add_xla_event(TraceBuilder& builder, KinetoEvent event, std::string_view name,
                   std::string_view range);

}  // namespace tailwave
