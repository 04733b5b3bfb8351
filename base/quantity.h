#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace berth {

// A Kubernetes resource quantity, such as "500m" or "32Gi".
class Quantity {
 public:
  static std::optional<Quantity> parse(std::string_view text);

  // Equal, to the last bit, to Kubernetes' AsApproximateFloat64.
  double approximate() const;

  // The text that Kubernetes prints after parsing it: "1.5Gi" becomes "1536Mi".
  std::string canonical() const;
};

}  // namespace berth
