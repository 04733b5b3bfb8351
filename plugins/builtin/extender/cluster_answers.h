#pragma once

#include "plugins/builtin/extender/roster.h"

namespace berth::extender {

// What one method said of each cluster, for one placement. It takes a byte a cluster.
class ClusterAnswers {
 public:
  explicit ClusterAnswers(const Roster& roster) : roster_(&roster) {}

  // Those that have no answer, or have changed since theirs.
  ClusterBits in_doubt(ClusterBits clusters) const;
  // The last answer, even if the cluster has changed since.
  std::optional<int8_t> find(ClusterId id) const {
    if (!known_.contains(id) || roster_->replaced_since(id, as_of_)) return std::nullopt;
    return values_[id];
  }
  const std::string& reason(int8_t value) const { return reasons_[static_cast<uint8_t>(value)]; }

  // `asked_at` is the roster's revision when the question was filled.
  void store(const ClusterBits& asked, Roster::Revision asked_at, const Answer& answer);
  void clear() { *this = ClusterAnswers(*roster_); }

 private:
  const Roster* roster_;
  Roster::Revision as_of_ = 0;
  ClusterBits known_;
  ClusterBits outdated_;
  std::vector<int8_t> values_;
  std::vector<std::string> reasons_;
};

}  // namespace berth::extender
