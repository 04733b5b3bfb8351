#include "kube/leader_elector.h"

#include <atomic>

#include "base/names.h"
#include "base/text.h"
#include "kube/election.h"
#include "kube/notify.h"
#include "kube/reflector.h"
#include "kube/uuid.h"
#include "net/process.h"

namespace berth::kube {

Result<> validate(const ElectionOptions& options) {
  if (!is_dns_label(options.name_space)) {
    return invalid("the Lease's namespace {} must be {}", quote(options.name_space), kDnsLabelRule);
  }
  if (!is_dns_subdomain(options.name)) {
    return invalid("the Lease's name {} must be {}", quote(options.name), kDnsSubdomainRule);
  }
  if (options.identity.empty()) return invalid("a candidate needs an identity");
  if (options.retry_period <= Duration::zero()) return invalid("the retry period must be positive");
  if (options.renew_deadline * 5 <= options.retry_period * 6) {
    return invalid("the renew deadline ({}) must be over 1.2 times the retry period ({})",
                   format_duration(options.renew_deadline), format_duration(options.retry_period));
  }
  if (options.lease_duration <= options.renew_deadline) {
    return invalid("the lease duration ({}) must be over the renew deadline ({})",
                   format_duration(options.lease_duration),
                   format_duration(options.renew_deadline));
  }
  return {};
}

std::string new_identity() { return fmt::format("{}_{}", net::host_name(), new_uuid()); }

class LeaderElector::Core {
 public:
  Core(Endpoint::Shared endpoint, const ElectionOptions& options, ElectionEvents events)
      : events_(std::move(events)),
        client_(std::move(endpoint), {.thread_name = "election", .observer = events_.observer}),
        election_(options, std::random_device()()),
        timer_(loop()) {
    loop().post([this, options] {
      watch(options);
      advance();
    });
  }

  ~Core() {
    client_.thread().call([this] { watch_.reset(); });
    client_.thread().join();
  }

  SteadyTime write_deadline() const { return released_ ? SteadyTime() : write_deadline_.load(); }

  void release(std::function<void(Result<>)> done) {
    released_ = true;
    loop().post([this, callback = std::move(done)] {
      awaiting_release_.push_back(callback);
      election_.resign(net::steady_now());
      advance();
    });
  }

 private:
  using Phase = Election::Phase;

  net::EventLoop& loop() { return client_.thread().loop(); }

  // Polling alone would do, so its errors go unreported. It only makes us quick.
  void watch(const ElectionOptions& options) {
    const auto hint = [this](Json lease) {
      election_.hint(lease["metadata"]["resourceVersion"].string());
      timer_.after(Duration::zero(), [this] { advance(); });
    };
    watch_.emplace(client_,
                   Query{.path = collection_path(kLeases, options.name_space),
                         .field_selector = "metadata.name=" + options.name},
                   ReflectorEvents{.list_complete = [hint](std::string_view) { hint({}); },
                                   .changed = [hint](Change, Json lease) { hint(lease); }});
  }

  void advance() {
    if (std::optional<Request> request = election_.step(Now::read())) {
      client_.send(std::move(*request), loop(), [this](const Reply& reply) {
        const Result<> outcome = election_.answered(reply, net::steady_now());
        if (!outcome) notify(events_.failed, outcome.error());
        advance();
      });
    }
    timer_.at(election_.wake_at(), [this] { advance(); });
    write_deadline_ = election_.write_deadline();
    announce();
  }

  void announce() {
    if (holder_ != election_.holder()) notify(events_.holder_changed, holder_ = election_.holder());
    const Phase phase = election_.phase();
    const bool is_news = std::exchange(phase_, phase) != phase && !released_;
    if (is_news && phase == Phase::kLeading) notify(events_.started_leading);
    if (is_news && phase == Phase::kLost) notify(events_.lost);
    if (phase == Phase::kLost || phase == Phase::kResigned) watch_.reset();
    if (phase != Phase::kResigned) return;
    for (const auto& done : std::exchange(awaiting_release_, {})) {
      notify(done,
             election_.may_hold() ? unavailable("the Lease was not released in time") : Result<>());
    }
  }

  ElectionEvents events_;
  Client client_;
  Election election_;
  net::Timer timer_;
  std::optional<Reflector> watch_;
  std::atomic<SteadyTime> write_deadline_;
  std::atomic<bool> released_ = false;
  std::vector<std::function<void(Result<>)>> awaiting_release_;
  // As last announced.
  Phase phase_ = Phase::kStanding;
  std::string holder_;
};

LeaderElector::LeaderElector(Endpoint::Shared endpoint, const ElectionOptions& options,
                             ElectionEvents events)
    : core_(std::make_unique<Core>(std::move(endpoint), options, std::move(events))) {}

LeaderElector::~LeaderElector() = default;

SteadyTime LeaderElector::write_deadline() const { return core_->write_deadline(); }

void LeaderElector::release(std::function<void(Result<>)> done) { core_->release(std::move(done)); }

}  // namespace berth::kube
