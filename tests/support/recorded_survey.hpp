#pragma once

#include "formats/capture/capture_file.hpp"
#include "formats/common/byte_source.hpp"

namespace tailwave::testing {

/// Footprints of a real program on an H200. Each file has two lines: the index of a capture, and
/// what print-survey printed for it.
inline void load_survey(const std::string& name, Capture& capture, Survey& survey) {
  ByteSource source(TAILWAVE_SOURCE_DIR "/tests/data/surveys/" + name + ".jsonl.gz");
  std::string text;
  for (auto piece = source.next(); !piece.empty(); piece = source.next()) {
    text.append(piece.data(), piece.size());
  }
  capture = parse_index(text.substr(0, text.find('\n')));
  survey = parse_survey(text.substr(text.find('\n')));
}

}  // namespace tailwave::testing
