// The end-to-end figures of any controller that takes OCM's flags, each on a fresh real hub.

#include <absl/strings/numbers.h>

#include <thread>

#include "bench/support/edge_fleet.h"
#include "test/e2e/support/live_hub.h"

namespace berth::bench {
namespace {

using namespace std::chrono_literals;
using test::ControllerProcess;

constexpr int kTrials = 3;

double seconds_since(SteadyTime start) {
  return std::chrono::duration<double>(Now::read().steady - start).count();
}

double cpu_seconds(const ControllerProcess& controller) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(controller.id(), &clock) != 0 || clock_gettime(clock, &time) != 0)
    throw std::runtime_error("the controller has ended:\n" + controller.log());
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double seconds_until(const std::function<bool()>& done, Duration step) {
  const SteadyTime start = Now::read().steady;
  while (!done()) {
    if (seconds_since(start) > 600)
      throw std::runtime_error("the controller did not act within ten minutes");
    std::this_thread::sleep_for(step);
  }
  return seconds_since(start);
}

class Race {
 public:
  Race(const Shape& shape, const std::string& binary)
      : fleet_(shape),
        launch_{.binary = binary, .flags = {"--kube-api-qps=2000", "--kube-api-burst=4000"}} {
    hub_.apply(fleet_.objects);
    for (const Object& object : fleet_.objects) {
      if (const auto* placement = std::get_if<Ptr<Placement>>(&object))
        placements_.push_back(*placement);
    }
  }

  void run() {
    report("list_floor_s", list_floor());
    ControllerProcess& controller = hub_.start(launch_);
    report("converge_s", seconds_until(
                             [&] {
                               return std::ranges::none_of(
                                   placements_, [&](const auto& p) { return held(*p).empty(); });
                             },
                             20ms));
    await_idle(controller);
    report("converge_cpu_s", cpu_seconds(controller));
    report("converge_evictions", static_cast<double>(hub_.consumer().removals().size()));
    report("quiet_failover_s", median_failover([&] { await_idle(controller); }));
    {
      const std::jthread agents([this](const std::stop_token& stop) { churn(stop); });
      std::this_thread::sleep_for(2s);
      const SteadyTime start = Now::read().steady;
      const double cpu = cpu_seconds(controller);
      std::this_thread::sleep_for(10s);
      report("churn_cpu_cores", (cpu_seconds(controller) - cpu) / seconds_since(start));
      report("busy_failover_s", median_failover([] {}));
    }
    report("peak_rss_mib", static_cast<double>(controller.peak_memory()) / (1 << 20));
    controller.kill();
    const std::function<bool()> failed_over = taint_one();
    hub_.start(launch_);
    report("restart_s", seconds_until(failed_over, 2ms));
  }

 private:
  static void report(std::string_view figure, double value) {
    fmt::print("  {:<20} {:.4g}\n", figure, value);
    std::fflush(stdout);
  }

  test::Names held(const Placement& placement) {
    return hub_.consumer().clusters(placement.meta.key.text());
  }

  // Every kind at once, as a controller lists them.
  double list_floor() {
    const SteadyTime start = Now::read().steady;
    std::vector<std::jthread> lists;
    for (const Kind kind : {Kind::kCluster, Kind::kScore, Kind::kPlacement})
      lists.emplace_back([this, kind] { hub_.list(kind); });
    lists.clear();
    return seconds_since(start);
  }

  static void await_idle(const ControllerProcess& controller) {
    double before = -1;
    seconds_until(
        [&] {
          return cpu_seconds(controller) - std::exchange(before, cpu_seconds(controller)) < 0.02;
        },
        1s);
  }

  // Taints a cluster of the next placement that picks a few. Returns a test for the failover.
  std::function<bool()> taint_one() {
    while (!placements_[++next_victim_ % placements_.size()]->spec()["numberOfClusters"]) {
    }
    const std::string victim = held(*placements_[next_victim_ % placements_.size()]).at(0);
    std::vector<const Placement*> holders;
    for (const Ptr<Placement>& placement : placements_) {
      if (std::ranges::binary_search(held(*placement), victim)) holders.push_back(placement.get());
    }
    hub_.patch(
        Kind::kCluster, victim,
        "spec: {taints: [{key: outage, effect: NoSelect, timeAdded: '2027-01-01T00:00:00Z'}]}");
    return [this, victim, holders] {
      return std::ranges::all_of(holders, [&](const Placement* placement) {
        const test::Names now = held(*placement);
        return !std::ranges::binary_search(now, victim) &&
               std::ssize(now) >= placement->spec()["numberOfClusters"].integer();
      });
    };
  }

  double median_failover(const std::function<void()>& between) {
    std::vector<double> times;
    for (int trial = 0; trial < kTrials; ++trial) {
      times.push_back(seconds_until(taint_one(), 500us));
      between();
    }
    std::ranges::sort(times);
    return times[kTrials / 2];
  }

  // Twenty updates a second that change no decision.
  void churn(const std::stop_token& stop) {
    for (size_t tick = 1; !stop.stop_requested(); ++tick) {
      const std::string& name = fleet_.clusters[tick * 7919 % fleet_.clusters.size()].name();
      hub_.server().patch(test::LiveHub::path_of(Kind::kCluster, name) + "/status",
                          fmt::format("status: {{capacity: {{pods: '{}'}}}}", tick));
      std::this_thread::sleep_for(50ms);
    }
  }

  EdgeFleet fleet_;
  test::LiveHub::Launch launch_;
  test::ApiServer server_;
  test::LiveHub hub_{server_};
  std::vector<Ptr<Placement>> placements_;
  size_t next_victim_ = 0;
};

}  // namespace
}  // namespace berth::bench

int main(int argc, char** argv) {
  berth::bench::Shape shape;
  if (argc < 4 || !absl::SimpleAtoi(argv[1], &shape.clusters) ||
      !absl::SimpleAtoi(argv[2], &shape.placements) || shape.clusters < 500 ||
      shape.placements < 10) {
    fmt::print(stderr,
               "usage: hub_bench CLUSTERS PLACEMENTS CONTROLLER...\nAt least 500 clusters and 10 "
               "placements.\n");
    return 2;
  }
  try {
    if (berth::test::ApiServer::skip()) return 1;
    for (int i = 3; i < argc; ++i) {
      fmt::print("{}\n", argv[i]);
      berth::bench::Race(shape, argv[i]).run();
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "hub_bench: {}\n", error.what());
    return 1;
  }
  return 0;
}
