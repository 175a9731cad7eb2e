#pragma once

#include "tailwave/result.hpp"

namespace tailwave {

/// Makes the device current. Throws RunError that says what to do if there is no usable GPU or
/// driver, and InputError if there is no such device.
void select_device(int ordinal);

/// The driver must be initialised. Makes no context.
std::string gpu_uuid(int ordinal);

/// Of the current device and this process.
Environment describe_environment();

/// The hardware queues that this process's streams share.
int connections_in_use();
/// Call it before CUDA starts. 0 leaves them to the environment.
void use_connections(int connections);

}  // namespace tailwave
