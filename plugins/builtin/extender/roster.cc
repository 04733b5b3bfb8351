#include "plugins/builtin/extender/roster.h"

namespace berth::extender {

Roster::Roster(const Settings& settings) : settings_(settings), inputs_{identity_input()} {
  const std::string all_labels[] = {"metadata", "labels"};
  const std::string all_claims[] = {"status", "clusterClaims"};
  if (settings.labels.all) inputs_.push_back(field_input(all_labels));
  if (settings.claims.all) inputs_.push_back(field_input(all_claims));
  for (const std::string& key : settings.labels.names) inputs_.push_back(label_input(key));
  for (const std::string& name : settings.claims.names) inputs_.push_back(claim_input(name));
  readers_.add(0, inputs_);
}

void Roster::observe(const Change& change) {
  bool seen = false;
  for (const Input& input : change.inputs)
    readers_.for_each_reader(input, [&](int) { seen = true; });
  if (!seen) return;
  if (stamps_.size() <= change.cluster) stamps_.resize(change.cluster + 1);
  stamps_[change.cluster].changed = ++revision_;
  const Cluster* before = change.was<Cluster>();
  const Cluster* after = change.is<Cluster>();
  if (before == nullptr || after == nullptr || before->meta.uid != after->meta.uid)
    stamps_[change.cluster].replaced = revision_;
  current_.erase(change.cluster);
}

void Roster::fill(Question& question, const Fleet& fleet, const ClusterBits& clusters) {
  // Questions that are under way keep the cards that they were given.
  if (!(clusters - current_).empty()) {
    Cards cards = *cards_;
    cards.resize(fleet.ids().limit());
    (fleet.clusters().live() - current_).for_each([&](ClusterId id) {
      cards[id] = std::make_shared<Card>();
      cards[id]->cluster = fleet.clusters().get(id);
    });
    current_ = fleet.clusters().live();
    cards_ = std::make_shared<const Cards>(std::move(cards));
  }
  question.items = [clusters, cards = cards_, &settings = settings_](const auto& add) {
    clusters.for_each([&](ClusterId id) {
      Card& card = *(*cards)[id];
      std::call_once(card.once, [&] {
        card.part = cluster_part(*std::exchange(card.cluster, nullptr), settings);
      });
      add(card.part);
    });
  };
}

}  // namespace berth::extender
