#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/error.h"
#include "net/event_loop.h"

namespace berth {

// Reads a small file every so often, and says when its content, or the error from reading it, is
// new.
class FileSentinel {
 public:
  FileSentinel(net::EventLoop& loop, std::string file, Duration interval,
               std::function<void(const Result<std::string>&)> on_change);

  const Result<std::string>& content() const { return content_; }

 private:
  void look_later();

  std::string file_;
  Duration interval_;
  std::function<void(const Result<std::string>&)> on_change_;
  Result<std::string> content_;
  Result<std::string> last_seen_;
  net::Timer timer_;
};

}  // namespace berth
