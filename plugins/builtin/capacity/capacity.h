#pragma once

#include <cmath>

#include "plugins/framework/books.h"
#include "plugins/framework/terms.h"

namespace berth {

inline constexpr std::string_view kResourceFitPlugin = "ResourceFit";

// How much of one resource each cluster may hold, and how much it does. Valid until the next is
// made, and only for clusters that exist.
struct Gauge {
  std::span<const double> allocatable;
  std::span<const Units> booked;  // By every placement, this one included.
  double factor = 1;

  // NaN if the cluster does not report the resource, so that nothing fits there.
  double limit(ClusterId id) const { return allocatable[id] * factor; }
  bool has_room(ClusterId id, Units used, Units wanted) const {
    // The slack is for products such as 0.7 * 1000, and is far below one unit.
    return static_cast<double>(used) + static_cast<double>(wanted) <= limit(id) * (1 + 0x1p-51);
  }
};

// What a placement asks of each cluster, and the limits that its profile sets.
class Capacity {
 public:
  static Result<Capacity> of(const Setup& setup);

  const Amounts& requests() const { return requests_; }
  Gauge gauge(const Fleet& fleet, std::string_view resource) const;

 private:
  const Books* books_ = nullptr;
  Amounts requests_;
  Json overcommit_;
};

}  // namespace berth
