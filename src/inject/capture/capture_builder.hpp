#pragma once

#include <map>
#include <set>

#include "inject/capture/graphs.hpp"
#include "inject/capture/group_records.hpp"
#include "inject/capture/resources.hpp"
#include "inject/capture/snapshot.hpp"
#include "trace/call_table.hpp"

namespace tailwave {

/// What is known of the program, whether or not it is being captured.
struct ProgramState {
  Allocations allocations;
  Images images;
  Textures textures;
  Graphs graphs;
};

/// Accounts for every driver call from the first instance's start to the last one's end.
/// Its functions throw RunError, after which it is of no more use.
class CaptureBuilder {
 public:
  /// `start_ns` and the other times are of a clock that stands while the program waits.
  CaptureBuilder(ProgramState& program, CaptureWriter& writer, ChunkStore& chunks, Ns start_ns);

  /// After a pause, the host's time for the task counts from its end.
  void begin_task(std::string_view name, std::optional<Ns> pause_end_ns);
  void end_task();

  void enter(Effect effect, const CUpti_CallbackData& call, const CallSite& site, Ns now);
  void leave(Effect effect, const CUpti_CallbackData& call, Ns now);
  void allocated(const Allocation& allocation);
  void released(const Extent& extent) { released_.push_back(extent); }

  /// How many kernels, copies and memsets it has.
  std::size_t work() const { return work_; }

  /// Waits for the GPU, and notes what the program has computed. Call it before the context ends.
  void note_results();
  Capture finish(GroupRecords::Taken& records);

 private:
  struct Origin {
    std::uint32_t correlation = 0;
    int stack = 0;
    Ns now = 0;
    std::optional<int> new_frames;
  };

  int index_of(const Stack& stack) {
    return stacks_.try_emplace(stack, stacks_.size()).first->second;
  }

  void queue(std::vector<Draft> drafts, const CUpti_CallbackData& call, const Origin& origin);
  void begin(CUcontext context);
  void wait_for_gpu() const;
  void add(Operation operation, const Origin& origin);
  void add_wait(const CUpti_CallbackData& call, Waiting waiting, const Origin& origin);
  void add_host_writes(const Origin& origin);
  void complete_kernel(Draft& draft);
  void complete_copy(Operation& operation);
  int module_of(CUfunction function, const std::string& symbol);
  void add_textures();
  bool captured(Address address) const;
  void take(const Allocation& allocation);

  ProgramState* program_;
  CaptureWriter* writer_;
  ChunkStore* chunks_;
  Capture capture_;
  std::vector<std::uint32_t> correlations_;  ///< For each operation.
  CUcontext context_ = nullptr;
  std::vector<Extent> known_;  ///< Sorted: allocations and variables that are in the capture.
  std::vector<Extent> released_;
  HostWrites host_writes_;
  std::map<std::pair<CUmodule, const Images::Image*>, int> modules_;
  std::map<std::pair<CUmodule, std::string>, int> kernels_;
  std::map<CUstream, int> streams_;
  std::map<Stack, int> stacks_ = {{{}, 0}};
  Ns last_ns_;  ///< Of the latest operation.
  Ns last_call_ns_;
  Ns own_work_ns_ = 0;
  int task_ = 0;
  bool inside_task_ = false;
  std::size_t work_ = 0;
  std::size_t work_at_open_ = 0;
  bool results_noted_ = false;
};

}  // namespace tailwave
