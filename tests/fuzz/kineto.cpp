#include "fuzz/support.hpp"

void tailwave::fuzz::try_input(std::string_view bytes) {
  // Other formats have targets of their own, and one of them would start nsys.
  if (bytes.empty() || bytes[0] < 'A' || bytes[0] == '[' || bytes[0] == '{') {
    analyze(stored(bytes), bytes);
  }
}
