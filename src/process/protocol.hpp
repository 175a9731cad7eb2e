#pragma once

#include <exception>
#include <string_view>

#include "tailwave/result.hpp"

// How a measuring process hands its results to the command line: a line for each part of the run
// as it is finished, so that a crash or Ctrl-C loses only the part in hand.
namespace tailwave {

void send_part(int descriptor, const Run& part);

/// Ends the whole command with this error.
void send_error(int descriptor, const std::exception& error);

/// Throws the InputError or RunError that was sent.
Run receive_part(std::string_view line);

}  // namespace tailwave
