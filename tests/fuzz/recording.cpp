#include <bit>

#include "formats/recording/recording_encoder.hpp"
#include "fuzz/support.hpp"

/// The input is a block's payload, which would otherwise never pass its checksum. Then it stands
/// again, as what follows that block.
void tailwave::fuzz::try_input(std::string_view bytes) {
  using namespace recording;
  const auto header = std::bit_cast<std::array<char, sizeof(BlockHeader)>>(
      BlockHeader{static_cast<std::uint32_t>(bytes.size()), checksum(bytes)});
  std::string file = Encoder::file_header().append(header.begin(), header.end()).append(bytes);
  analyze(stored(file), bytes);
  analyze(stored(file.append(bytes)), bytes);
}
