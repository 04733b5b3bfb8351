#include "controller/inspect/explain.h"

#include "controller/inspect/advice.h"
#include "controller/inspect/listing.h"
#include "controller/inspect/sight.h"
#include "controller/scheduler/causes.h"
#include "model/manifest/manifest.h"

namespace berth {
namespace {

using Explanation = api::Explanation;

// About two seconds. Past it, a reason says which CEL expression missed, but not how.
constexpr uint64_t kWorkOnReasons = 200'000'000;

std::string bare_manifest(const Placement& placement) {
  JsonBuilder out;
  out.object([&] {
    out.field("apiVersion", info(Kind::kPlacement).api_version);
    out.field("kind", info(Kind::kPlacement).name);
    out.key("metadata").object([&] {
      for (const char* key : {"name", "namespace", "labels", "annotations"}) {
        if (const Json value = placement.source["metadata"][key]) out.field(key, value);
      }
    });
    placement.spec() ? out.field("spec", placement.spec()) : out.key("spec").object([] {});
  });
  return to_json(out.view());
}

void describe_sets(std::span<const Ptr<ClusterSet>> sets, const ClusterBits& members,
                   Explanation::Sets& out) {
  for (const Ptr<ClusterSet>& set : sets) out.add_names(set->meta.key.name);
  out.set_clusters(static_cast<int32_t>(members.count()));
}

class Explainer {
 public:
  Explainer(const Fleet& fleet, const Placement& placement, const Plan& plan, WallTime now)
      : plan_(plan),
        handle_{fleet, placement, plan.held, now, turn_},
        bound_(bound_clusters(fleet, placement.meta.key.ns)),
        ranked_(plan.holds() ? ClusterBits() : plan.funnel.feasible()) {
    (ranked_ & plan.selected).for_each([&](ClusterId id) {
      if (!last_in_ || last_in_->beats(rank_of(id))) last_in_ = rank_of(id);
    });
    (ranked_ - plan.selected).for_each([&](ClusterId id) {
      if (!first_out_ || rank_of(id).beats(*first_out_)) first_out_ = rank_of(id);
    });
  }

  Explanation about_all(const Sight& sight) {
    struct Row {
      Explanation::Verdict verdict;
      bool unranked;
      Rank rank;
    };
    std::vector<Row> rows;
    (bound_ | plan_.held).for_each([&](ClusterId id) {
      if (sight.sees(id)) rows.push_back({verdict_on(id), !ranked_.contains(id), rank_of(id)});
    });
    std::ranges::sort(rows, [](const Row& a, const Row& b) {
      if (a.verdict != b.verdict) return a.verdict < b.verdict;
      return a.unranked != b.unranked ? b.unranked : a.rank.beats(b.rank);
    });
    Explanation explanation = heading(advise(plan_, handle_, cut()));
    for (const Row& row : rows) describe_cluster(row.rank.cluster, *explanation.add_clusters());
    return explanation;
  }

  Explanation about_one(ClusterId id) {
    Explanation explanation = heading(advise_on_cluster(plan_, handle_, cut(), id));
    describe_cluster(id, *explanation.add_clusters());
    return explanation;
  }

 private:
  std::optional<Cut> cut() const {
    return last_in_ && first_out_ ? std::optional(Cut{*last_in_, *first_out_}) : std::nullopt;
  }

  Rank rank_of(ClusterId id) const {
    if (ranked_.contains(id)) return rank_in(plan_, handle_.fleet, id);
    return {.name_rank = handle_.fleet.ids().name_ranks()[id], .cluster = id};
  }

  Explanation heading(std::vector<std::string> advice) {
    Explanation out;
    *out.mutable_state() = state_of(handle_.placement, plan_.status);
    for (const Condition& condition : plan_.status.conditions) {
      Explanation::Condition& shown = *out.add_conditions();
      shown.set_type(condition.type);
      shown.set_status(condition.status);
      shown.set_reason(condition.reason);
      shown.set_message(condition.message);
    }
    out.set_manifest(bare_manifest(handle_.placement));
    describe_funnel(out);
    for (const Stage<Prioritizer>& stage : plan_.pipeline->prioritizers) {
      Explanation::Prioritizer& prioritizer = *out.add_prioritizers();
      prioritizer.set_name(stage.name);
      prioritizer.set_weight(stage.weight);
    }
    if (plan_.pipeline->picker) out.set_picker(plan_.pipeline->picker->name);
    if (cut()) out.set_cut_line(last_in_->total);
    if (plan_.requeue.at != kNever) {
      out.mutable_requeue()->set_time(format_time(plan_.requeue.at));
      out.mutable_requeue()->set_asked_by(plan_.requeue.asked_by);
    }
    out.set_warning(plan_.ranking.warning.text());
    for (std::string& sentence : advice) out.add_advice(std::move(sentence));
    return out;
  }

  void describe_funnel(Explanation& out) const {
    const Funnel& funnel = plan_.funnel;
    describe_sets(funnel.reach.bound, bound_, *out.mutable_bound());
    describe_sets(funnel.reach.eligible, funnel.candidates, *out.mutable_eligible());
    for (size_t i = 0; i < funnel.steps.size(); ++i) {
      Explanation::Filter& filter = *out.add_filters();
      filter.set_name(funnel.steps[i].filter);
      filter.set_remaining(static_cast<int32_t>(funnel.steps[i].survivors.count()));
      const ClusterBits rejected =
          (i == 0 ? funnel.candidates : funnel.steps[i - 1].survivors) - funnel.steps[i].survivors;
      if (rejected.empty()) continue;
      for (const Tally& tally : plan_.pipeline->filters[i].plugin->tally(handle_, rejected))
        filter.add_summary(fmt::format("{} {}", tally.count, tally.phrase));
    }
  }

  std::optional<size_t> rejecting_filter(ClusterId id) const {
    return plan_.funnel.candidates.contains(id) ? plan_.funnel.rejected_at(id) : std::nullopt;
  }

  Explanation::Verdict verdict_on(ClusterId id) const {
    if (plan_.selected.contains(id)) return Explanation::VERDICT_SELECTED;
    if (!plan_.funnel.candidates.contains(id)) return Explanation::VERDICT_OUT_OF_REACH;
    if (rejecting_filter(id)) return Explanation::VERDICT_FILTERED;
    return plan_.holds() ? Explanation::VERDICT_ON_HOLD : Explanation::VERDICT_OUTRANKED;
  }

  std::string why_selected(ClusterId id) const {
    if (plan_.withheld.contains(id)) return "unreachable, but kept while much of the fleet is";
    if (plan_.holds()) return "kept, since the placement holds";
    if (!first_out_ || rank_of(id).beats(*first_out_)) return why_added(plan_, id);
    if (plan_.held.contains(id)) return "kept: what only steers new picks does not push it out";
    return plan_.pipeline->picker ? "picked by " + plan_.pipeline->picker->name
                                  : why_added(plan_, id);
  }

  std::string reason_for(ClusterId id) {
    if (plan_.selected.contains(id)) return why_selected(id);
    if (const std::optional<size_t> step = rejecting_filter(id); step && !plan_.held.contains(id))
      return plan_.pipeline->filters[*step].plugin->why_not(handle_, id);
    return why_left_out(handle_.fleet, handle_.placement, plan_, id, handle_.now, turn_);
  }

  void describe_cluster(ClusterId id, Explanation::Cluster& out) {
    out.set_name(handle_.fleet.ids().name(id));
    out.set_verdict(verdict_on(id));
    out.set_held(plan_.held.contains(id));
    out.set_reason(reason_for(id));
    if (const std::optional<size_t> step = rejecting_filter(id))
      out.set_filter(plan_.funnel.steps[*step].filter);
    if (!ranked_.contains(id)) return;
    const size_t position = plan_.ranking.position(id);
    out.set_total(plan_.ranking.totals[position]);
    for (const Ranking::Scores& scores : plan_.ranking.by_prioritizer) {
      if (scores.values[position] == kNoScore) continue;
      Explanation::Score& score = *out.add_scores();
      score.set_prioritizer(scores.name);
      score.set_value(scores.values[position]);
    }
  }

  const Plan& plan_;
  Turn turn_{kWorkOnReasons};
  const Handle handle_;
  const ClusterBits bound_;
  const ClusterBits ranked_;
  std::optional<Rank> last_in_;
  std::optional<Rank> first_out_;
};

Result<Explanation> explain_placement(HubView& hub, const Ptr<Placement>& placement,
                                      const std::string& cluster, const Inquiry& inquiry) {
  const Result<Plan> plan = hub.schedule(placement, inquiry, true);
  if (!plan) return error_of(plan);
  const Sight sight(hub.fleet(), placement->meta.key.ns, inquiry);
  Explainer explainer(hub.fleet(), *placement, *plan, inquiry.now);
  if (cluster.empty()) return explainer.about_all(sight);
  return sight.find(cluster).map([&](ClusterId id) { return explainer.about_one(id); });
}

}  // namespace

Result<Ptr<Placement>> tried_placement(const api::ExplainRequest& request) {
  const Result<Manifests> parsed =
      parse_manifests(request.manifest(), "manifest",
                      request.namespace_().empty() ? "default" : request.namespace_());
  if (!parsed) return error_of(parsed);
  if (parsed->objects.size() != 1 || kind_of(parsed->objects[0]) != Kind::kPlacement)
    return invalid("manifest: it must hold one Placement, and nothing else that Berth reads");
  return std::get<Ptr<Placement>>(parsed->objects[0]);
}

Result<Explanation> explain(HubView& hub, const api::ExplainRequest& request,
                            const Inquiry& inquiry) {
  const Result<Inquiry> timed = inquiry.at(request.now());
  if (!timed) return error_of(timed);
  if (request.manifest().empty()) {
    const Result<Ptr<Placement>> placement =
        hub.placement({request.namespace_(), request.name()}, inquiry);
    if (!placement) return error_of(placement);
    return explain_placement(hub, *placement, request.cluster(), *timed);
  }

  const Result<Ptr<Placement>> tried = tried_placement(request);
  if (!tried) return error_of(tried);
  // It passes through the fleet, so that what was compiled for it leaves with it.
  const std::optional<Object> original = hub.scheduler().apply(*tried).before;
  Result<Explanation> explanation = explain_placement(hub, *tried, request.cluster(), *timed);
  hub.scheduler().erase(id_of(*tried));
  if (original) hub.scheduler().apply(*original);
  return explanation;
}

}  // namespace berth
