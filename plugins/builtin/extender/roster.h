#pragma once

#include <mutex>

#include "plugins/builtin/extender/messages.h"

namespace berth::extender {

// The clusters as one extender is told of them, each serialized once for all placements, and when
// each last changed in a way that the extender could see.
class Roster {
 public:
  using Revision = uint64_t;

  // The settings must outlive it, and every question that it has filled.
  explicit Roster(const Settings& settings);

  const std::vector<Input>& inputs() const { return inputs_; }
  void observe(const Change& change);

  Revision revision() const { return revision_; }
  bool changed_since(ClusterId id, Revision then) const {
    return id < stamps_.size() && stamps_[id].changed > then;
  }
  // The number has gone to another cluster, or to none.
  bool replaced_since(ClusterId id, Revision then) const {
    return id < stamps_.size() && stamps_[id].replaced > then;
  }

  // Lists these clusters, in ascending order. They are serialized by whoever puts the question.
  void fill(Question& question, const Fleet& fleet, const ClusterBits& clusters);

 private:
  struct Card {
    Ptr<Cluster> cluster;  // Until it is serialized.
    std::once_flag once;
    std::string part;
  };
  using Cards = std::vector<std::shared_ptr<Card>>;
  struct Stamps {
    Revision changed = 0;
    Revision replaced = 0;
  };

  const Settings& settings_;
  std::vector<Input> inputs_;
  ReaderIndex<int> readers_;
  Revision revision_ = 0;
  std::vector<Stamps> stamps_;
  std::shared_ptr<const Cards> cards_ = std::make_shared<const Cards>();  // By cluster number.
  ClusterBits current_;  // Those whose cards are up to date.
};

}  // namespace berth::extender
