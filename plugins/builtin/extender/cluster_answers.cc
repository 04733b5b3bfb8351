#include "plugins/builtin/extender/cluster_answers.h"

namespace berth::extender {

ClusterBits ClusterAnswers::in_doubt(ClusterBits clusters) const {
  clusters.keep_if([&](ClusterId id) {
    return !known_.contains(id) || outdated_.contains(id) || roster_->changed_since(id, as_of_);
  });
  return clusters;
}

void ClusterAnswers::store(const ClusterBits& asked, Roster::Revision asked_at,
                           const Answer& answer) {
  known_.keep_if([&](ClusterId id) {
    if (roster_->changed_since(id, as_of_)) outdated_.insert(id);
    return !roster_->replaced_since(id, as_of_);
  });
  as_of_ = asked_at;
  known_ |= asked;
  outdated_ -= asked;

  std::vector<int8_t> indexes;
  indexes.reserve(answer.reasons.size());
  for (const std::string& reason : answer.reasons)
    indexes.push_back(index_of_reason(reason, reasons_));
  auto value = answer.values.begin();
  asked.for_each([&](ClusterId id) {
    if (values_.size() <= id) values_.resize(id + 1);
    const bool is_reason = !indexes.empty() && *value != Answer::kAllowed;
    values_[id] = is_reason ? indexes[static_cast<uint8_t>(*value)] : *value;
    ++value;
  });
}

}  // namespace berth::extender
