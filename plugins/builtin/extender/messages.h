#pragma once

#include <functional>
#include <span>

#include "plugins/builtin/extender/channel.h"
#include "plugins/framework/books.h"

// The wire format. Serialized messages merge when they are joined, so a request is put together
// from parts that were each serialized once.
namespace berth::extender {

enum class Verb { kFilter, kPrioritize, kPreempt, kBind };

// It owns all that it needs, so any thread may put it.
struct Question {
  Verb verb = Verb::kFilter;
  std::string placement;
  // Calls its argument with each part of the request's list.
  std::function<void(const std::function<void(std::string_view)>&)> items;
};

struct Answer {
  static constexpr int8_t kAllowed = -1;

  // One for each item: a score, or else kAllowed or the index of a reason.
  std::vector<int8_t> values;
  std::vector<std::string> reasons;
};

// The reason's index in `reasons`, which stays short: reasons beyond its room become an empty one.
int8_t index_of_reason(std::string_view reason, std::vector<std::string>& reasons);

std::string placement_part(const Placement& placement, const Terms& terms);
std::string cluster_part(const Cluster& cluster, const Settings& settings);
std::string eviction_part(const Cluster& cluster, const Peer& victim, const Settings& settings);
std::string decision_part(const Cluster& cluster, const Note& note, const Settings& settings);

// In as many calls as its size takes. It blocks.
OrFault<Answer> put(const Question& question, Channel& channel);

}  // namespace berth::extender
