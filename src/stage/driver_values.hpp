#pragma once

#include <algorithm>
#include <cstring>

#include "capture/capture.hpp"

namespace tailwave {

template <class T>
Words to_words(const T& value) {
  Words words((sizeof value + 7) / 8);
  std::memcpy(words.data(), &value, sizeof value);
  return words;
}

template <class T>
T from_words(const Words& words) {
  T value{};
  std::copy_n(reinterpret_cast<const char*>(words.data()), std::min(sizeof value, words.size() * 8),
              reinterpret_cast<char*>(&value));
  return value;
}

/// The driver gives addresses as numbers, and takes some as pointers.
inline char* pointer_to(Address address) {
  return reinterpret_cast<char*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace tailwave
