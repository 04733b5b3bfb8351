#include "controller/reconciler/waker.h"

namespace berth {

void Waker::remember(const Ptr<Placement>& placement, const Plan& plan) {
  const Key& key = placement->meta.key;
  Sleeper& sleeper = sleepers_[key];
  sleeper.placement = placement;
  sleeper.memo.emplace(plan);
  sleeper.concerned = (plan.held | plan.selected).ids();
  if (std::vector<Input> inputs = sleeper.memo->inputs(); inputs != sleeper.inputs) {
    readers_.remove(&sleeper, sleeper.inputs);
    sleeper.inputs = std::move(inputs);
    readers_.add(&sleeper, sleeper.inputs);
  }
  requeues_.set(key, plan.requeue.at);
  if (plan.withheld.empty()) {
    withholding_.erase(key);
  } else {
    withholding_.insert(key);
    outage_end_ = kNever;
  }
}

void Waker::outdate(const Key& placement) {
  if (Sleeper* sleeper = find_value(sleepers_, placement)) sleeper->memo.reset();
}

void Waker::forget(const Key& placement) {
  if (auto sleeper = sleepers_.extract(placement))
    readers_.remove(&sleeper.mapped(), sleeper.mapped().inputs);
  requeues_.clear(placement);
  withholding_.erase(placement);
}

void Waker::wake(const Key& placement, Lane lane) {
  outdate(placement);
  wake_(placement, lane);
}

bool Waker::concerns(const Sleeper& sleeper, const ClusterBits& clusters,
                     std::span<const ClusterId> ids) const {
  const auto is_held = [&](ClusterId id) {
    return scheduler_.fleet().decisions().holding(sleeper.placement->meta.key).concerns(id);
  };
  if (!sleeper.concerned) return std::ranges::any_of(ids, is_held);
  const std::vector<ClusterId>& own = *sleeper.concerned;
  return ids.size() < own.size()
             ? std::ranges::any_of(
                   ids,
                   [&](ClusterId id) { return std::ranges::binary_search(own, id) && is_held(id); })
             : std::ranges::any_of(
                   own, [&](ClusterId id) { return clusters.contains(id) && is_held(id); });
}

void Waker::wake_holder(const Key& placement) {
  const bool holds_any = !scheduler_.fleet().decisions().holding(placement).pages().empty();
  wake(placement, holds_any ? Lane::kFailover : Lane::kDecide);
}

void Waker::wake_namespace(const std::string& ns) {
  for_each_in_namespace(scheduler_.fleet().placements(), ns,
                        [&](const Ptr<Placement>& placement) { wake_holder(placement->meta.key); });
}

void Waker::on_news(const News& news) {
  const auto& placements = scheduler_.fleet().placements();
  if (news.reconfigured) {
    for (const auto& [key, placement] : placements) wake_holder(key);
    return;
  }
  std::set<Key> waiting;
  for (const Sleeper* reader : readers_of(std::vector(news.topics.begin(), news.topics.end()))) {
    if (reader->memo) waiting.insert(reader->placement->meta.key);
  }
  for (const Key& key : waiting) wake(key, Lane::kDecide);
  for (const ClusterId id : news.freed) on_cluster_facts(id, {topics::room()});
  for (const std::set<Key>* keys : {&news.preempted, &news.promised}) {
    for (const Key& key : *keys) {
      if (placements.contains(key)) wake_holder(key);
    }
  }
}

void Waker::on_change(const Change& change, WallTime now) {
  const Object& object = change.after ? *change.after : *change.before;
  switch (kind_of(object)) {
    case Kind::kCluster:
      on_cluster_facts(change.cluster, change.inputs);
      return on_outage_change(now);
    case Kind::kScore:
      on_cluster_facts(change.cluster, change.inputs);
      return on_score_lifetime(change, now);
    case Kind::kClusterSet:
      return on_set(change);
    case Kind::kBinding:
      if (!change.before || !change.after) wake_namespace(meta_of(object).key.ns);
      return;
    case Kind::kPlacement:
      return on_placement(change);
    case Kind::kPage:
      return on_page(change);
    case Kind::kConfigMap:
      return;
  }
}

std::vector<Waker::Sleeper*> Waker::readers_of(std::span<const Input> inputs) {
  std::vector<Sleeper*> readers;
  ++visits_;
  for (const Input& input : inputs) {
    readers_.for_each_reader(input, [&](Sleeper* reader) {
      if (std::exchange(reader->last_visit, visits_) != visits_) readers.push_back(reader);
    });
  }
  return readers;
}

void Waker::on_cluster_facts(ClusterId id, const std::vector<Input>& inputs) {
  // A standby has no sleepers, and never catches up.
  if (!sleepers_.empty() && !inputs.empty()) changed_[inputs].insert(id);
}

void Waker::wake_readers(const ClusterBits& clusters, std::span<const Input> inputs, WallTime now) {
  const std::vector<ClusterId> ids = clusters.ids();
  // All these checks share 0.2 ms of CEL; a placement that needs more wakes instead.
  Turn turn{.work = 20'000};
  const Fleet& fleet = scheduler_.fleet();
  std::vector<std::pair<const Key*, Lane>> woken;
  for (const Sleeper* reader : readers_of(inputs)) {
    const Key& key = reader->placement->meta.key;
    if (concerns(*reader, clusters, ids)) {
      woken.emplace_back(&key, Lane::kFailover);
    } else if (reader->memo && reader->memo->may_be_outdated_by(clusters, inputs, fleet,
                                                                *reader->placement, now, turn)) {
      woken.emplace_back(&key, Lane::kDecide);
    }
  }
  // Balance makes the order matter, so it must not be that of a hash table.
  std::ranges::sort(woken, [](const auto& a, const auto& b) { return *a.first < *b.first; });
  for (const auto& [key, lane] : woken) wake(*key, lane);
}

// Agents renew validUntil all the time. That matters only if it revives a score or cuts one short.
void Waker::on_score_lifetime(const Change& change, WallTime now) {
  const auto* before = change.was<Score>();
  const auto* after = change.is<Score>();
  if (before == nullptr || after == nullptr || before->valid_until == after->valid_until) return;
  const std::string& resource = after->meta.key.name;
  if ((now > before->valid_until) != (now > after->valid_until)) {
    on_cluster_facts(change.cluster, {score_input(resource)});
  } else if (now <= after->valid_until && after->valid_until < before->valid_until) {
    score_checks_.no_later_than(resource, after->valid_until + Duration{1});
  }
}

void Waker::on_outage_change(WallTime now) {
  if (withholding_.empty()) return;
  const std::optional<WallTime> end = scheduler_.options().outage.ends_at(scheduler_.fleet(), now);
  if (end < std::exchange(outage_end_, end)) {
    for (const Key& key : withholding_) requeues_.no_later_than(key, end.value_or(now));
  }
}

void Waker::on_set(const Change& change) {
  const auto* before = change.was<ClusterSet>();
  const auto* after = change.is<ClusterSet>();
  if (before != nullptr && after != nullptr && before->members == after->members) return;
  const std::string& name = (after != nullptr ? after : before)->meta.key.name;
  for (const auto& [key, binding] : scheduler_.fleet().bindings()) {
    if (key.name == name) wake_namespace(key.ns);
  }
}

void Waker::on_placement(const Change& change) {
  const auto* before = change.was<Placement>();
  const auto* after = change.is<Placement>();
  if (before != nullptr && after != nullptr && before->same_request(*after) &&
      before->status == after->status)
    return;
  const Key& key = (after != nullptr ? after : before)->meta.key;
  if (after == nullptr || after->left_alone()) forget(key);
  wake_holder(key);
}

void Waker::on_page(const Change& change) {
  const auto* before = change.was<Page>();
  const auto* after = change.is<Page>();
  if (before != nullptr && after != nullptr && before->metadata == after->metadata &&
      before->decisions == after->decisions)
    return;
  for (const Page* page : {before, after}) {
    if (page == nullptr) continue;
    // The second is the placement whose way the page's name may block.
    for (const std::string_view name :
         {page->placement(), placement_in_page_name(page->meta.key.name)}) {
      const Key key{page->meta.key.ns, std::string(name)};
      if (Sleeper* sleeper = find_value(sleepers_, key)) sleeper->concerned.reset();
      if (scheduler_.fleet().placements().contains(key)) wake_holder(key);
    }
  }
}

void Waker::catch_up(WallTime now) {
  for (const auto& [inputs, clusters] : std::exchange(changed_, {}))
    wake_readers(clusters, inputs, now);
  while (const std::optional<std::string> resource = score_checks_.pop_due(now)) {
    for (const Sleeper* reader : readers_of({{score_input(*resource)}}))
      requeues_.no_later_than(reader->placement->meta.key, now);
  }
  while (const std::optional<Key> key = requeues_.pop_due(now)) wake_holder(*key);
}

}  // namespace berth
