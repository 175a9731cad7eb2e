// fmt, compiled once. Its shared library would bring a second libstdc++ into the user's program,
// and its header-only mode trebles the time to compile each file.
#include <fmt/format-inl.h>

namespace fmt::detail {

template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
#if FMT_VERSION / 10000 == 10
template void vformat_to(buffer<char>&, string_view, vformat_args<>::type, locale_ref);
#endif

using Locale = locale_ref;  // fmt 12 has moved it out of this namespace.

}  // namespace fmt::detail

template std::locale fmt::detail::Locale::get<std::locale>() const;
