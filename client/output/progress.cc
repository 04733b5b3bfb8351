#include "client/output/progress.h"

#include <unistd.h>

#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "base/text.h"
#include "client/output/terminal.h"

namespace berth::client {

Progress::Progress(std::string doing) {
  if (isatty(STDERR_FILENO) != 1) return;
  ticker_ = std::jthread([doing = std::move(doing)](const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kTick{500};
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    std::string shown;
    for (int ticks = 1; !alarm.wait_for(lock, stop, kTick, [&] { return stop.stop_requested(); });
         ++ticks) {
      shown = fmt::format("\r{}... {:.1f} s", printable(doing), ticks / 2.0);
      std::fputs(shown.c_str(), stderr);
    }
    if (!shown.empty()) std::fprintf(stderr, "\r%*s\r", static_cast<int>(width_of(shown)), "");
  });
}

}  // namespace berth::client
