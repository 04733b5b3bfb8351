#include "controller/app/app.h"

#include <absl/strings/str_split.h>

#include <csignal>
#include <future>
#include <list>

#include "base/version.h"
#include "controller/app/endpoints.h"
#include "controller/app/file_sentinel.h"
#include "controller/hub/folder/folder_hub.h"
#include "controller/hub/kube/kube_hub.h"
#include "controller/runtime/controller.h"
#include "controller/runtime/metrics.h"
#include "controller/runtime/narration.h"
#include "kube/config.h"

namespace berth {
namespace {

using namespace std::chrono_literals;

// Kubernetes kills a pod 30 seconds after SIGTERM.
constexpr Duration kLongestDrain = 20s;
constexpr Duration kQuietBeforeEvents = 500ms;

// Puts the parts together, and runs them on the main thread until it is time to stop.
class App {
 public:
  App(Flags flags, const Registry& registry) : flags_(std::move(flags)), registry_(registry) {}

  Result<> run() {
    if (Result<> made = flags_.embedded() ? make_folder_hub() : make_kube_hub(); !made) return made;
    controller_.emplace(loop_, *hub_, registry_,
                        Reconciler::Options{.scheduler = follow_config_file(),
                                            .max_in_flight = flags_.max_in_flight,
                                            .probe = &metrics_},
                        Controller::Events{[this](const Report& report) { on_report(report); },
                                           [this] { on_rested(); }});
    if (Result<> started = controller_->start(); !started) return started;
    if (Result<> served = flags_.once ? Result<>() : serve(); !served) return served;
    log::info("started",
              {{"version", version()},
               {"hub", flags_.embedded() ? flags_.manifests
                                         : net::to_string(endpoint_->config().server.address)}});
    for (const std::string& file : flags_.terminate_on_files) {
      sentinels_.emplace_back(loop_, file, 2s,
                              [this, file](const auto&) { stop(file + " has changed"); });
    }
    if (flags_.elect) {
      stand_for_election();
    } else if (flags_.writes) {
      lead();
    }
    loop_.run();
    stopped_ = true;
    return outcome_;
  }

 private:
  SchedulerOptions follow_config_file() {
    SchedulerOptions options = flags_.scheduler;
    options.hub_namespace = flags_.hub_namespace;
    if (const std::string& file = flags_.scheduler_config; !file.empty()) {
      const auto reload = [this, file](const Result<std::string>& text) {
        controller_->set_config_file({file, text});
      };
      options.config_file = {file, sentinels_.emplace_back(loop_, file, 500ms, reload).content()};
    }
    return options;
  }

  Result<> make_folder_hub() {
    const auto on_problem = [this](const std::string& problem) {
      metrics_.on_manifest_error();
      log::error(problem);
    };
    hub_ = std::make_unique<FolderHub>(
        loop_, FolderHub::Options{flags_.manifests, flags_.state_dir, on_problem,
                                  [](const std::string& notice) { log::info(notice); }});
    return {};
  }

  Result<> make_kube_hub() {
    const Result<kube::Endpoint::Shared> endpoint =
        kube::load_for_controller(flags_.kubeconfig).and_then(kube::Endpoint::open);
    if (!endpoint) return error_of(endpoint);
    endpoint_ = *endpoint;
    const auto may_send = [this] { return !flags_.elect || elector_->may_write(); };
    KubeHub::Options options{
        .hub_namespace = flags_.hub_namespace,
        .writes = {.thread_name = "write",
                   .max_in_flight = 2 * flags_.max_in_flight,
                   .qps = flags_.qps,
                   .burst = flags_.burst,
                   .may_send = may_send,
                   .observer = request_observer()},
        .on_watch_error =
            [this](Kind kind, const Error& error) {
              metrics_.on_watch_error(kind);
              // It recurs every second or two for as long as the hub is down.
              SteadyTime& quiet_until = watch_error_quiet_until_[static_cast<size_t>(kind)];
              if (net::steady_now() < quiet_until) return;
              quiet_until = net::steady_now() + 30s;
              log::warning("cannot follow the hub, and will try again",
                           {{"kind", info(kind).name}, {"error", error.message}});
            },
        .on_watch_restart = [this](Kind kind) { metrics_.on_watch_restart(kind); }};
    hub_ = std::make_unique<KubeHub>(loop_, endpoint_, std::move(options));
    if (flags_.writes) {
      events_.emplace(endpoint_, kube::EventSink::Options{.controller = "placement-controller",
                                                          .qps = flags_.qps,
                                                          .burst = flags_.burst,
                                                          .may_send = may_send,
                                                          .observer = request_observer()});
    }
    return {};
  }

  kube::RequestObserver request_observer() {
    return [this](kube::Method method, int status, Duration took) {
      metrics_.on_request(to_string(method), status, took);
    };
  }

  Result<> serve() {
    const auto metrics = [this](std::function<void(std::string)> done) {
      loop_.post([this, done = std::move(done)] {
        done(metrics_.render(controller_->reconciler().gauges(Now::read()),
                             events_ ? events_->counts().dropped : 0));
      });
    };
    auto endpoints =
        Endpoints::start(flags_, {&registry_, endpoint_, [this] { return snapshot(); }, metrics});
    if (!endpoints) return error_of(endpoints);
    endpoints_ = *std::move(endpoints);
    return {};
  }

  // From any other thread.
  Snapshot snapshot() {
    const auto promise = std::make_shared<std::promise<Snapshot>>();
    std::future<Snapshot> taken = promise->get_future();
    loop_.post([this, promise] {
      const Reconciler& reconciler = controller_->reconciler();
      promise->set_value({reconciler.fleet().snapshot(), reconciler.scheduler().options(),
                          reconciler.is_current(), reconciler.version()});
    });
    while (taken.wait_for(100ms) != std::future_status::ready) {
      if (stopped_) return {};
    }
    return taken.get();
  }

  void stand_for_election() {
    kube::ElectionEvents events{.started_leading = [this] { loop_.post([this] { lead(); }); },
                                .lost =
                                    [this] {
                                      log::warning("lost the Lease, and exiting");
                                      loop_.stop();
                                    },
                                .holder_changed =
                                    [](std::string_view holder) {
                                      log::info("the Lease has a new holder", {{"holder", holder}});
                                    },
                                .failed =
                                    [](const Error& error) {
                                      log::warning("cannot get or renew the Lease",
                                                   {{"error", error.message}});
                                    },
                                .observer = request_observer()};
    elector_.emplace(endpoint_, flags_.election, std::move(events));
  }

  void lead() {
    if (stopping_) return;
    if (flags_.elect) log::info("leading");
    metrics_.set_leading(true);
    controller_->lead(flags_.elect);
  }

  void stop(const std::string& why) {
    if (std::exchange(stopping_, true)) return;
    log::info("stopping", {{"cause", why}});
    // With a write still out, the Lease is left to run out instead.
    drain_deadline_.after(kLongestDrain, [this] { loop_.stop(); });
    controller_->drain([this] {
      if (!elector_) return loop_.stop();
      elector_->release([this](const Result<>& released) {
        if (!released)
          log::warning("could not release the Lease", {{"error", released.error().message}});
        loop_.stop();
      });
    });
  }

  void on_report(const Report& report) {
    log_report(report);
    metrics_.on_report(report);
    for (kube::Event& event : events_ ? events_for(report) : std::vector<kube::Event>()) {
      events_->pause();
      events_paused_ = true;
      events_->record(std::move(event));
    }
    if (const auto* failed = std::get_if<WriteFailed>(&report); failed != nullptr && flags_.once) {
      outcome_ = unavailable("{}", failed->message);
      stop("a write failed");
    }
    if (!endpoints_) return;
    if (const auto* change = std::get_if<DecisionChange>(&report))
      endpoints_->debug().on_change(*change);
    if (const auto* deleted = std::get_if<PlacementDeleted>(&report))
      endpoints_->debug().on_placement_deleted(deleted->placement);
  }

  void on_rested() {
    const Reconciler& reconciler = controller_->reconciler();
    // One failure is often followed by the next, whose writes should find the API server free.
    if (events_paused_ && reconciler.in_flight() == 0 && !events_resume_.is_set()) {
      events_resume_.after(kQuietBeforeEvents, [this] {
        events_paused_ = false;
        events_->resume();
      });
    }
    if (reconciler.is_current() && !std::exchange(listed_, true)) {
      const Reconciler::Gauges gauges = reconciler.gauges(Now::read());
      log::info("the hub is listed", {{"clusters", std::to_string(gauges.clusters)},
                                      {"placements", std::to_string(gauges.placements)}});
      // A file that has never loaded is a mistake in the command. One that once did must not keep a
      // restarted controller from its failovers.
      const Configurator& configurator = reconciler.scheduler().configurator();
      if (flags_.once ? !configurator.problem().empty()
                      : configurator.is_lost() && !flags_.scheduler_config.empty()) {
        outcome_ = invalid("{}", configurator.problem());
        stop("the configuration is broken");
      }
    }
    if (flags_.once && reconciler.is_settled()) stop("every placement is settled");
  }

  // Each may use those above it, from its own thread, until it is destroyed.
  const Flags flags_;
  const Registry& registry_;
  net::EventLoop loop_;
  Metrics metrics_;
  std::atomic<bool> stopped_ = false;
  std::array<SteadyTime, kKinds.size()> watch_error_quiet_until_{};
  kube::Endpoint::Shared endpoint_;
  std::optional<kube::LeaderElector> elector_;
  std::optional<kube::EventSink> events_;
  std::unique_ptr<Hub> hub_;
  std::optional<Controller> controller_;
  std::unique_ptr<Endpoints> endpoints_;

  net::SignalWatch signals_{loop_, {SIGTERM, SIGINT}, [this](int) { stop("signal"); }};
  std::list<FileSentinel> sentinels_;
  net::Timer drain_deadline_{loop_};
  net::Timer events_resume_{loop_};
  bool events_paused_ = false;
  bool listed_ = false;
  bool stopping_ = false;
  Result<> outcome_;
};

}  // namespace

int berth_main(int argc, const char* const* argv, const Registry& registry) {
  std::variant<Flags, int> parsed = parse_flags(argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  auto& flags = std::get<Flags>(parsed);
  log::configure(flags.log_format, flags.log_level);
  // A closed log pipe or a file size limit must fail one write, and not end the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const Result<> outcome = App(std::move(flags), registry).run();
  if (outcome) return 0;
  for (const absl::string_view line : absl::StrSplit(outcome.error().message, '\n'))
    log::error({line.data(), line.size()});
  return 1;
}

}  // namespace berth
