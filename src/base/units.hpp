#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tailwave {

/// Three significant digits, or more where the whole part is longer: "0.250", "12.3", "1270".
std::string format_number(double value);
/// As users type a count: "10M", "2.5k", "1048576".
std::string format_count(double value);
std::string format_duration(double nanoseconds);
std::string format_bytes(double bytes);
std::string format_speedup(double ratio);
std::string format_share(double fraction);

/// "1 stream", "4 streams".
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace tailwave
