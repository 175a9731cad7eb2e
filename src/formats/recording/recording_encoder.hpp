#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "formats/recording/recording_layout.hpp"

namespace tailwave::recording {

/// Turns entries into the bytes of a recording, a block at a time, in bounded memory.
class Encoder {
 public:
  /// What a recording starts with.
  static std::string file_header();

  void add(const Entry& entry);

  std::size_t pending_bytes() const { return payload_.size(); }

  /// The entries since the last call, or nothing if there were none.
  std::string take_block();

  /// Forgets the pending entries, and all that later ones could have relied on.
  void discard();

 private:
  std::string payload_;
  std::string type_;
  std::unordered_map<std::string, std::int64_t> types_;
  std::size_t type_bytes_ = 0;
  Ns last_time_ = 0;
  std::int64_t last_id_ = 0;
};

}  // namespace tailwave::recording
