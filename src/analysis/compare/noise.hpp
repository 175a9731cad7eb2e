#pragma once

#include <optional>
#include <span>

#include "analysis/compare/row_times.hpp"

namespace tailwave {

/// How a row's time changed, and how far chance may have moved it.
class Change {
 public:
  /// One row's times from each run that has it. Neither side is empty, and all are ok.
  Change(std::span<const RowTime* const> base, std::span<const RowTime* const> fresh,
         bool other_machine);

  /// New over base. The truth lies beyond each bound with at most this chance. Nothing where a
  /// single sample on each side is all there is.
  std::optional<Interval> ratio(double chance) const;

  /// The change, as a share, that two contexts' gaps between kernels explain by themselves.
  double gap_allowance() const { return gap_allowance_; }

 private:
  double gap_allowance_ = 0;
  double ratio_ = 1;
  double expected_error_ = 0;  ///< The standard error, were runs as steady as they usually are.
  double machine_error_ = 0;
  double excess_ = 0;  ///< The variance between these runs over the usual one.
  int freedom_ = 0;    ///< The degrees of freedom behind `excess_`.
  bool usual_is_known_;
};

/// How far beyond the threshold a slowdown may hide in a row that counts as the same.
double blind_spot(const RowTime& row_time);

}  // namespace tailwave
