#include "kube/election.h"

#include <algorithm>

namespace berth::kube {

using namespace std::chrono_literals;

Election::Election(ElectionOptions options, uint32_t seed)
    : options_(std::move(options)), random_(seed) {}

std::optional<Request> Election::step(const Now& now) {
  check_deadline(now.steady);
  if (is_over() || sent_) return std::nullopt;
  if (phase_ == Phase::kResigning && !may_hold_) {
    phase_ = Phase::kResigned;
    return std::nullopt;
  }
  if (hint_ && *hint_ != version()) is_current_ = false;
  hint_.reset();
  if (now.steady < calm_until_) return std::nullopt;
  if (!is_current_) return request(Method::kGet, now);

  const bool is_turn = now.steady >= next_turn_;
  const bool writes = phase_ == Phase::kLeading ? is_turn : now.steady >= claimable_at();
  if (writes) return request(lease_.root() ? Method::kPut : Method::kPost, now);
  if (is_turn) return request(Method::kGet, now);
  return std::nullopt;
}

SteadyTime Election::wake_at() const {
  if (is_over()) return SteadyTime::max();
  const SteadyTime deadline = phase_ == Phase::kStanding ? SteadyTime::max() : deadline_;
  if (sent_) return deadline;
  if (!is_current_) return std::min(deadline, calm_until_);
  const SteadyTime turn =
      phase_ == Phase::kLeading ? next_turn_ : std::min(next_turn_, claimable_at());
  return std::min(deadline, std::max(turn, calm_until_));
}

Result<> Election::answered(const Reply& reply, SteadyTime now) {
  const Sent sent = *std::exchange(sent_, std::nullopt);
  const bool was_read = sent.method == Method::kGet;
  check_deadline(now);
  if (is_over()) return {};

  const bool is_absent = was_read && reply.status == 404;
  if (!reply.ok() && !is_absent) {
    is_current_ = false;
    if (reply.status == 409) return {};
    calm_until_ = now + std::min<Duration>(options_.retry_period / 4, 1s);
    return tl::unexpected(reply.error());
  }
  observe(reply.ok() ? reply.body : JsonDocument(), now);
  if (phase_ == Phase::kResigning) return {};
  if (!is_ours()) {
    // Even if it is only empty or deleted: another may claim it without waiting for our term.
    if (phase_ == Phase::kLeading) phase_ = Phase::kLost;
    next_turn_ = now + options_.retry_period * static_cast<int>(1000 + random_() % 1200) / 1000;
  } else if (!was_read) {
    // Others count from when they see the write, which is later than when it was sent.
    const Duration margin = (options_.renew_deadline - options_.retry_period) / 10;
    phase_ = Phase::kLeading;
    deadline_ = sent.at + options_.renew_deadline - margin;
    next_turn_ = sent.at + options_.retry_period;
  }
  return {};
}

void Election::resign(SteadyTime now) {
  if (phase_ == Phase::kResigning || phase_ == Phase::kResigned) return;
  phase_ = Phase::kResigning;
  deadline_ = now + 5s;
  calm_until_ = {};
  // A write that is out, or whose reply was lost, may have made it ours.
  if (!is_ours()) is_current_ = false;
}

SteadyTime Election::claimable_at() const {
  if (holder().empty() || is_ours()) return {};
  const int64_t term = lease_["spec"]["leaseDurationSeconds"].integer();
  return changed_at_ + std::chrono::seconds{std::clamp<int64_t>(term, 0, INT32_MAX)};
}

void Election::check_deadline(SteadyTime now) {
  if (now < deadline_) return;
  if (phase_ == Phase::kLeading) phase_ = Phase::kLost;
  if (phase_ == Phase::kResigning) phase_ = Phase::kResigned;
}

void Election::observe(const JsonDocument& lease, SteadyTime now) {
  if (lease["spec"] != lease_["spec"]) changed_at_ = now;
  lease_ = lease;
  is_current_ = true;
  may_hold_ = is_ours();
}

Request Election::request(Method method, const Now& now) {
  sent_ = {method, now.steady};
  Request made{.method = method,
               .path = method == Method::kPost
                           ? collection_path(kLeases, options_.name_space)
                           : object_path(kLeases, options_.name_space, options_.name),
               .timeout = std::min<Duration>(options_.renew_deadline / 2, 10s),
               .max_retries = 0};
  if (method != Method::kGet) {
    made.body = claim(now.wall);
    may_hold_ = true;
  }
  return made;
}

// The Lease as we would have it: ours, or if we are resigning, nobody's.
std::string Election::claim(WallTime now) const {
  const bool releases = phase_ == Phase::kResigning;
  const Json spec = lease_["spec"];
  const std::string time = format_micro_time(now);
  const bool takes_over = lease_.root() && !is_ours();
  JsonBuilder out;
  out.object([&] {
    out.field("apiVersion", kLeases.api_version);
    out.field("kind", "Lease");
    if (lease_.root()) {
      out.field("metadata", lease_["metadata"]);
    } else {
      out.key("metadata").object([&] { out.field("name", options_.name); });
    }
    out.key("spec").object([&] {
      out.field("holderIdentity", releases ? "" : options_.identity);
      out.field(
          "leaseDurationSeconds",
          releases ? 1 : std::chrono::ceil<std::chrono::seconds>(options_.lease_duration).count());
      out.field("acquireTime", is_ours() && !releases ? spec["acquireTime"].text(time) : time);
      out.field("renewTime", time);
      out.field("leaseTransitions", spec["leaseTransitions"].integer() + (takes_over ? 1 : 0));
    });
  });
  return to_json(out.view());
}

}  // namespace berth::kube
