#include "controller/hub/object_store.h"

#include <absl/strings/numbers.h>

#include "model/codec.h"

namespace berth {
namespace {

using Outcome = WriteResult::Outcome;
using Verb = Write::Verb;

bool guards_hold(Json guards, const Meta& meta) {
  return guards["uid"].text(meta.uid) == meta.uid &&
         guards["resourceVersion"].text(meta.resource_version) == meta.resource_version;
}

// The one field `status`, or all the others.
JsonDocument part_of(Json document, bool status) {
  JsonBuilder out;
  out.object([&] {
    for (const auto [key, value] : document.fields()) {
      if ((key == "status") == status) out.field(key, value);
    }
  });
  return out.document();
}

ObjectStore::Prepared declined(Outcome outcome, const ObjectId& id, std::string_view why) {
  return {{outcome, std::nullopt, fmt::format("{}: {}", id.text(), why)}};
}

}  // namespace

void ObjectStore::restore(Object object) {
  if (uint64_t version = 0; absl::SimpleAtoi(meta_of(object).resource_version, &version))
    version_ = std::max(version_, version);
  objects_.insert_or_assign(id_of(object), std::move(object));
}

void ObjectStore::put(Object object) {
  objects_.insert_or_assign(id_of(object), object);
  events_.emplace_back(Upserted{std::move(object)});
}

ObjectStore::Prepared ObjectStore::store_as(Kind kind, Json document, const std::string& uid,
                                            int64_t generation) {
  JsonBuilder stamps;
  stamps.object([&] {
    stamps.key("metadata").object([&] {
      stamps.field("resourceVersion", next_version());
      if (!uid.empty()) stamps.field("uid", uid);
      if (generation != 0) stamps.field("generation", generation);
    });
  });
  const JsonDocument stamped = merge_patch(document, stamps.view());
  auto object = decode(kind, stamped.root(), Checking::kTrusted);
  if (!object) return {{Outcome::kRefused, std::nullopt, object.error().text()}};
  return {{Outcome::kDone, *std::move(object)}, true};
}

void ObjectStore::apply(const Object& object) {
  const ObjectId id = id_of(object);
  // Only what the reconciler writes needs a version.
  if (id.kind < Kind::kPlacement) return put(object);

  Meta meta = meta_of(object);
  JsonDocument document = encode(object);
  meta.generation = std::max<int64_t>(meta.generation, id.kind == Kind::kPlacement ? 1 : 0);
  if (const Object* known = find(id); known != nullptr && id.kind == Kind::kPlacement) {
    const Placement& old = *std::get<Ptr<Placement>>(*known);
    const Placement& fresh = *std::get<Ptr<Placement>>(object);
    meta.generation = old.meta.generation + (old.spec() == fresh.spec() ? 0 : 1);
    if (meta.uid.empty()) meta.uid = old.meta.uid;
    document = encode(std::make_shared<const Placement>(Placement{meta, fresh.source, old.status}));
  }
  commit(id, store_as(id.kind, document.root(), meta.uid, meta.generation));
}

void ObjectStore::remove(const ObjectId& id) {
  if (objects_.erase(id) > 0) events_.emplace_back(Deleted{id, next_version()});
  if (id.kind != Kind::kPlacement) return;

  std::vector<ObjectId> orphans;
  for (auto entry = objects_.lower_bound({Kind::kPage, {id.key.ns, id.key.name}});
       entry != objects_.end() && entry->first.kind == Kind::kPage &&
       entry->first.key.ns == id.key.ns && entry->first.key.name.starts_with(id.key.name);
       ++entry) {
    const Page& page = *std::get<Ptr<Page>>(entry->second);
    if (!page.has_foreign_controller() && page.controller()["name"].text() == id.key.name)
      orphans.push_back(entry->first);
  }
  for (const ObjectId& orphan : orphans) remove(orphan);
}

ObjectStore::Prepared ObjectStore::prepare(const Write& write) {
  const Json body = write.body.root();
  const Object* known = find(write.id);
  if (write.verb == Verb::kCreate) {
    if (known != nullptr) return declined(Outcome::kConflict, write.id, "it exists already");
    return store_as(write.id.kind, part_of(body, false).root(), "", 0);
  }
  if (known == nullptr) return declined(Outcome::kNotFound, write.id, "it does not exist");
  const Meta& meta = meta_of(*known);
  if (!guards_hold(body[write.verb == Verb::kDelete ? "preconditions" : "metadata"], meta)) {
    return declined(Outcome::kConflict, write.id, "it has changed");
  }
  if (write.verb == Verb::kRead) return {{Outcome::kDone, *known}};
  if (write.verb == Verb::kDelete) return {{Outcome::kDone}, true};
  const JsonDocument next =
      write.verb == Verb::kReplace
          ? write.body
          : merge_patch(encode(*known).root(),
                        part_of(body, write.verb == Verb::kPatchStatus).root());
  return store_as(write.id.kind, next.root(), meta.uid, meta.generation);
}

void ObjectStore::commit(const ObjectId& id, const Prepared& prepared) {
  if (prepared.changes) prepared.result.object ? put(*prepared.result.object) : remove(id);
}

WriteResult ObjectStore::execute(const Write& write) {
  Prepared prepared = prepare(write);
  commit(write.id, prepared);
  return std::move(prepared.result);
}

std::vector<Object> ObjectStore::all(Kind kind) const {
  std::vector<Object> objects;
  for (auto entry = objects_.lower_bound({kind, {}});
       entry != objects_.end() && entry->first.kind == kind; ++entry) {
    objects.push_back(entry->second);
  }
  return objects;
}

std::vector<HubEvent> ObjectStore::list(Kind kind) const {
  std::vector<HubEvent> events{ListStarted{kind}};
  for (Object& object : all(kind)) events.emplace_back(Upserted{std::move(object)});
  events.emplace_back(ListComplete{kind, std::to_string(version_)});
  return events;
}

}  // namespace berth
