#include <future>

#include "client/output/progress.h"
#include "client/sources/local_source.h"
#include "client/sources/page_follower.h"
#include "controller/hub/kube/api_objects.h"
#include "controller/inspect/listing.h"

namespace berth::client {
namespace {

// It only ever lists and watches.
class HubSource final : public LocalSource {
 public:
  HubSource(const Settings& settings, const Registry& registry, kube::Endpoint::Shared endpoint)
      : LocalSource(settings, registry), endpoint_(std::move(endpoint)) {}

  std::string own_namespace() const override {
    const std::string& ns = endpoint_->config().default_namespace;
    return ns.empty() ? "default" : ns;
  }

  Result<> watch(const api::WatchChangesRequest& request, const std::function<void()>& on_start,
                 const OnChange& on_change) override {
    PageFollower follower;
    bool started = false;
    bool listing = false;
    std::promise<Error> end;
    std::future<Error> ended = end.get_future();
    bool failed = false;
    const auto fail = [&](const Error& error) {
      if (!std::exchange(failed, true)) end.set_value(error);
    };
    const auto take = [&](kube::Change how, Json item) {
      const Result<std::optional<Object>> page = object_from_api(Kind::kPage, item);
      if (!page) return fail(page.error());
      follower.set(meta_of(**page).key,
                   how == kube::Change::kDeleted ? nullptr : std::get<Ptr<Page>>(**page));
    };
    const auto report = [&] {
      if (listing) return;
      for (const DecisionChange& change : follower.take_changes(Now::read().wall)) {
        if (!started || !is_asked_for(request, change.placement)) continue;
        if (const Result<> shown = on_change(to_message(change)); !shown) fail(shown.error());
      }
      if (!std::exchange(started, true)) on_start();
    };
    kube::ReflectorEvents events{.list_item = [&](Json item) { take(kube::Change::kAdded, item); },
                                 .changed = take,
                                 .batch_ended = report};
    events.list_started = [&] {
      listing = true;
      follower.start_list();
    };
    events.list_complete = [&](std::string_view) {
      listing = false;
      follower.end_list();
      report();
    };
    // Once it runs, it outlasts an API server that is away.
    events.failed = [&](const Error& error) {
      if (!started || error.kind != Error::Kind::kUnavailable) fail(error);
    };
    kube::Client client(endpoint_);
    const kube::Reflector reflector(client, query(Kind::kPage, request.namespace_()), events);
    return tl::unexpected(ended.get());
  }

 private:
  kube::Query query(Kind kind, const std::string& ns) const {
    if (ns.empty() || kind == Kind::kConfigMap) return query_for(kind, settings().hub_namespace);
    return {.path = kube::collection_path({info(kind).api_version, info(kind).plural}, ns)};
  }

  Result<> list_kind(kube::Client& client, Kind kind, const std::string& ns,
                     std::vector<Object>& objects) {
    const Progress progress(fmt::format("Listing {}", info(kind).plural));
    Result<> decoded;
    const Result<std::string> listed = kube::list_all(client, query(kind, ns), [&](Json item) {
      Result<std::optional<Object>> object = object_from_api(kind, item);
      if (!object) decoded = error_of(object);
      if (object && *object) objects.push_back(**std::move(object));
    });
    if (listed) return decoded;
    const Error& error = listed.error();
    if (error.kind == Error::Kind::kForbidden && kind == Kind::kConfigMap) {
      notify_once(fmt::format("you may not list ConfigMaps in {}, so the answer goes without {}{}",
                              settings().hub_namespace,
                              settings().scheduler_config.empty() ? "berth-config and " : "",
                              kJournalName));
      return {};
    }
    if (error.kind == Error::Kind::kNotFound)
      return failure(error.kind, "{}; is this an OCM hub?", error.message);
    if (error.kind == Error::Kind::kForbidden && ns.empty()) {
      return failure(error.kind, "{}; without fleet-wide rights, ask Berth itself with --server",
                     error.message);
    }
    return error_of(listed);
  }

  Result<std::vector<Object>> load(const Needs& needs) override {
    kube::Client client(endpoint_);
    std::vector<Object> objects;
    for (const KindInfo& kind : kKinds) {
      if (!needs.kinds.empty() && std::ranges::count(needs.kinds, kind.kind) == 0) continue;
      if (const Result<> listed = list_kind(client, kind.kind, needs.ns, objects); !listed)
        return error_of(listed);
    }
    return objects;
  }

  kube::Endpoint::Shared endpoint_;
};

}  // namespace

Result<std::unique_ptr<Source>> open_hub(const Settings& settings, const Registry& registry) {
  const Result<kube::Endpoint::Shared> endpoint =
      kube::load_like_kubectl(settings.kubeconfig, settings.context).and_then(kube::Endpoint::open);
  if (endpoint) return std::make_unique<HubSource>(settings, registry, *endpoint);
  if (endpoint.error().kind != Error::Kind::kNotFound || settings.names_a_kubeconfig())
    return error_of(endpoint);
  return invalid(
      "{}; name files with -f, a hub with --kubeconfig, or a running Berth with --server",
      endpoint.error().message);
}

}  // namespace berth::client
