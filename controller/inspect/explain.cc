#include "controller/inspect/explain.h"

#include "controller/inspect/advice.h"
#include "controller/inspect/bookings.h"
#include "controller/inspect/listing.h"
#include "controller/inspect/sight.h"
#include "controller/scheduler/causes.h"
#include "controller/scheduler/preempted.h"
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

// Promised clusters come right after the selected ones, and those passed over among the outranked.
int place_of(Explanation::Verdict verdict) {
  if (verdict == Explanation::VERDICT_PROMISED) return 2 * Explanation::VERDICT_SELECTED + 1;
  return 2 *
         (verdict == Explanation::VERDICT_PASSED_OVER ? Explanation::VERDICT_OUTRANKED : verdict);
}

class Explainer {
 public:
  Explainer(const Fleet& fleet, const Placement& placement, const Plan& plan, const Sight& sight,
            WallTime now)
      : plan_(plan),
        sight_(sight),
        profile_(*plan.pipeline->terms.profile),
        handle_{fleet, placement, plan.held, now, turn_},
        bound_(bound_clusters(fleet, placement.meta.key.ns)),
        contest_(plan, handle_) {
    if (!profile_.configured) return;
    for (Booking& booking : bookings_in(fleet.decisions().holding(placement.meta.key))) {
      if (booking.note.since) notes_[booking.cluster] = std::move(booking.note);
    }
    for (const Booking& booking : plan.bookings) notes_[booking.cluster] = booking.note;
    for (const Claim& claim : plan.claims) {
      if (const std::optional<ClusterId> id = fleet.ids().find(claim.cluster))
        notes_.try_emplace(*id, claim.note);
    }
  }

  Explanation about_all() {
    struct Row {
      int place;
      bool unranked;
      Rank rank;
    };
    std::vector<Row> rows;
    (bound_ | plan_.held).for_each([&](ClusterId id) {
      if (sight_.sees(id))
        rows.push_back({place_of(verdict_on(id)), !contest_.is_ranked(id), contest_.rank_of(id)});
    });
    std::ranges::sort(rows, [](const Row& a, const Row& b) {
      if (a.place != b.place) return a.place < b.place;
      return a.unranked != b.unranked ? b.unranked : a.rank.beats(b.rank);
    });
    Explanation explanation = heading(advise(plan_, handle_, contest_));
    for (const Row& row : rows) describe_cluster(row.rank.cluster, *explanation.add_clusters());
    return explanation;
  }

  Explanation about_one(ClusterId id) {
    Explanation explanation = heading(advise_on_cluster(plan_, handle_, contest_, id));
    describe_cluster(id, *explanation.add_clusters());
    return explanation;
  }

 private:
  Explanation heading(std::vector<std::string> advice) {
    Explanation out;
    *out.mutable_state() = state_of(handle_.placement, plan_.status);
    describe_profile(plan_.pipeline->terms, *out.mutable_state());
    for (const Claim& claim : plan_.claims) *out.add_claims() = to_message(claim, sight_);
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
      prioritizer.set_skipped(!plan_.holds() && plan_.ranking.complete &&
                              std::ranges::count(plan_.ranking.by_prioritizer, stage.name,
                                                 &Ranking::Scores::name) == 0);
    }
    if (plan_.pipeline->picker) out.set_picker(plan_.pipeline->picker->name);
    if (contest_.last_in && contest_.first_out) out.set_cut_line(contest_.last_in->total);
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
      const Funnel::Step& step = funnel.steps[i];
      const ClusterBits rejected =
          (i == 0 ? funnel.candidates : funnel.steps[i - 1].survivors) - step.survivors;
      // It is the framework's own, and in no profile's list.
      if (step.filter == Preempted::kName && rejected.empty()) continue;
      Explanation::Filter& filter = *out.add_filters();
      filter.set_name(step.filter);
      filter.set_remaining(static_cast<int32_t>(step.survivors.count()));
      if (!step.refusal.ok()) filter.add_summary(step.refusal.message);
      if (!step.refusal.ok() || rejected.empty()) continue;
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
    if (contest_.promised.contains(id)) return Explanation::VERDICT_PROMISED;
    if (rejecting_filter(id)) return Explanation::VERDICT_FILTERED;
    if (plan_.holds()) return Explanation::VERDICT_ON_HOLD;
    return profile_.configured && !contest_.last_in ? Explanation::VERDICT_PASSED_OVER
                                                    : Explanation::VERDICT_OUTRANKED;
  }

  std::string why_selected(ClusterId id) const {
    if (plan_.withheld.contains(id)) return "unreachable, but kept while much of the fleet is";
    if (plan_.holds()) return "kept, since the placement holds";
    if (profile_.sticky && plan_.held.contains(id))
      return "kept: under Sticky, it stays while it passes the filters";
    if (plan_.causes.contains(id) || !contest_.first_out ||
        contest_.rank_of(id).beats(*contest_.first_out))
      return why_added(plan_, id);
    if (plan_.held.contains(id)) return "kept: what only steers new picks does not push it out";
    return plan_.pipeline->picker ? "picked by " + plan_.pipeline->picker->name
                                  : why_added(plan_, id);
  }

  std::string why_refused(size_t step, ClusterId id) const {
    const Status& refusal = plan_.funnel.steps[step].refusal;
    return refusal.ok() ? plan_.pipeline->filters[step].plugin->why_not(handle_, id)
                        : refusal.message;
  }

  std::string reason_for(ClusterId id) {
    if (plan_.selected.contains(id)) return why_selected(id);
    const std::optional<size_t> step = rejecting_filter(id);
    if (contest_.promised.contains(id))
      return step ? why_refused(*step, id) + ", until others have left"
                  : "picked; the journal must record it first";
    if (step && !plan_.held.contains(id)) return why_refused(*step, id);
    return why_left_out(handle_.fleet, handle_.placement, plan_, id, handle_.now, turn_);
  }

  void describe_cluster(ClusterId id, Explanation::Cluster& out) {
    out.set_name(handle_.fleet.ids().name(id));
    out.set_verdict(verdict_on(id));
    out.set_held(plan_.held.contains(id));
    out.set_reason(sight_.censored_cause(reason_for(id)));
    if (const Note* note = find_value(notes_, id)) *out.mutable_booking() = to_message(*note);
    if (const std::optional<size_t> step = rejecting_filter(id))
      out.set_filter(plan_.funnel.steps[*step].filter);
    if (!contest_.is_ranked(id)) return;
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
  const Sight& sight_;
  const Profile& profile_;
  Turn turn_{kWorkOnReasons};
  const Handle handle_;
  const ClusterBits bound_;
  const Contest contest_;
  absl::flat_hash_map<ClusterId, Note> notes_;
};

// To explain is to ask plugins that the controller does not need, and their faults are not its own.
Result<Plan> plan_to_explain(HubView& hub, const Ptr<Placement>& placement,
                             const Inquiry& inquiry) {
  Result<Plan> whole = hub.schedule(placement, inquiry, true);
  if (!whole || !whole->holds() || !whole->failed_only_to_pick) return whole;
  Result<Plan> lean = hub.schedule(placement, inquiry, false);
  if (lean && !lean->holds()) lean->ranking.warning = whole->problem;
  return lean;
}

Result<Explanation> explain_placement(HubView& hub, const Ptr<Placement>& placement,
                                      const std::string& cluster, const Inquiry& inquiry) {
  const Result<Plan> plan = plan_to_explain(hub, placement, inquiry);
  if (!plan) return error_of(plan);
  const Sight sight(hub.fleet(), placement->meta.key.ns, inquiry);
  Explainer explainer(hub.fleet(), *placement, *plan, sight, inquiry.now);
  if (cluster.empty()) return explainer.about_all();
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
