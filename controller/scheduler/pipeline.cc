#include "controller/scheduler/pipeline.h"

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "controller/scheduler/preempted.h"

namespace berth {
namespace {

// A plugin to build, under the name that explanations give it.
struct Wanted {
  std::string name;
  const Descriptor* descriptor;
  int weight;
  Json config;
};

Result<> set_built_in_weight(std::vector<Wanted>& wanted, std::string_view name, int weight) {
  std::vector<std::string_view> known;
  for (Wanted& plugin : wanted) {
    if ((plugin.descriptor->points & kWeightedPoints) == 0 ||
        plugin.descriptor->name == kAddOnPlugin)
      continue;
    if (plugin.name == name) {
      plugin.weight = weight;
      return {};
    }
    known.push_back(plugin.name);
  }
  return invalid("builtIn: {} is not a known prioritizer{}", quote(name),
                 did_you_mean(name, known));
}

Result<> add_add_on_weight(std::vector<Wanted>& wanted, Json add_on, int weight) {
  if (!add_on) return invalid("addOn: the type AddOn needs it");
  const auto general = std::ranges::find(wanted, kAddOnPlugin, &Wanted::name);
  if (general == wanted.end()) return invalid("addOn: the profile has turned AddOn off");
  const auto same = std::ranges::find_if(wanted, [&](const Wanted& plugin) {
    return plugin.descriptor == general->descriptor && plugin.config == add_on;
  });
  if (same != wanted.end()) {
    same->weight += weight;
  } else {
    const std::string name = fmt::format("{}/{}/{}", kAddOnPlugin, add_on["resourceName"].text(),
                                         add_on["scoreName"].text());
    wanted.push_back({printable(shorten(name, 320)), general->descriptor, weight, add_on});
  }
  return {};
}

// Lays spec.prioritizerPolicy over the profile's weights.
Result<> apply_policy(Json policy, std::vector<Wanted>& wanted) {
  const std::string_view mode = policy["mode"].text();
  if (mode == "Exact") {
    for (Wanted& plugin : wanted) plugin.weight = 0;
  } else if (!mode.empty() && mode != "Additive") {
    return invalid("spec.prioritizerPolicy.mode: {} must be Additive or Exact", quote(mode));
  }
  const auto is_add_on = [](Json entry) {
    return entry["scoreCoordinate"]["type"].text() == "AddOn";
  };
  const auto built_in = [](Json entry) { return entry["scoreCoordinate"]["builtIn"].text(); };
  const std::vector<Json> entries(policy["configurations"].items().begin(),
                                  policy["configurations"].items().end());
  for (size_t i = 0; i < entries.size(); ++i) {
    const Json entry = entries[i];
    const auto weight = static_cast<int>(entry["weight"].integer());
    const Result<> applied =
        is_add_on(entry) ? add_add_on_weight(wanted, entry["scoreCoordinate"]["addOn"], weight)
                         : set_built_in_weight(wanted, built_in(entry), weight);
    // As in OCM, an entry that is turned off or overridden may be wrong.
    const bool overridden =
        !is_add_on(entry) &&
        std::any_of(
            entries.begin() + static_cast<ptrdiff_t>(i) + 1, entries.end(),
            [&](Json later) { return !is_add_on(later) && built_in(later) == built_in(entry); });
    if (!applied && weight != 0 && !overridden) {
      return invalid("spec.prioritizerPolicy.configurations[{}].scoreCoordinate.{}", i,
                     applied.error().message);
    }
  }
  return {};
}

Result<> check_limits(const Placement& placement) {
  if (placement.meta.key.name.size() > kMaxLabelValueLength) {
    return invalid(
        "metadata.name: it has over {} characters, so no PlacementDecision can name it in a label",
        kMaxLabelValueLength);
  }
  const Json spec = placement.spec();
  if (const int64_t count = spec["numberOfClusters"].integer(); count < 0) {
    return invalid("spec.numberOfClusters: {} is negative", count);
  }
  const std::tuple<std::string_view, Json, size_t> lists[] = {
      {"predicates", spec["predicates"], Pipeline::kMaxListLength},
      {"tolerations", spec["tolerations"], Pipeline::kMaxListLength},
      {"decisionStrategy.groupStrategy.decisionGroups",
       spec["decisionStrategy"]["groupStrategy"]["decisionGroups"], Pipeline::kMaxListLength},
      {"prioritizerPolicy.configurations", spec["prioritizerPolicy"]["configurations"],
       Pipeline::kMaxPrioritizers}};
  for (const auto& [field, list, limit] : lists) {
    if (list.size() > limit) return invalid("spec.{}: it has over {} entries", field, limit);
  }
  return {};
}

template <typename Interface>
void add_stage(std::vector<Stage<Interface>>& stages, Point point, const std::string& name,
               Plugin& plugin) {
  if (auto* typed = dynamic_cast<Interface*>(&plugin); typed != nullptr && plugin.serves(point))
    stages.push_back({name, typed});
}

// The points that only a configured profile has.
void add_to_admission(Pipeline& pipeline, const Wanted& wanted, Plugin& plugin) {
  add_stage(pipeline.post_filters, kPostFilterPoint, wanted.name, plugin);
  add_stage(pipeline.reservers, kReservePoint, wanted.name, plugin);
  add_stage(pipeline.permits, kPermitPoint, wanted.name, plugin);
  add_stage(pipeline.binders, kPreBindPoint, wanted.name, plugin);
  if (const auto* sort = dynamic_cast<const QueueSort*>(&plugin))
    pipeline.queue_priority = sort->priority();
  if (auto* strategy = dynamic_cast<Strategy*>(&plugin)) {
    const bool deschedules = (wanted.descriptor->points & kDeschedulePoint) != 0;
    pipeline.strategies.push_back(
        {{wanted.name, strategy}, deschedules ? kDeschedulePoint : kBalancePoint});
  }
}

void add_plugin(Pipeline& pipeline, const Wanted& wanted, std::unique_ptr<Plugin> plugin) {
  pipeline.all.push_back({wanted.name, plugin.get(), wanted.weight});
  add_stage(pipeline.filters, kFilterPoint, wanted.name, *plugin);
  if (pipeline.terms.profile->configured) add_to_admission(pipeline, wanted, *plugin);
  if (auto* picker = dynamic_cast<Picker*>(plugin.get()))
    pipeline.picker = {wanted.name, picker, wanted.weight};
  if (auto* prioritizer = dynamic_cast<Prioritizer*>(plugin.get());
      prioritizer != nullptr && wanted.weight != 0 && plugin->serves(kScorePoint)) {
    pipeline.prioritizers.push_back({wanted.name, prioritizer, wanted.weight});
    pipeline.protects_held |=
        wanted.weight > 0 && prioritizer->role() == Prioritizer::Role::kRetains;
  }
  pipeline.owned.push_back(std::move(plugin));
}

}  // namespace

std::shared_ptr<const Pipeline> Pipeline::compile(const Placement& placement, Terms terms,
                                                  const Books& books, SharedStates& shared) {
  // Plugins keep references into the terms, so it is built where it stays.
  const auto compiled = std::make_shared<Pipeline>(Pipeline{std::move(terms)});
  Pipeline& pipeline = *compiled;
  const Profile& profile = *pipeline.terms.profile;
  const auto sound = [&](const auto& result, std::string_view plugin = {}) {
    if (!result && pipeline.problem.ok()) {
      pipeline.problem = {Status::Code::kMisconfigured, result.error().message,
                          std::string(plugin)};
    }
    return result.has_value();
  };

  const Json spec = placement.spec();
  if (const Json count = spec["numberOfClusters"])
    pipeline.count = std::max<int64_t>(count.integer(), 0);
  for (const Json name : spec["clusterSets"].items())
    pipeline.cluster_sets.push_back(name.string());
  std::ranges::sort(pipeline.cluster_sets);
  pipeline.sorts_by_score = spec["sortBy"].text() == "Score";
  const std::string_view rate_limit = spec["scoreRateLimit"].text("1m");
  pipeline.score_rate_limit = parse_duration(rate_limit).value_or(std::chrono::years{100});

  std::vector<Wanted> wanted;
  wanted.reserve(profile.plugins.size());
  for (const Profile::Entry& entry : profile.plugins) {
    if (!entry.serves || entry.serves(placement))
      wanted.push_back({entry.name, entry.descriptor, entry.weight, entry.config.root()});
  }
  // What it may not have is not built, though its taints and tolerations still count.
  const Json annotations = sound(pipeline.terms.sound) ? pipeline.terms.annotations.root() : Json();
  if (sound(check_limits(placement))) sound(apply_policy(spec["prioritizerPolicy"], wanted));
  for (const Wanted& plugin : wanted) {
    if ((plugin.descriptor->points & ~kScoringPoints) == 0 && plugin.weight == 0) continue;
    Built built = plugin.descriptor->build(
        {placement, plugin.config, annotations, pipeline.terms, books, shared});
    if (sound(built, plugin.name) && *built) add_plugin(pipeline, plugin, *std::move(built));
  }
  if (profile.configured && pipeline.terms.configuration->has_plugin_for(kPostFilterPoint))
    add_plugin(pipeline, {std::string(Preempted::kName)}, std::make_unique<Preempted>(books));
  const auto scope = [](const Stage<Filter>& stage) { return stage.plugin->scope(); };
  if (!std::ranges::is_sorted(pipeline.filters, {}, scope))
    std::ranges::stable_sort(pipeline.filters, {}, scope);
  if (Result<GroupStrategy> grouping = GroupStrategy::parse(spec); sound(grouping))
    pipeline.grouping = *std::move(grouping);
  return compiled;
}

std::span<const Stage<Filter>> Pipeline::hard_filters() const {
  return {filters.begin(), std::ranges::partition_point(filters, [](const Stage<Filter>& stage) {
            return stage.plugin->scope() == Filter::Scope::kAlways;
          })};
}

bool Pipeline::has_prioritizer(Prioritizer::Role role) const {
  return std::ranges::any_of(prioritizers, [role](const Stage<Prioritizer>& stage) {
    return stage.plugin->role() == role;
  });
}

}  // namespace berth
