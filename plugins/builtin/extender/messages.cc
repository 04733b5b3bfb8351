#include "plugins/builtin/extender/messages.h"

#include <berth/extender/v1/extender.pb.h>

#include "base/text.h"
#include "plugins/framework/plugin.h"
#include "plugins/framework/terms.h"

namespace berth::extender {
namespace {

// Well under the 4 MiB that gRPC servers accept by default, for the request and for its reply.
constexpr size_t kBatchBytes = size_t{1} << 20;
constexpr size_t kBatchItems = 10'000;
constexpr size_t kLongestReason = 200;
constexpr size_t kMostReasons = 100;

constexpr std::string_view kMethods[] = {"Filter", "Prioritize", "Preempt", "Bind"};

void fill_placement(const Placement& placement, const Terms& terms, v1::Placement& out) {
  out.set_namespace_(placement.meta.key.ns);
  out.set_name(placement.meta.key.name);
  out.set_uid(placement.meta.uid);
  for (const auto [key, value] : placement.labels().fields())
    (*out.mutable_labels())[std::string(key)] = value.text();
  if (const Json count = placement.spec()["numberOfClusters"])
    out.set_number_of_clusters(static_cast<int32_t>(count.integer()));
  for (const auto [resource, quantity] : terms.annotations["requests"].fields())
    (*out.mutable_requests())[std::string(resource)] = quantity.text();
  out.set_priority(terms.priority.value);
}

void fill_cluster(const Cluster& cluster, const Settings& settings, v1::Cluster& out) {
  out.set_name(cluster.name());
  for (const auto [key, value] : cluster.labels().fields()) {
    if (settings.labels.has(key)) (*out.mutable_labels())[std::string(key)] = value.text();
  }
  for (const Json claim : cluster.claims().items()) {
    if (settings.claims.has(claim["name"].text()))
      (*out.mutable_claims())[claim["name"].string()] = claim["value"].text();
  }
}

template <typename Response>
bool read_verdicts(const std::string& reply, Answer& answer) {
  google::protobuf::Arena arena;
  Response& response = *google::protobuf::Arena::CreateMessage<Response>(&arena);
  if (!response.ParseFromString(reply)) return false;
  for (const v1::Verdict& verdict : response.verdicts()) {
    answer.values.push_back(
        verdict.allowed() ? Answer::kAllowed
                          : index_of_reason(printable(shorten(verdict.reason(), kLongestReason)),
                                            answer.reasons));
  }
  return true;
}

bool read_scores(const std::string& reply, Answer& answer) {
  v1::PrioritizeResponse response;
  if (!response.ParseFromString(reply)) return false;
  for (const int32_t score : response.scores())
    answer.values.push_back(static_cast<int8_t>(std::clamp(score, -kMaxScore, kMaxScore)));
  return true;
}

OrFault<void> put_batch(Verb verb, const std::string& request, size_t items, Channel& channel,
                        Answer& answer) {
  const std::string_view method = kMethods[static_cast<size_t>(verb)];
  const OrFault<std::string> reply = channel.call(method, request);
  if (!reply) return error_of(reply);
  if (verb == Verb::kBind) return {};
  const size_t before = answer.values.size();
  const bool readable = verb == Verb::kFilter ? read_verdicts<v1::FilterResponse>(*reply, answer)
                        : verb == Verb::kPreempt
                            ? read_verdicts<v1::PreemptResponse>(*reply, answer)
                            : read_scores(*reply, answer);
  if (readable && answer.values.size() - before == items) return {};
  return tl::unexpected(
      Fault{fmt::format("gave a malformed reply to {}", method),
            readable ? fmt::format("{} for {}", count_of(answer.values.size() - before, "answer"),
                                   count_of(items, "item"))
                     : "it cannot be parsed"});
}

}  // namespace

int8_t index_of_reason(std::string_view reason, std::vector<std::string>& reasons) {
  auto found = std::ranges::find(reasons, reason);
  if (found == reasons.end() && reasons.size() >= kMostReasons && !reason.empty())
    return index_of_reason("", reasons);
  if (found == reasons.end()) found = reasons.emplace(found, reason);
  return static_cast<int8_t>(found - reasons.begin());
}

// Every request has its placement under the same number, and Prioritize its clusters as Filter
// does.
std::string placement_part(const Placement& placement, const Terms& terms) {
  v1::FilterRequest request;
  fill_placement(placement, terms, *request.mutable_placement());
  return request.SerializeAsString();
}

std::string cluster_part(const Cluster& cluster, const Settings& settings) {
  v1::FilterRequest request;
  fill_cluster(cluster, settings, *request.add_clusters());
  return request.SerializeAsString();
}

std::string eviction_part(const Cluster& cluster, const Peer& victim, const Settings& settings) {
  v1::PreemptRequest request;
  v1::Eviction& eviction = *request.add_evictions();
  fill_cluster(cluster, settings, *eviction.mutable_cluster());
  fill_placement(victim.placement, victim.terms, *eviction.mutable_victim());
  return request.SerializeAsString();
}

std::string decision_part(const Cluster& cluster, const Note& note, const Settings& settings) {
  v1::BindRequest request;
  v1::Decision& decision = *request.add_decisions();
  fill_cluster(cluster, settings, *decision.mutable_cluster());
  decision.set_pool(note.pool);
  if (note.id) decision.set_id(*note.id);
  return request.SerializeAsString();
}

OrFault<Answer> put(const Question& question, Channel& channel) {
  Answer answer;
  OrFault<void> sound;
  std::string request = question.placement;
  size_t items = 0;
  const auto flush = [&] {
    if (sound && items > 0)
      sound = put_batch(question.verb, request, std::exchange(items, 0), channel, answer);
    request.resize(question.placement.size());
  };
  question.items([&](std::string_view part) {
    if (request.size() + part.size() > kBatchBytes || items == kBatchItems) flush();
    request += part;
    ++items;
  });
  flush();
  if (!sound) return error_of(sound);
  return answer;
}

}  // namespace berth::extender
