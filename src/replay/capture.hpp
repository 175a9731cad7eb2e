#pragma once

#include <cupti.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "replay/operation.hpp"
#include "replay/program_memory.hpp"
#include "replay/refusal.hpp"

namespace tailwave {

/// Accounts for every driver call from the first instance's start to the last one's end.
/// Its functions throw Refusal.
class Capture {
 public:
  /// `textures` are the handles of the program's texture and surface objects.
  explicit Capture(const std::set<std::uint64_t>& textures) : textures_(&textures) {}

  /// After a pause, the host's time for the task counts from its end.
  void begin_task(std::string_view name, std::optional<Ns> pause_end_ns);
  void end_task();

  /// Call as the driver call starts. `host_now_ns` is a clock that stands while the program waits.
  void enter(Effect effect, const CUpti_CallbackData& call, Ns host_now_ns);
  void leave(Effect effect, const CUpti_CallbackData& call);

  /// Waits for the GPU, and copies the program's results.
  void finish();

  CUcontext context = nullptr;
  std::vector<Task> tasks;
  ProgramMemory memory;
  std::set<std::string> host_stalls;  ///< The calls in which the program waited or allocated.
  Ns last_operation_ns = 0;           ///< On the host's clock.

 private:
  void add(const CUpti_CallbackData& call, Ns host_now_ns);
  void find_pointers(Operation& operation, CUstream stream);

  const std::set<std::uint64_t>* textures_;
  Task open_;
  CUstream stream_ = nullptr;
};

}  // namespace tailwave
