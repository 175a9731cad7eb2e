#include "runner/streams.hpp"

#include <cmath>

namespace tailwave {

Streams::Streams(int count, Priority priority) {
  // A lower number is more urgent, and the runtime clamps one that is out of range.
  int least = 0;
  int greatest = 0;
  check(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  for (int i = 0; i < count; ++i) {
    const int level = priority == Priority::falling ? greatest + i : least - i;
    streams_.push_back(make_stream(priority == Priority::equal ? 0 : level));
    events_.push_back(make_event());
  }
}

void Streams::fork(int count) {
  if (count > 1) {
    check(cudaEventRecord(events_[0].get(), origin()));
  }
  for (int i = 1; i < count; ++i) {
    check(cudaStreamWaitEvent(at(i), events_[0].get()));
  }
}

void Streams::join(int count) {
  for (int i = 1; i < count; ++i) {
    check(cudaEventRecord(events_[i].get(), at(i)));
    check(cudaStreamWaitEvent(origin(), events_[i].get()));
  }
}

void Streams::synchronize() const { check(cudaStreamSynchronize(origin())); }

Ns elapsed_ns(const OwnedEvent& start, const OwnedEvent& end) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
  return std::llround(double{milliseconds} * 1e6);
}

}  // namespace tailwave
