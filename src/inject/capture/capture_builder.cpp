#include "inject/capture/capture_builder.hpp"

#include <algorithm>
#include <utility>

#include "inject/capture/call_reader.hpp"
#include "inject/capture/call_stack.hpp"
#include "inject/capture/current_context.hpp"
#include "runner/environment.hpp"

// The order of calls. capture_contents.cpp has the code and the memory that they need.
namespace tailwave {
namespace {

constexpr std::size_t most_operations = 1'000'000;

OpKind kind_of(Action action) {
  constexpr std::array kinds = {OpKind::kernel, OpKind::device_copy, OpKind::memset,
                                OpKind::upload, OpKind::download,    OpKind::graph};
  return kinds.at(static_cast<std::size_t>(action));
}

}  // namespace

CaptureBuilder::CaptureBuilder(ProgramState& program, CaptureWriter& writer, ChunkStore& chunks,
                               Ns start_ns)
    : program_(&program),
      writer_(&writer),
      chunks_(&chunks),
      last_ns_(start_ns),
      last_call_ns_(start_ns) {
  capture_.python = is_python_process();
}

void CaptureBuilder::begin_task(std::string_view name, std::optional<Ns> pause_end_ns) {
  if (pause_end_ns && work_ == work_at_open_) {
    last_ns_ = last_call_ns_ = *pause_end_ns;
    own_work_ns_ = 0;
  }
  capture_.task_names.emplace_back(name);
  inside_task_ = true;
  work_at_open_ = work_;
}

void CaptureBuilder::end_task() {
  if (std::exchange(work_at_open_, work_) == work_) {
    throw Refusal(fmt::format("instance {} of \"{}\" puts no work on the GPU", task_ + 1,
                              capture_.task_names.back()),
                  "Choose a range that encloses the launches");
  }
  inside_task_ = false;
  ++task_;
}

void CaptureBuilder::enter(Effect effect, const CUpti_CallbackData& call, const CallSite& site,
                           Ns now) {
  const Ns outside = now - std::exchange(last_call_ns_, now);
  own_work_ns_ += outside > longest_dispatch_ns ? outside : 0;
  const Origin origin = {call.correlationId, index_of(site.stack), now, site.new_frames};
  const std::string_view name = call_name(call.functionName);
  switch (effect) {
    case Effect::launches:
    case Effect::transfers:
      return queue({read_call(call)}, call, origin);
    case Effect::launches_graph: {
      const auto& p = params_of<cuGraphLaunch_params>(call);
      std::vector<Draft> drafts;
      for (const GraphNode& node : program_->graphs.nodes_of(p.hGraph)) {
        for (const Extent& extent : node.allocations) {
          allocated({extent});
        }
        for (Draft draft : node.enabled ? node.drafts : std::vector<Draft>()) {
          draft.stream = stream_of(call, p.hStream);
          draft.operation.in_graph = true;
          draft.operation.launch_stack = origin.stack;
          draft.site = node.site;
          drafts.push_back(std::move(draft));
        }
      }
      return queue(std::move(drafts), call, origin);
    }
    case Effect::calls_host:
      return program_->graphs.swallows(stream_of(call, params_of<CUstream>(call)))
                 ? void()
                 : add_wait(call, Waiting::wait, origin);
    case Effect::allocates:
    case Effect::releases:
    case Effect::releases_other:
    case Effect::waits:
      return name.ends_with("Async") ? void() : add_wait(call, Waiting::wait, origin);
    case Effect::ends_context:
      return note_results();
    case Effect::unknown:
      throw Refusal(fmt::format("it calls {}, which cannot be captured", name));
    default:
      return;
  }
}

void CaptureBuilder::leave(Effect effect, const CUpti_CallbackData& call, Ns now) {
  last_call_ns_ = now;
  const bool queues =
      effect == Effect::launches || effect == Effect::transfers || effect == Effect::launches_graph;
  if (*static_cast<const CUresult*>(call.functionReturnValue) != CUDA_SUCCESS) {
    while (queues && !correlations_.empty() && correlations_.back() == call.correlationId) {
      work_ -= capture_.operations.back().action != Action::wait ? 1 : 0;
      capture_.operations.pop_back();
      correlations_.pop_back();
    }
  } else if (effect == Effect::polls && !capture_.operations.empty() &&
             capture_.operations.back().action != Action::wait) {
    add_wait(call, Waiting::poll, {call.correlationId, 0, now});
  } else if (queues && !host_writes_.empty() && !program_->graphs.being_built()) {
    wait_for_gpu();
    host_writes_.changes();  // These are the GPU's.
  }
}

void CaptureBuilder::wait_for_gpu() const {
  if (program_->graphs.being_built()) {
    throw Refusal("it runs other work while it builds a graph",
                  "Build the graph before the range, or pass over this instance with --skip");
  }
  check(TAILWAVE_DRIVER(cuCtxSynchronize)());
}

void CaptureBuilder::queue(std::vector<Draft> drafts, const CUpti_CallbackData& call,
                           const Origin& origin) {
  std::erase_if(drafts, [&](const Draft& draft) {
    const std::optional<Transfer>& transfer = draft.operation.transfer;
    return (transfer && transfer->bytes() == 0) || program_->graphs.swallows(draft.stream);
  });
  if (drafts.empty()) {
    return;
  }
  if (context_ == nullptr) {
    begin(call.context);
  } else if (context_ != call.context) {
    throw Refusal("it uses several GPUs or contexts");
  }
  results_noted_ = false;
  add_host_writes(origin);
  bool blocks = classify_call(call.functionName).kind == CallKind::copy_blocking;
  for (Draft& draft : drafts) {
    Operation& operation = draft.operation;
    if (operation.kernel) {
      complete_kernel(draft);
    } else if (operation.transfer) {
      complete_copy(operation);
      blocks |= operation.action == Action::download && operation.transfer->pageable;
    }
    operation.stream = streams_.try_emplace(draft.stream, streams_.size()).first->second;
    work_ += operation.action != Action::wait ? 1 : 0;
    add(std::move(operation), origin);
    if (draft.site) {
      // The frames of a node count as called by its graph's launch.
      Operation& added = capture_.operations.back();
      added.stack = index_of(draft.site->stack);
      added.new_frames = &draft == drafts.data() ? origin.new_frames.transform([&](int frames) {
        return frames + static_cast<int>(draft.site->stack.size());
      })
                                                 : draft.site->new_frames;
    }
  }
  // A copy within the GPU never holds the host up.
  if (blocks && capture_.operations.back().action != Action::copy) {
    add_wait(call, Waiting::wait, origin);
  }
}

void CaptureBuilder::add_wait(const CUpti_CallbackData& call, Waiting waiting,
                              const Origin& origin) {
  add({.action = Action::wait,
       .name = std::string(call_name(call.functionName)),
       .waiting = waiting},
      origin);
}

void CaptureBuilder::add(Operation operation, const Origin& origin) {
  if (capture_.operations.size() == most_operations) {
    throw Refusal(fmt::format("it has over {} operations", most_operations),
                  "Choose a smaller range");
  }
  operation.task = task_;
  operation.between = !inside_task_;
  operation.stack = origin.stack;
  const bool same_call = !correlations_.empty() && correlations_.back() == origin.correlation;
  operation.new_frames = same_call && origin.new_frames ? 0 : origin.new_frames;
  // Another thread's call can have begun earlier.
  operation.host_ns = std::max<Ns>(origin.now - std::exchange(last_ns_, origin.now), 0);
  operation.own_work_ns = std::exchange(own_work_ns_, 0);
  capture_.operations.push_back(std::move(operation));
  correlations_.push_back(origin.correlation);
}

void CaptureBuilder::begin(CUcontext context) {
  context_ = context;
  wait_for_gpu();
  capture_.environment = describe_environment();
  check(TAILWAVE_DRIVER(cuCtxGetLimit)(&capture_.stack_bytes, CU_LIMIT_STACK_SIZE));
  check(TAILWAVE_DRIVER(cuCtxGetLimit)(&capture_.heap_bytes, CU_LIMIT_MALLOC_HEAP_SIZE));
  const std::vector<Allocation> allocations = program_->allocations.usable();
  capture_.chunks = chunks_->take(allocations);
  released_.clear();
  for (const Allocation& allocation : allocations) {
    allocated(allocation);
  }
}

void CaptureBuilder::note_results() {
  if (context_ == nullptr || std::exchange(results_noted_, true)) {
    return;
  }
  const CurrentContext current(context_);
  wait_for_gpu();
  std::vector<Extent> unknown = released_;
  for (const Allocation& allocation : capture_.allocations) {
    // The host may have written it since.
    if (allocation.kind != MemoryKind::device) {
      unknown.push_back(allocation.extent);
    }
  }
  const Bytes gone = bytes_of(unknown);
  std::vector<Extent> kept;
  kept.reserve(capture_.chunks.size());
  for (const Chunk& chunk : capture_.chunks) {
    kept.push_back(within(gone, chunk.extent).empty() ? chunk.extent : Extent());
  }
  const std::vector<std::uint64_t> digests = table_of(kept).digests();
  for (std::size_t i = 0; i < kept.size(); ++i) {
    capture_.chunks[i].final_digest = kept[i].size() > 0 ? std::optional(digests[i]) : std::nullopt;
  }
}

Capture CaptureBuilder::finish(GroupRecords::Taken& records) {
  // From the end, because our own copies come before those of the call that they are made for.
  for (std::size_t i = correlations_.size(); i-- > 0;) {
    Operation& operation = capture_.operations[i];
    operation.gpu_ns =
        records.claim_last(correlations_[i], kind_of(operation.action),
                           operation.kernel ? std::string_view(operation.kernel->symbol) : "");
  }
  capture_.stacks.resize(stacks_.size());
  for (const auto& [stack, index] : stacks_) {
    capture_.stacks[index] = stack;
  }
  // A variable can be met as the target of a copy before its module is known.
  std::vector<Extent> variables;
  for (const Module& module : capture_.modules) {
    std::ranges::transform(module.variables, std::back_inserter(variables), &Variable::extent);
  }
  const auto is_variable = [all = bytes_of(variables)](const auto& each) {
    return !within(all, each.extent).empty();
  };
  std::vector<Extent> dropped;
  std::erase_if(capture_.allocations, [&](const Allocation& allocation) {
    return is_variable(allocation) && dropped.emplace_back(allocation.extent).size() > 0;
  });
  std::erase_if(capture_.chunks, [all = bytes_of(dropped)](const Chunk& chunk) {
    return !within(all, chunk.extent).empty();
  });
  return std::move(capture_);
}

}  // namespace tailwave
