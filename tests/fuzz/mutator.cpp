#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

/// Changes of single bytes mostly break the syntax, and seldom reach the analysis. So every other
/// change puts an extreme value in the place of a number: of one, or of all that are equal to it.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  constexpr auto extremes = std::to_array<std::string_view>(
      {"-1", "0", "1", "2", "65536", "1000000000", "2147483647", "-2147483648", "4294967295",
       "1125899906842623", "2591999999999", "2591999999999999", "4611686018427387903",
       "9223372036854775", "9223372036854775807", "-9223372036854775808", "1e308", "1e-308"});
  constexpr std::string_view digits = "0123456789.";
  std::minstd_rand random(seed);
  std::string text(data, data + size);
  const std::size_t inside = text.find_first_of(digits, random() % (size + 1));
  if (inside == std::string::npos || random() % 2 == 0) {
    return LLVMFuzzerMutate(data, size, most);
  }
  const std::size_t start = text.find_last_not_of(digits, inside) + 1;
  const std::string number = text.substr(start, text.find_first_not_of(digits, start) - start);
  const std::string_view extreme = extremes.at(random() % extremes.size());
  const bool all = number.size() > 1 && random() % 4 == 0;
  for (std::size_t at = start; at != std::string::npos;
       at = all ? text.find(number, at + extreme.size()) : std::string::npos) {
    text.replace(at, number.size(), extreme);
  }
  return text.copy(reinterpret_cast<char*>(data), most);
}
// NOLINTEND(readability-identifier-naming)
