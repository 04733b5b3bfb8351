#include "controller/reconciler/mirror.h"

#include <algorithm>

#include "base/overloaded.h"

namespace berth {

void Mirror::observe(const HubEvent& event) {
  std::visit(Overloaded{[&](const ListStarted& list) { start_list(list.kind); },
                        [&](const ListComplete& list) { complete_list(list); },
                        [&](const Upserted& upserted) {
                          const ObjectId id = id_of(upserted.object);
                          Listing& listing = listings_[static_cast<size_t>(id.kind)];
                          if (!listing.unseen.empty()) listing.unseen.erase(id.key);
                          sight(id, {upserted.object, meta_of(upserted.object).resource_version},
                                !listing.complete);
                        },
                        [&](const Deleted& deleted) {
                          sight(deleted.id, {std::nullopt, deleted.version}, false);
                        }},
             event);
}

bool Mirror::is_current() const { return std::ranges::all_of(listings_, &Listing::complete); }

void Mirror::start_list(Kind kind) {
  Listing& listing = listings_[static_cast<size_t>(kind)];
  listing.complete = false;
  std::vector<Object> known;
  scheduler_.fleet().snapshot(kind, known);
  listing.unseen.clear();
  for (const Object& object : known) listing.unseen.insert(meta_of(object).key);
}

void Mirror::complete_list(const ListComplete& list) {
  Listing& listing = listings_[static_cast<size_t>(list.kind)];
  // Sorted, so that a run can be repeated exactly.
  std::vector<Key> vanished(listing.unseen.begin(), listing.unseen.end());
  std::ranges::sort(vanished);
  for (Key& key : vanished) sight({list.kind, std::move(key)}, {std::nullopt, list.version}, true);
  absl::erase_if(gone_, [&](const auto& gone) {
    return gone.first.kind == list.kind && !listing.replied.contains(gone.first.key);
  });
  listing = {.complete = true};
}

void Mirror::sight(const ObjectId& id, Sighting sighting, bool from_list) {
  if (std::ranges::find(kWrittenKinds, id.kind) != kWrittenKinds.end()) {
    if (std::optional<Sighting>* held_back = find_value(held_back_, id)) {
      *held_back = std::move(sighting);
      return;
    }
    // A list overrules what came before it even with a lower version, as after a restore of etcd.
    const bool overrules =
        from_list && !listings_[static_cast<size_t>(id.kind)].replied.contains(id.key);
    if (!overrules && is_stale(id, sighting)) return;
  }
  const Change change = store(id, sighting.object);
  if (change.before || change.after) on_change_(change);
}

bool Mirror::is_stale(const ObjectId& id, const Sighting& sighting) {
  if (const std::string* last = find_value(gone_, id)) {
    if (!is_older_version(*last, sighting.version)) return true;
    gone_.erase(id);
  }
  const std::optional<Object> known = scheduler_.fleet().find(id);
  return known && !is_older_version(meta_of(*known).resource_version, sighting.version);
}

Change Mirror::store(const ObjectId& id, const std::optional<Object>& object) {
  return object ? scheduler_.apply(*object) : scheduler_.erase(id);
}

Change Mirror::request_ended(const Write& request, const WriteResult& result) {
  const ObjectId& id = request.id;
  if (result.outcome != WriteResult::Outcome::kDone &&
      result.outcome != WriteResult::Outcome::kNotFound)
    return {};
  if (Listing& listing = listings_[static_cast<size_t>(id.kind)]; !listing.complete)
    listing.replied.insert(id.key);
  Change change = store(id, result.object);
  if (change.before && !change.after) gone_[id] = meta_of(*change.before).resource_version;
  return change;
}

void Mirror::release_held_back(const ObjectId& id) {
  std::optional<Sighting> sighting = std::move(held_back_.extract(id).mapped());
  if (sighting) sight(id, *std::move(sighting), false);
}

}  // namespace berth
