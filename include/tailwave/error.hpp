#pragma once

#include <stdexcept>

namespace tailwave {

/// Bad usage or input: exit status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A GPU or run failure: exit status 3.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// This configuration cannot run on this GPU, for example for lack of memory. Others still can.
struct DoesNotFit : RunError {
  using RunError::RunError;
};

}  // namespace tailwave
