#pragma once

namespace berth::kube {

// Calls a listener that may have been left empty.
void notify(const auto& listener, const auto&... arguments) {
  if (listener) listener(arguments...);
}

}  // namespace berth::kube
