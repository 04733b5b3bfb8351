#include "controller/hub/folder/folder_hub.h"

#include "base/text.h"
#include "controller/hub/folder/manifest_folder.h"
#include "controller/hub/folder/state_folder.h"
#include "controller/hub/object_store.h"

namespace berth {

// All of it runs on the hub's thread.
class FolderHub::Files {
 public:
  Files(net::EventLoop& own_loop, net::EventLoop& controller_loop, Options options)
      : controller_loop_(controller_loop),
        options_(std::move(options)),
        manifests_(
            own_loop, options_.manifests,
            {[this](const ManifestSet::Edits& edits) { on_edits(edits); }, options_.on_notice}),
        state_(own_loop, options_.state, options_.on_problem) {}

  Result<> start(Listener listener) {
    listener_ = std::move(listener);
    if (Result<> apart = check_folders_are_apart(); !apart) return apart;
    const Result<std::vector<Object>> defined = manifests_.load();
    if (!defined) return error_of(defined);
    const Result<std::vector<Object>> saved = state_.open();
    if (!saved) return error_of(saved);
    if (defined->empty() && !saved->empty()) {
      return invalid("{} has no manifests, and to go on would delete every decision in {}",
                     printable(options_.manifests.string()), printable(options_.state.string()));
    }

    for (const Object& object : *saved) {
      store_.restore(object);
      if (const Ptr<Page>* page = std::get_if<Ptr<Page>>(&object))
        decided_.insert(owner_of(**page));
      if (kind_of(object) == Kind::kPlacement) decided_.insert(meta_of(object).key);
    }
    absl::flat_hash_set<Key> abandoned = decided_;
    for (const Object& object : *defined) {
      if (kind_of(object) == Kind::kPlacement) abandoned.erase(meta_of(object).key);
    }
    ManifestSet::Edits edits{.applied = *defined};
    for (const Key& key : abandoned) edits.removed.push_back({Kind::kPlacement, key});
    carry_out(edits);
    for (const KindInfo& kind : kKinds) relist(kind.kind);
    return {};
  }

  void relist(Kind kind) { deliver(store_.list(kind)); }

  void write(Write write, Done done) {
    ObjectStore::Prepared prepared = store_.prepare(write);
    if (prepared.changes) {
      const Result<> stored =
          prepared.result.object ? state_.save(*prepared.result.object) : state_.remove(write.id);
      if (!stored)
        prepared = {{WriteResult::Outcome::kUnavailable, std::nullopt, stored.error().message}};
    }
    store_.commit(write.id, prepared);
    controller_loop_.post([write = std::move(write), result = std::move(prepared.result),
                           done = std::move(done)] { done(write, result); });
    deliver(store_.take_events());
  }

 private:
  static Key owner_of(const Page& page) {
    return {page.meta.key.ns, std::string(page.placement())};
  }

  Result<> check_folders_are_apart() const {
    std::error_code error;
    const std::filesystem::path inside = std::filesystem::relative(
        std::filesystem::absolute(options_.state, error), options_.manifests, error);
    const auto is_hidden = [](const std::filesystem::path& step) {
      return step.native().size() > 1 && step.native().starts_with('.');
    };
    if (error || std::ranges::any_of(inside, is_hidden)) return {};
    return invalid("--state-dir must be outside --manifests, or have a name that starts with '.'");
  }

  void on_edits(const ManifestSet::Edits& edits) {
    for (const std::string& problem : edits.problems)
      options_.on_problem(problem + " (the last good objects stay in force)");
    deliver(carry_out(edits));
  }

  std::vector<HubEvent> carry_out(const ManifestSet::Edits& edits) {
    for (const Object& object : edits.applied) {
      if (kind_of(object) != Kind::kPage) apply(object);
    }
    for (const Object& object : edits.applied) {
      if (const Ptr<Page>* page = std::get_if<Ptr<Page>>(&object)) apply_page(*page);
    }
    for (const Object& object : edits.applied) {
      if (kind_of(object) == Kind::kPlacement) decided_.insert(meta_of(object).key);
    }
    for (const ObjectId& id : edits.removed) {
      if (id.kind == Kind::kPlacement) decided_.erase(id.key);
      if (!state_.has(id) || id.kind == Kind::kPlacement) store_.remove(id);
    }
    std::vector<HubEvent> events = store_.take_events();
    // Backwards, so that a placement's file outlasts its pages, and a crash leaves no orphan.
    for (auto event = events.rbegin(); event != events.rend(); ++event) {
      if (const auto* deleted = std::get_if<Deleted>(&*event)) report(state_.remove(deleted->id));
    }
    return events;
  }

  void apply(const Object& object) {
    // What the controller has written itself is newer than any copy among the manifests.
    if (kind_of(object) == Kind::kPlacement || !state_.has(id_of(object))) store_.apply(object);
  }

  // A page among the manifests, as in a dump of a hub, is where its placement starts from.
  void apply_page(const Ptr<Page>& page) {
    const Key owner = owner_of(*page);
    if (store_.find({Kind::kPlacement, owner}) == nullptr) return apply(page);
    if (decided_.contains(owner)) return;
    store_.apply(page);
    report(state_.save(*store_.find({Kind::kPage, page->meta.key})));
  }

  void report(const Result<>& result) const {
    if (!result) options_.on_problem(result.error().message);
  }

  void deliver(std::vector<HubEvent> events) {
    if (events.empty()) return;
    controller_loop_.post([listener = listener_, events = std::move(events)]() mutable {
      listener(std::move(events));
    });
  }

  net::EventLoop& controller_loop_;
  Options options_;
  Listener listener_;
  ObjectStore store_;
  ManifestFolder manifests_;
  StateFolder state_;
  absl::flat_hash_set<Key> decided_;  // The placements whose pages are the controller's own.
};

FolderHub::FolderHub(net::EventLoop& loop, Options options) {
  thread_.call([&] { files_ = std::make_unique<Files>(thread_.loop(), loop, std::move(options)); });
}

FolderHub::~FolderHub() { thread_.join(); }

Result<> FolderHub::start(Listener listener) {
  Result<> started;
  thread_.call([&] { started = files_->start(std::move(listener)); });
  return started;
}

void FolderHub::relist(Kind kind) {
  thread_.loop().post([this, kind] { files_->relist(kind); });
}

void FolderHub::write(Write write, Done done) {
  thread_.loop().post([this, write = std::move(write), done = std::move(done)]() mutable {
    files_->write(std::move(write), std::move(done));
  });
}

}  // namespace berth
