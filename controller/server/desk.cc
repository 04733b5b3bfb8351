#include "controller/server/desk.h"

#include <sys/resource.h>
#include <unistd.h>

#include <future>

namespace berth {
namespace {

constexpr size_t kMostQuestions = 64;
constexpr size_t kMostQuestionsPerUser = 16;
// An index of the fleet takes memory, and keeps old objects alive.
constexpr std::chrono::minutes kKeepViewFor{2};
constexpr std::chrono::milliseconds kLookUpEvery{50};

}  // namespace

Desk::Desk(const std::string& name, const DebugServer::Options& options)
    : options_(options), quota_(kMostQuestions, kMostQuestionsPerUser), thread_(name) {
  thread_.loop().post([] { setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 5); });
}

Desk::~Desk() {
  close();
  thread_.join();
}

Served<> Desk::run(const Caller& caller, Work work, const std::function<bool()>& abandoned) {
  Quota::Ticket ticket = quota_.take(caller.user.name);
  if (!ticket) return Refusal::busy("too many requests are waiting; try again soon");

  struct Errand {
    std::promise<Result<>> done;
    std::atomic<bool> unwanted = false;
  };
  const auto errand = std::make_shared<Errand>();
  std::future<Result<>> done = errand->done.get_future();
  const SteadyTime deadline = net::steady_now() + options_.deadline;
  thread_.loop().post([this, errand, fleet_wide = caller.fleet_wide, job = std::move(work),
                       held = std::move(ticket)] {
    if (errand->unwanted) return;
    const Result<> current = catch_up();
    if (current)
      job(*view_, {Now::read().wall, fleet_wide, [&] { return errand->unwanted.load(); }, true});
    errand->done.set_value(current);
  });

  while (done.wait_for(std::min<Duration>(kLookUpEvery, options_.deadline)) !=
         std::future_status::ready) {
    if (!closed_ && net::steady_now() < deadline && !(abandoned && abandoned())) continue;
    errand->unwanted = true;
    if (closed_) return unavailable("Berth is stopping");
    return Refusal::late();
  }
  const Result<> outcome = done.get();
  if (!outcome) return error_of(outcome);
  return {};
}

Result<> Desk::catch_up() {
  Snapshot snapshot = options_.snapshot();
  if (!snapshot.current) return unavailable("Berth has yet to read the whole hub");
  if (!view_) {
    view_.emplace(*options_.registry, snapshot.options, std::move(snapshot.objects));
  } else if (snapshot.version != version_ || snapshot.options != view_->options()) {
    view_->update(snapshot.options, std::move(snapshot.objects));
  }
  view_->rewind();
  version_ = snapshot.version;
  idle_.after(kKeepViewFor, [this] { view_.reset(); });
  return {};
}

}  // namespace berth
