#include "controller/hub/kube/kube_hub.h"

#include "controller/hub/kube/api_objects.h"

namespace berth {

// Follows one kind. Once it is destroyed, what it had posted to the loop is dropped.
class KubeHub::Feed {
 public:
  Feed(KubeHub& hub, Kind kind)
      : hub_(hub),
        kind_(kind),
        reflector_(hub.reader_, query_for(kind, hub.options_.hub_namespace), events()) {}

 private:
  kube::ReflectorEvents events() {
    return {.list_started = [this] { start_list(); },
            .list_item = [this](Json item) { take(item); },
            .list_complete = [this](std::string_view version) { complete_list(version); },
            .changed =
                [this](kube::Change change, Json item) {
                  change == kube::Change::kDeleted ? drop(item) : take(item);
                },
            .batch_ended = [this] { deliver(); },
            .failed = [this](const Error& error) { hub_.options_.on_watch_error(kind_, error); },
            .watch_restarted = [this] { hub_.options_.on_watch_restart(kind_); }};
  }

  void start_list() {
    unreadable_ = false;
    batch_.emplace_back(ListStarted{kind_});
    deliver();
  }

  void complete_list(std::string_view version) {
    if (!unreadable_) batch_.emplace_back(ListComplete{kind_, std::string(version)});
    deliver();
  }

  void take(Json item) {
    Result<std::optional<Object>> object = object_from_api(kind_, item);
    if (object) {
      if (*object) batch_.emplace_back(Upserted{**std::move(object)});
      return;
    }
    // Only a CRD that is not OCM's can cause this. The view is partial, so decisions stop until a
    // list reads whole.
    if (std::exchange(unreadable_, true)) return;
    hub_.options_.on_watch_error(kind_, object.error());
    batch_.emplace_back(ListStarted{kind_});
    post([this] { retry_.after(std::chrono::seconds{10}, [this] { reflector_.relist(); }); });
  }

  void drop(Json item) {
    const Json metadata = item["metadata"];
    batch_.emplace_back(
        Deleted{{kind_, {metadata["namespace"].string(), metadata["name"].string()}},
                metadata["resourceVersion"].string()});
  }

  void deliver() {
    if (batch_.empty()) return;
    post([this, batch = std::exchange(batch_, {})]() mutable { hub_.listener_(std::move(batch)); });
  }

  void post(net::Task task) {
    hub_.loop_.post([alive = std::weak_ptr(alive_), task = std::move(task)]() mutable {
      if (!alive.expired()) task();
    });
  }

  KubeHub& hub_;
  Kind kind_;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
  net::Timer retry_{hub_.loop_};
  // These two belong to the watching thread.
  std::vector<HubEvent> batch_;
  bool unreadable_ = false;
  kube::Reflector reflector_;
};

KubeHub::KubeHub(net::EventLoop& loop, const kube::Endpoint::Shared& endpoint, Options options)
    : loop_(loop),
      options_(std::move(options)),
      reader_(endpoint, {.thread_name = "watch", .observer = options_.writes.observer}),
      writer_(endpoint, options_.writes) {}

KubeHub::~KubeHub() = default;

Result<> KubeHub::start(Listener listener) {
  listener_ = std::move(listener);
  for (const KindInfo& kind : kKinds) relist(kind.kind);
  return {};
}

void KubeHub::relist(Kind kind) {
  std::unique_ptr<Feed>& feed = feeds_[static_cast<size_t>(kind)];
  feed.reset();
  feed = std::make_unique<Feed>(*this, kind);
}

void KubeHub::write(Write write, Done done) {
  kube::Request request = request_for(write);
  writer_.send(std::move(request), loop_,
               [write = std::move(write), done = std::move(done)](const kube::Reply& reply) {
                 done(write, result_of(write, reply));
               });
}

}  // namespace berth
