#include "process/protocol.hpp"

#include <cstdio>

#include "base/text.hpp"
#include "formats/run/run_json.hpp"

namespace tailwave {
namespace {

constexpr std::string_view input_error_tag = "input error: ";
constexpr std::string_view run_error_tag = "run error: ";

// If the reader has gone, there is nobody left to tell.
void send(int descriptor, const std::string& line) { dprintf(descriptor, "%s", line.c_str()); }

}  // namespace

void send_part(int descriptor, const Run& part) { send(descriptor, to_json(part)); }

void send_error(int descriptor, const std::exception& error) {
  const bool input = dynamic_cast<const InputError*>(&error) != nullptr;
  send(descriptor,
       std::string(input ? input_error_tag : run_error_tag) + printable(error.what()) + '\n');
}

Run receive_part(std::string_view line) {
  if (line.starts_with(input_error_tag)) {
    throw InputError(std::string(line.substr(input_error_tag.size())));
  }
  if (line.starts_with(run_error_tag)) {
    throw RunError(std::string(line.substr(run_error_tag.size())));
  }
  return parse_run(line);
}

}  // namespace tailwave
