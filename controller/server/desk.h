#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "controller/inspect/hub_view.h"
#include "controller/server/debug_server.h"
#include "controller/server/gate.h"
#include "controller/server/quota.h"
#include "net/event_loop.h"

namespace berth {

// Why there is no answer. Beside an Error's kinds, a server has two of its own.
struct Refusal {
  enum class Limit { kNone, kBusy, kLate };

  Refusal(Error why, Limit which = Limit::kNone)  // NOLINT(google-explicit-constructor)
      : error(std::move(why)), limit(which) {}

  static tl::unexpected<Refusal> busy(std::string message) {
    return tl::unexpected(Refusal({Error::Kind::kUnavailable, std::move(message)}, Limit::kBusy));
  }
  static tl::unexpected<Refusal> late() {
    return tl::unexpected(
        Refusal({Error::Kind::kUnavailable, "the answer takes too long"}, Limit::kLate));
  }

  Error error;
  Limit limit;
};

template <typename T = void>
using Served = tl::expected<T, Refusal>;

// Answers questions one at a time, from the latest snapshot, on a thread of low priority.
class Desk {
 public:
  Desk(const std::string& name, const DebugServer::Options& options);
  ~Desk();

  // Blocks until the answer is ready, the deadline has passed, or `abandoned` says so. The question
  // may outlive the call, so it must own all that it uses.
  template <typename Question>
  auto ask(const Caller& caller, Question question, const std::function<bool()>& abandoned = {}) {
    using Answer = std::invoke_result_t<Question, HubView&, const Inquiry&>;
    using Outcome = Served<typename Answer::value_type>;
    const auto answer = std::make_shared<Answer>();
    const Served<> done = run(
        caller,
        [answer, asked = std::move(question)](HubView& hub, const Inquiry& inquiry) {
          *answer = asked(hub, inquiry);
        },
        abandoned);
    return done ? Outcome(std::move(*answer)) : Outcome(error_of(done));
  }

  // Ends the work in hand soon, and takes no more.
  void close() { closed_ = true; }

 private:
  using Work = std::function<void(HubView&, const Inquiry&)>;

  Served<> run(const Caller& caller, Work work, const std::function<bool()>& abandoned);
  Result<> catch_up();

  const DebugServer::Options& options_;
  Quota quota_;
  std::atomic<bool> closed_ = false;
  std::optional<HubView> view_;
  uint64_t version_ = 0;
  net::LoopThread thread_;
  net::Timer idle_{thread_.loop()};
};

}  // namespace berth
