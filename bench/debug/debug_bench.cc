// Explain, and a plan for losing a region, on a settled hub of 10,000 clusters and 1,000
// placements: through gRPC, and through berthctl from its start to its exit.

#include <benchmark/benchmark.h>
#include <berth/debug/v1/debug.grpc.pb.h>
#include <grpcpp/create_channel.h>
#include <unistd.h>

#include "base/files.h"
#include "bench/support/edge_fleet.h"
#include "controller/hub/rehearsal.h"
#include "controller/inspect/api.h"
#include "controller/server/debug_server.h"
#include "model/codec.h"
#include "net/process.h"
#include "plugins/builtin/builtin.h"

namespace berth {
namespace {

// The hub, in a file and behind a server.
struct BigHub {
  BigHub() {
    Rehearsal rehearsal(registry, {}, bench::EdgeFleet({.namespaces = 1}).objects,
                        Now::read().wall);
    rehearsal.settle();
    objects = rehearsal.fleet().snapshot();
    JsonBuilder list;
    list.object([&] {
      list.field("kind", "List");
      list.key("items").list([&] {
        for (const Object& object : objects) encode(object, list);
      });
    });
    if (!replace_file(file, to_json(list.view()))) throw std::runtime_error("cannot write the hub");
    // Each snapshot counts as new, as it would on a busy hub.
    server =
        DebugServer::start({.grpc_address = {"127.0.0.1", 0},
                            .registry = &registry,
                            .snapshot = [this] { return Snapshot{objects, {}, true, ++version}; }})
            .value();
    address = fmt::format("127.0.0.1:{}", server->grpc_port());
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetMaxReceiveMessageSize(-1);
    stub = api::Debug::NewStub(
        grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));
  }
  ~BigHub() { std::filesystem::remove(file); }

  const Registry registry = builtin_registry();
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / fmt::format("berth-bench-{}.json", getpid());
  std::vector<Object> objects;
  std::atomic<uint64_t> version = 0;
  std::unique_ptr<DebugServer> server;
  std::string address;
  std::unique_ptr<api::Debug::Stub> stub;
};

BigHub& big_hub() {
  static BigHub hub;
  return hub;
}

void grpc_explain(benchmark::State& state) {
  api::Debug::Stub& stub = *big_hub().stub;
  api::ExplainRequest request;
  request.set_namespace_("team-0");
  request.set_name("app-1");
  request.set_page_size(10'000);
  for (auto _ : state) {
    grpc::ClientContext context;
    api::Explanation reply;
    if (!stub.Explain(&context, request, &reply).ok()) return state.SkipWithError("it failed");
    state.counters["clusters"] = reply.clusters_size();
  }
}

void grpc_lose_region(benchmark::State& state) {
  api::Debug::Stub& stub = *big_hub().stub;
  api::SimulateRequest request;
  request.add_lost("region=r3");
  for (auto _ : state) {
    grpc::ClientContext context;
    api::Forecast reply;
    if (!stub.Simulate(&context, request, &reply).ok()) return state.SkipWithError("it failed");
    state.counters["removals"] = reply.removals();
  }
}

void berthctl(benchmark::State& state, bool on_server, std::vector<std::string> words) {
  words.insert(words.begin(), BERTHCTL);
  words.insert(words.end(), {on_server ? "--server" : "-f",
                             on_server ? big_hub().address : big_hub().file.string()});
  if (on_server) words.emplace_back("--plaintext");
  for (auto _ : state) {
    const Result<net::Finished> done = net::run_to_end({words}, std::chrono::minutes{1});
    if (!done || !done->errors.empty()) return state.SkipWithError("it failed");
  }
}

void in_wall_time(benchmark::internal::Benchmark* benchmark) {
  benchmark->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(grpc_explain)->Apply(in_wall_time);
BENCHMARK(grpc_lose_region)->Apply(in_wall_time);
BENCHMARK_CAPTURE(berthctl, explain_on_server, true, {"explain", "team-0/app-1"})
    ->Apply(in_wall_time);
BENCHMARK_CAPTURE(berthctl, explain_on_file, false, {"explain", "team-0/app-1"})
    ->Apply(in_wall_time);
BENCHMARK_CAPTURE(berthctl, lose_region_on_server, true, {"plan", "--lose", "region=r3"})
    ->Apply(in_wall_time);
BENCHMARK_CAPTURE(berthctl, lose_region_on_file, false, {"plan", "--lose", "region=r3"})
    ->Apply(in_wall_time);

}  // namespace
}  // namespace berth
