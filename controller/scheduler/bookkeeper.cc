#include "controller/scheduler/bookkeeper.h"

#include "controller/scheduler/conditions.h"
#include "controller/scheduler/id_pools.h"
#include "controller/scheduler/reach.h"
#include "controller/scheduler/trial.h"

namespace berth {

void Bookkeeper::reconfigure(const Configuration* configuration) {
  configuration_ = configuration;
  rebalances_ = configuration != nullptr && configuration->has_plugin_for(kStrategyPoints);
  needs_rebuild_ = news_.reconfigured = true;
}

void Bookkeeper::remember_configuration(const std::string& text) {
  if (books_.journal.configuration == text) return;
  books_.journal.configuration = text;
  touch();
}

// Until the first refresh nobody waits for anything, and a standby may never have one.
void Bookkeeper::tell(Input topic) {
  if (!needs_rebuild_) news_.topics.insert(std::move(topic));
}

void Bookkeeper::observe(const Change& change) {
  if (configuration_ == nullptr || needs_rebuild_ || (!change.before && !change.after)) return;
  const Object& object = change.after ? *change.after : *change.before;
  if (kind_of(object) == Kind::kPage) {
    const Page* before = change.was<Page>();
    const Page* after = change.is<Page>();
    if (before != nullptr && after != nullptr && before->decisions == after->decisions &&
        holder_of(*before) == holder_of(*after))
      return;
    for (const Page* page : {before, after}) {
      if (page != nullptr) tell(topics::decisions(*outdated_.insert(holder_of(*page)).first));
    }
  } else if (kind_of(object) == Kind::kPlacement) {
    const auto* before = change.was<Placement>();
    const auto* after = change.is<Placement>();
    const auto holds = [](const Placement& placement) {
      return placement.status.condition(kHeldCondition) != nullptr;
    };
    if (before != nullptr && after != nullptr && before->same_request(*after) &&
        holds(*before) == holds(*after))
      return;
    const Key& key = meta_of(object).key;
    if (books_.journal.claims.contains(key)) outdated_.insert(key);
    tell(topics::placements(key.ns));
  } else if (kind_of(object) == Kind::kClusterSet || kind_of(object) == Kind::kBinding) {
    outdated_.merge(doubted_);
  } else if (kind_of(object) == Kind::kCluster) {
    const auto* before = change.was<Cluster>();
    const auto* after = change.is<Cluster>();
    for (const Input& fact : change.inputs) {
      if (!fact.empty() && !fact.starts_with("object/metadata/labels/")) continue;
      tell(topics::anywhere(fact));
      outdated_.merge(doubted_);
    }
    const auto available = [](const Cluster& cluster) {
      return cluster.condition(kAvailableCondition)["status"].text() == "True";
    };
    // A cluster that has just joined has no condition yet, and its first is no flip.
    if (rebalances_ && before != nullptr && after != nullptr &&
        available(*before) != available(*after) && before->condition(kAvailableCondition))
      flipped_.push_back(after->name());
  }
}

void Bookkeeper::refresh(WallTime now) {
  if (std::exchange(needs_rebuild_, false)) rebuild();
  while (!outdated_.empty()) rebook(outdated_.extract(outdated_.begin()).value(), now);
  digest(now);
  record_flips(now);
  if (configuration_ == nullptr) return;
  for (auto& [name, pool] : books_.journal.pools) {
    const IdPool* policy = find_value(configuration_->id_pools, name);
    if (policy == nullptr || !free_for_reuse(pool, *policy, now)) continue;
    touch();
    journal_has_shrunk_ = true;
    tell(topics::pool(name));
  }
}

WallTime Bookkeeper::next_time() const {
  WallTime earliest = kNever;
  if (configuration_ == nullptr) return earliest;
  for (const auto& [name, pool] : books_.journal.pools) {
    if (const IdPool* policy = find_value(configuration_->id_pools, name))
      earliest = std::min(earliest, next_reuse(pool, *policy));
  }
  return earliest;
}

void Bookkeeper::rebuild() {
  if (configuration_ != nullptr)
    fleet_.decisions().for_each_holder([&](const Key& key) { outdated_.insert(key); });
  for (const auto& [key, account] : books_.ledger.accounts()) {
    outdated_.insert(key);
    unchecked_ids_.insert(account.ids.begin(), account.ids.end());
  }
  for (const auto& [key, claims] : books_.journal.claims) outdated_.insert(key);
  // Decisions may have gone while no controller ran.
  for (const auto& entry : books_.journal.pools)
    entry.second.issued.for_each([&](int64_t id) { unchecked_ids_.emplace(entry.first, id); });
  index_departures();
}

// A tenant may be able to write its own pages, so only what it could have been given is believed.
std::vector<Booking> Bookkeeper::credible_bookings(const Key& placement) {
  doubted_.erase(placement);
  const Grant* grant =
      configuration_ == nullptr ? nullptr : configuration_->grant_for(placement.ns);
  if (grant == nullptr && (configuration_ == nullptr ||
                           !configuration_->profiles.find(kDefaultProfile)->second.configured))
    return {};
  std::vector<Booking> written = bookings_in(fleet_.decisions().holding(placement));
  std::erase_if(written, [](const Booking& booking) { return !booking.note.since; });

  ClusterBits reachable;
  for (const Booking& booking : written) reachable.insert(booking.cluster);
  reachable = members_of(fleet_, fleet_.sets_bound_to(placement.ns), std::move(reachable),
                         BrokenSets::kHaveAll);
  for (auto& [cluster, note] : written) {
    if (!note.booked.empty() && !reachable.contains(cluster)) {
      note.booked = {};
      doubted_.insert(placement);
    }
    if (note.pool.empty()) continue;
    const bool granted =
        grant != nullptr && std::ranges::find(grant->id_pools, note.pool) != grant->id_pools.end();
    if (granted && configuration_->id_pools.find(note.pool)->second.range.contains(*note.id))
      continue;
    note.pool.clear();
    note.id.reset();
  }
  return written;
}

void Bookkeeper::rebook(const Key& placement, WallTime now) {
  books_.ledger.set(placement, Ledger::kWritten, credible_bookings(placement));

  const Ptr<Placement>* owner = find_value(fleet_.placements(), placement);
  if (owner == nullptr || (*owner)->left_alone()) set_claims(placement, {}, now);
  books_.ledger.set(placement, Ledger::kClaimed, bookings_of(fleet_, books_.claims_of(placement)));
}

void Bookkeeper::digest(WallTime now) {
  Ledger::News news = books_.ledger.take_news();
  news_.freed.merge(news.freed_clusters);
  for (const std::string& ns : news.freed_namespaces) tell(topics::quota(ns));
  unchecked_ids_.merge(news.ids);
  for (const Ledger::PoolId& id : std::exchange(unchecked_ids_, {})) {
    if (configuration_ != nullptr && record_use(books_, *configuration_, id, now)) touch();
  }
}

void Bookkeeper::record_flips(WallTime now) {
  constexpr size_t kMostOfOneCluster = 20;
  constexpr size_t kMostClusters = 1000;
  constexpr size_t kMostInAll = 3000;
  if (flipped_.empty()) return;
  auto& flips = books_.journal.flips;
  for (const std::string& cluster : std::exchange(flipped_, {})) {
    std::vector<WallTime>& times = flips[cluster];
    if (times.size() == kMostOfOneCluster) times.erase(times.begin());
    times.push_back(std::chrono::ceil<std::chrono::seconds>(now));
    // One flip bars nothing, so an outage's thousands can wait for the end of the next pass.
    if (times.size() > 1) touch();
  }
  flips_unstored_ = true;
  size_t total = 0;
  for (auto& [cluster, times] : flips) {
    std::erase_if(times, [&](WallTime at) { return at + std::chrono::hours{24} < now; });
    total += times.size();
  }
  // Past the limits, the clusters that flipped least are forgotten first.
  for (size_t few = 0; few == 0 || flips.size() > kMostClusters || total > kMostInAll; ++few) {
    for (auto entry = flips.begin(); entry != flips.end();) {
      const bool forget = entry->second.size() == few &&
                          (few == 0 || flips.size() > kMostClusters || total > kMostInAll);
      total -= forget ? few : 0;
      entry = forget ? flips.erase(entry) : std::next(entry);
    }
  }
}

void Bookkeeper::reserve(const Key& placement, std::vector<Booking> bookings) {
  const std::vector<Booking>& before = books_.ledger.account(placement).sources[Ledger::kReserved];
  if (!std::ranges::equal(before, bookings, {}, &Booking::cluster, &Booking::cluster))
    tell(topics::decisions(placement));
  books_.ledger.set(placement, Ledger::kReserved, std::move(bookings));
}

void Bookkeeper::set_claims(const Key& placement, std::vector<Claim> claims, WallTime now) {
  const std::span<const Claim> before = books_.claims_of(placement);
  if (std::ranges::equal(before, claims)) return;
  touch();
  for (Claim& claim : claims) {
    if (claim.revision == 0) claim.revision = books_.journal.revision;
  }
  for (const Claim& old : before) {
    if (old.is_move() && std::ranges::find(claims, old.replaces, &Claim::replaces) == claims.end())
      end_move(placement, old, now);
  }
  const auto ends_a_decision = [](const Claim& claim) {
    return claim.is_move() || !claim.victims.empty();
  };
  const bool departures_change =
      std::ranges::any_of(before, ends_a_decision) || std::ranges::any_of(claims, ends_a_decision);
  journal_has_shrunk_ |= claims.size() < before.size();
  tell(topics::decisions(placement));

  books_.ledger.set(placement, Ledger::kClaimed, bookings_of(fleet_, claims));
  books_.journal.claims[placement] = std::move(claims);
  if (books_.claims_of(placement).empty()) books_.journal.claims.erase(placement);
  if (departures_change) index_departures();
  // In the midst of a rebuild, an ID that seems unused may belong to a placement still to be read.
  if (outdated_.empty()) digest(now);
}

// Even a move that came to nothing is recorded: after a crash, nobody can be sure that it did.
void Bookkeeper::end_move(const Key& placement, const Claim& claim, WallTime now) {
  std::vector<Journal::Move>& moves = books_.journal.moves;
  if (configuration_ != nullptr) {
    const Duration remembered =
        std::max(configuration_->moves.window, configuration_->moves.cooldown);
    std::erase_if(moves, [&](const Journal::Move& move) { return move.at + remembered <= now; });
  }
  moves.push_back({placement, claim.replaces, std::chrono::ceil<std::chrono::seconds>(now)});
  const std::optional<ClusterId> to = fleet_.ids().find(claim.cluster);
  if (to && fleet_.decisions().holding(placement).holds(*to))
    news_.moved.emplace_back(placement, claim);
}

void Bookkeeper::index_departures() {
  books_.departures.clear();
  for (const auto& [claimant, claims] : books_.journal.claims) {
    for (const Claim& claim : claims) {
      for (const Key& victim : claim.victims)
        books_.departures[victim][claim.cluster] = {claimant, claim.revision, true};
      if (claim.is_move())
        books_.departures[claimant].try_emplace(claim.replaces,
                                                Departure{claimant, claim.revision});
    }
  }
}

void Bookkeeper::set_marks(std::map<std::string, WallTime, std::less<>> marks) {
  if (std::exchange(flips_unstored_, false) || marks != books_.journal.marks) touch();
  books_.journal.marks = std::move(marks);
}

void Bookkeeper::on_stored_journal(const ConfigMap* stored) {
  const std::string_view text = stored == nullptr ? "" : stored->data()[Journal::kDataKey].text();
  const bool is_ours =
      owns_journal_ && stored != nullptr && !text.empty() && text == last_encoded_.first;
  Result<Journal> journal = stored == nullptr || is_ours ? Journal() : Journal::decode(text);
  journal_problem_ = journal ? ""
                             : fmt::format("ConfigMap {}, {}: {}", stored->meta.key.text(),
                                           Journal::kDataKey, journal.error().message);
  if (std::exchange(books_.journal_unreadable, !journal) != !journal) tell(topics::journal());
  const uint64_t revision = is_ours ? last_encoded_.second : journal ? journal->revision : 0;
  if (journal && !is_ours && (!owns_journal_ || revision > books_.journal.revision)) {
    books_.journal = *std::move(journal);
    needs_rebuild_ = true;
    news_.reconfigured |= owns_journal_;
  }
  set_stored_revision(revision);
}

void Bookkeeper::set_stored_revision(uint64_t revision) {
  const uint64_t before = std::exchange(books_.stored_revision, revision);
  if (needs_rebuild_) return;
  // Once for each write, and not for each claim: all that wait for room then try again.
  if (std::exchange(journal_has_shrunk_, false)) tell(topics::journal());
  for (const auto& [claimant, claims] : books_.journal.claims) {
    for (const Claim& claim : claims) {
      if (claim.revision <= before || claim.revision > revision) continue;
      news_.promised.insert(claimant);
      news_.preempted.insert(claim.victims.begin(), claim.victims.end());
    }
  }
}

const std::string& Bookkeeper::encode_journal() {
  last_encoded_ = {books_.journal.encode(), books_.journal.revision};
  return last_encoded_.first;
}

}  // namespace berth
