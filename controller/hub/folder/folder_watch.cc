#include "controller/hub/folder/folder_watch.h"

#include <sys/inotify.h>
#include <unistd.h>

#include "base/hash_map.h"
#include "base/text.h"

namespace berth {
namespace {

using namespace std::chrono_literals;

constexpr Duration kQuiet = 50ms;
constexpr Duration kLongestBusy = 5s;
constexpr Duration kLongestWrite = 1min;
// For what inotify cannot see: the targets of links, network mounts, a folder that was replaced.
constexpr Duration kPollInterval = 5s;

}  // namespace

FolderWatch::FolderWatch(net::EventLoop& loop, std::function<void(const Changes&)> on_changes)
    : on_changes_(std::move(on_changes)),
      descriptor_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)),
      quiet_(loop),
      poll_(loop) {
  if (descriptor_ >= 0)
    readable_ = std::make_unique<net::ReadableWatch>(loop, descriptor_, [this] { read_events(); });
  poll();
}

FolderWatch::~FolderWatch() {
  readable_.reset();
  if (descriptor_ >= 0) ::close(descriptor_);
}

Result<> FolderWatch::add(const std::filesystem::path& folder) {
  constexpr uint32_t kEvents =
      IN_MODIFY | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB | IN_MOVE_SELF;
  const int watch = inotify_add_watch(descriptor_, folder.c_str(), kEvents);
  if (watch < 0)
    return unavailable("{}: cannot watch it: {}", printable(folder.string()),
                       std::generic_category().message(errno));
  folders_[watch] = folder;
  return {};
}

bool FolderWatch::is_being_written(const std::filesystem::path& file) const {
  const SteadyTime* since = find_value(open_for_writing_, file);
  return since != nullptr && net::steady_now() < *since + kLongestWrite;
}

void FolderWatch::read_events() {
  alignas(inotify_event) char buffer[16384];
  const ssize_t size = ::read(descriptor_, buffer, sizeof buffer);
  for (ssize_t at = 0; at < size;) {
    const auto* event = reinterpret_cast<const inotify_event*>(buffer + at);
    at += static_cast<ssize_t>(sizeof *event + event->len);
    const std::filesystem::path* folder = find_value(folders_, event->wd);
    if (folder == nullptr || event->len == 0 || (event->mask & IN_ISDIR) != 0) {
      changes_.anything = true;
      if ((event->mask & IN_IGNORED) != 0) folders_.erase(event->wd);
      continue;
    }
    std::filesystem::path file = *folder / event->name;
    if ((event->mask & IN_MODIFY) != 0) {
      open_for_writing_[file] = net::steady_now();
    } else if ((event->mask & IN_ATTRIB) == 0) {
      open_for_writing_.erase(file);
    }
    changes_.files.insert(std::move(file));
  }
  report_when_quiet();
}

void FolderWatch::poll() {
  poll_.after(kPollInterval, [this] {
    changes_.anything = true;
    if (!quiet_.is_set()) report_when_quiet();
    poll();
  });
}

void FolderWatch::report_when_quiet() {
  const SteadyTime now = net::steady_now();
  if (!quiet_.is_set()) first_change_ = now;
  quiet_.at(std::min(now + kQuiet, first_change_ + kLongestBusy),
            [this] { on_changes_(std::exchange(changes_, {})); });
}

}  // namespace berth
