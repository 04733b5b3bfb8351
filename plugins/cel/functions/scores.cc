#include "plugins/cel/collections.h"
#include "plugins/cel/compare.h"
#include "plugins/cel/library.h"

namespace berth::cel {
namespace {

using namespace type;

// OCM abandons the evaluation where the receiver has the wrong shape, so no `||` can absorb that.
void require_shape(Value value, Kind kind) {
  if (value.kind != kind) throw Stop{Verdict::kMiss, "scores() must be called on managedCluster"};
}

std::optional<Value> name_of_cluster(Context& context, Value object) {
  for (const std::string_view key : {"metadata", "name"}) {
    require_shape(object, Kind::kMap);
    const auto field = find_in_map(context, object, Value::of_text(key));
    if (!field) return std::nullopt;
    object = *field;
  }
  require_shape(object, Kind::kString);
  return object;
}

Value read_scores(const Call& call) {
  Context& context = call.context;
  const Value cluster = Value::of_json(context.input()->cluster());
  if (call[0].kind != Kind::kMap || call[0].pointer != cluster.pointer) {
    const auto given = name_of_cluster(context, call[0]);
    const auto own = name_of_cluster(context, cluster);
    if (!given || !own || equality_of(context, *given, *own) != Equality::kEqual) {
      return call.fail("scores() can read only this cluster's scores");
    }
  }
  context.spend(10);
  const Json scores = context.input()->scores(call.scan(1));
  if (!scores.is_list()) return call.fail("no such AddOnPlacementScore", call[1]);
  context.add_cost(scores.size() * (kMapCost + 1));
  return Value::of_json(scores);
}

constexpr Overload kScoreFunctions[] = {
    method("scores", {kDyn, kString}, kList<kDyn>, read_scores).costing([](const Call&) {
      return kListCost;
    }),
};

}  // namespace

Family score_family() { return kScoreFunctions; }

}  // namespace berth::cel
