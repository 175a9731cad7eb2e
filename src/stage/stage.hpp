#pragma once

#include "stage/launcher.hpp"
#include "stage/program_memory.hpp"
#include "stage/progress.hpp"

namespace tailwave {

/// A capture, set up in a process of tailwave's own. A process can have only one.
struct Stage {
  /// The GPU must be current, and reserve_addresses() done.
  explicit Stage(const CaptureFile& from);

  /// Makes memory and variables as they were before the hotspot.
  void rewind() {
    memory.rewind();
    code.rewind();
  }

  const CaptureFile& file;
  const Capture& capture;
  ProgramMemory memory;
  ProgramCode code;
  HostBuffers host;
  Bytes present;  ///< All of the program's bytes that this process has.
};

}  // namespace tailwave
