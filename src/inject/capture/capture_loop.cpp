// The part of the CaptureSession that makes an instance of each pass of the program's main loop.
#include "inject/capture/call_reader.hpp"
#include "inject/capture/capture_session.hpp"

namespace tailwave {

LoopCall CaptureSession::as_loop_call(const CallClass& kind, const CUpti_CallbackData& call) const {
  const bool launches = kind.effect == Effect::launches && call.symbolName != nullptr;
  LoopCall each{
      .name = std::hash<std::string_view>()(launches ? call.symbolName : call.functionName),
      .kernels = launches ? 1 : 0};
  if (kind.effect == Effect::waits) {
    each.wait =
        kind.kind == CallKind::device_sync ? LoopCall::Wait::device : LoopCall::Wait::stream;
  } else if (kind.effect == Effect::launches_graph) {
    CUgraphExec graph = params_of<cuGraphLaunch_params>(call).hGraph;
    each.kernels = program_.graphs.size_of(graph);
    each.buffers = {reinterpret_cast<Address>(graph)};
  } else if (plan_.treatment() != Treatment::time ||
             !loops_->running()) {  // Or it would slow the timed passes.
    each.buffers = possible_pointers(arguments_of_work(call));
    std::erase_if(each.buffers, [&](Address value) { return !program_.allocations.hold(value); });
  }
  return each;
}

void CaptureSession::follow_loop(const CallClass& kind, const CUpti_CallbackData& call) {
  using Mark = LoopFinder::Mark;
  if (program_.graphs.being_built()) {
    return;
  }
  const Mark mark = loops_->add(as_loop_call(kind, call));
  if (writer_) {
    mailbox_->kernels = loops_->kernels();
  }
  // A pass that the loop does not finish is of no use, and the file keeps what it had.
  if (mark == Mark::loop || (mark == Mark::overdue && capturing_)) {
    builder_.reset();
    observations_.reset();
    capturing_ = recording_ = false;
    instance_token_ = 0;
    instance_ = {};
    plan_ = CapturePlan::of_warm_loop();
    loop_start_ns_ = program_now();
  }
  if (mark != Mark::loop && mark != Mark::pass) {
    return;
  }
  if (instance_token_ != 0) {
    close_instance();
  }
  if (observations_) {
    mailbox_->kernels_in_loop = loops_->kernels_in_loop();
  }
  open_instance("step", ++last_token_);
}

}  // namespace tailwave
