#pragma once

#include <cmath>
#include <string_view>
#include <vector>

namespace tailwave {

// Numbers as users type them. Each function throws InputError with the forms that it takes.

/// `1000000`, `1_000_000`, `1e6`, `1M`, `1Mi`, `2^20`, `0.25`.
double parse_number(std::string_view text);

/// One number, or a range: `1k:10M:x10`, `0.1:4:+0.1`, `1:8`.
std::vector<double> parse_range(std::string_view text);

/// `5%` as 0.05. A bare number from 1 up is a percentage too; a smaller one is ambiguous.
double parse_percentage(std::string_view text);

/// `2`, `2s`, `500ms`, `250us`, `3min` as seconds.
double parse_seconds(std::string_view text);
inline long long parse_ns(std::string_view text) { return std::llround(parse_seconds(text) * 1e9); }

/// An option's value by one of these, from `least` to `most`, which `limits` says in words.
double parse_option(std::string_view option, std::string_view text,
                    double (*parse)(std::string_view), double least, double most,
                    std::string_view limits);

}  // namespace tailwave
