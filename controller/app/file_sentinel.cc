#include "controller/app/file_sentinel.h"

#include "base/files.h"

namespace berth {

FileSentinel::FileSentinel(net::EventLoop& loop, std::string file, Duration interval,
                           std::function<void(const Result<std::string>&)> on_change)
    : file_(std::move(file)),
      interval_(interval),
      on_change_(std::move(on_change)),
      content_(read_file(file_)),
      last_seen_(content_),
      timer_(loop) {
  look_later();
}

void FileSentinel::look_later() {
  timer_.after(interval_, [this] {
    // It must read the same twice, or half of a save could pass for the whole.
    const Result<std::string> seen = read_file(file_);
    const bool steady = std::exchange(last_seen_, seen) == seen;
    look_later();
    if (steady && std::exchange(content_, seen) != seen) on_change_(content_);
  });
}

}  // namespace berth
