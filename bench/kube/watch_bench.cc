#include <benchmark/benchmark.h>

#include "kube/watch_machine.h"

namespace berth::kube {
namespace {

constexpr size_t kTlsRecord = size_t{16} << 10;
constexpr int kObjects = 1000;

// About 3 KB, as a ManagedCluster is, and a third of it managedFields.
std::string sample_object() {
  std::string labels = R"("name":"edge")";
  std::string fields = R"(".":{})";
  for (int i = 0; i < 40; ++i) {
    labels += fmt::format(R"(,"example.com/label-{0}":"some-value-of-label-{0}")", i);
    fields += fmt::format(R"(,"f:example.com/label-{}":{{}})", i);
  }
  return fmt::format(R"({{"metadata":{{"name":"edge","resourceVersion":"2","labels":{{{}}},)"
                     R"("managedFields":[{{"fieldsV1":{{{}}}}}]}}}})",
                     labels, fields);
}

std::string sample_list(int items) {
  std::string text = R"({"metadata":{"resourceVersion":"1"},"items":[)";
  for (int i = 0; i < items; ++i) text += (i == 0 ? "" : ",") + sample_object();
  return text + "]}";
}

void serve(WatchMachine& machine, std::string_view body) {
  machine.opened({});
  for (size_t at = 0; at < body.size(); at += kTlsRecord)
    machine.receive(body.substr(at, kTlsRecord));
  machine.ended({.outcome = Reply::Outcome::kDone}, {});
}

void list_items(benchmark::State& state) {
  const std::string body = sample_list(kObjects);
  int64_t seen = 0;
  WatchMachine machine({}, {.list_item = [&](Json) { ++seen; }}, 1);
  while (state.KeepRunningBatch(kObjects)) {
    machine.start();
    serve(machine, body);
  }
  state.SetItemsProcessed(seen);
}
BENCHMARK(list_items);

void watch_events(benchmark::State& state) {
  std::string body;
  for (int i = 0; i < kObjects; ++i)
    body += R"({"type":"MODIFIED","object":)" + sample_object() + "}\n";
  int64_t seen = 0;
  WatchMachine machine({}, {.changed = [&](Change, Json) { ++seen; }}, 1);
  serve(machine, sample_list(0));
  while (state.KeepRunningBatch(kObjects)) serve(machine, body);
  state.SetItemsProcessed(seen);
}
BENCHMARK(watch_events);

}  // namespace
}  // namespace berth::kube
