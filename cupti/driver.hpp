#pragma once

#include <cuda.h>

#include <source_location>

#include "tailwave/device.hpp"

namespace tailwave {

/// A symbol of the driver library, which is loaded on first use so that tailwave starts without
/// it. Throws RunError if either is missing.
void* driver_symbol(const char* name);

/// Throws DoesNotFit when memory ran out, and RunError on any other failure.
void check(CUresult status, std::source_location where = std::source_location::current());

/// The driver must be initialised. Makes no context.
Device describe_device(int ordinal);

}  // namespace tailwave

// cuda.h renames functions to their current version, and only a macro can see the new name as text.
#define TAILWAVE_DRIVER_TEXT(name) #name
#define TAILWAVE_DRIVER(name)                                                          \
  ([] {                                                                                \
    static void* const loaded = ::tailwave::driver_symbol(TAILWAVE_DRIVER_TEXT(name)); \
    return reinterpret_cast<decltype(&(name))>(loaded);                                \
  }())
