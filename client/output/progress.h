#pragma once

#include <string>
#include <thread>

namespace berth::client {

// While it lives, and once the work has lasted a moment, shows what is being done and for how
// long. Only where standard error is a terminal. It leaves no trace.
class Progress {
 public:
  explicit Progress(std::string doing);

 private:
  std::jthread ticker_;
};

}  // namespace berth::client
