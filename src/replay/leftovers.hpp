#pragma once

#include <span>
#include <vector>

#include "replay/survey.hpp"

namespace tailwave {

/// Some kernels read scratch that they never initialised and ignore it, yet carry bits of it into
/// other scratch: PyTorch's topk does. Poison then shows, although no result depends on it.
///
/// That is so if the poison matters only where the reader overwrites it, and if each buffer that
/// differs is an intermediate one: an operation after its last write reads it, and what that gives
/// does not differ. A shared counter or accumulator fails the second test.
bool only_leftovers_differ(Survey& survey, Footprint& reader, const Footprint& writer,
                           const Difference& found);

/// The words of each buffer, where a buffer runs from one of the sorted `starts` to the next.
std::vector<std::vector<Address>> words_by_buffer(std::vector<Address> words,
                                                  std::span<const Address> starts);

}  // namespace tailwave
