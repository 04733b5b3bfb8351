#include "plugins/builtin/capacity/capacity.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/builtin/extender/cluster_answers.h"
#include "plugins/builtin/extender/inquiry.h"
#include "plugins/framework/admission.h"

namespace berth::extender {
namespace {

// What all the placements that use one extender share.
struct Link {
  explicit Link(Settings given) : settings(std::move(given)) {}

  const Settings settings;
  Roster roster{settings};
  Caller caller{settings};
};

class Links final : public SharedState {
 public:
  // A reload that leaves an entry as it was keeps its connection.
  Result<std::shared_ptr<Link>> link(Json config) {
    if (const std::shared_ptr<Link>* known = find_value(links_, config.bytes())) return *known;
    Result<Settings> settings = Settings::read(config);
    if (!settings) return error_of(settings);
    std::erase_if(links_, [](const auto& entry) { return entry.second.use_count() == 1; });
    return links_[std::string(config.bytes())] = std::make_shared<Link>(*std::move(settings));
  }

  std::shared_ptr<Sitting> sitting(const Key& placement) {
    std::shared_ptr<Sitting>& sitting = sittings_[placement];
    if (!sitting) sitting = std::make_shared<Sitting>();
    return sitting;
  }

  void observe(const Change& change) override {
    for (const auto& [config, link] : links_) link->roster.observe(change);
    if (const Placement* gone = change.was<Placement>(); gone != nullptr && !change.after)
      sittings_.erase(gone->meta.key);
  }

 private:
  std::map<std::string, std::shared_ptr<Link>, std::less<>> links_;
  absl::flat_hash_map<Key, std::shared_ptr<Sitting>> sittings_;
};

class ExtenderPlugin final : public Filter, public Prioritizer, public PostFilter, public Binder {
 public:
  ExtenderPlugin(std::shared_ptr<Link> link, const std::shared_ptr<Sitting>& sitting,
                 const Setup& setup)
      : link_(std::move(link)),
        books_(setup.books),
        placement_(placement_part(setup.placement, setup.terms)) {
    for (std::shared_ptr<Inquiry>& inquiry : inquiries_)
      inquiry = std::make_shared<Inquiry>(link_->settings, link_->caller, sitting);
  }

  bool serves(Point point) const override { return (link_->settings.points & point) != 0; }
  Scope scope() const override { return Scope::kNewPicks; }
  Role role() const override { return Role::kSteers; }

  void add_inputs(std::vector<Input>& inputs) const override {
    if (serves(kFilterPoint))
      inputs.insert(inputs.end(), link_->roster.inputs().begin(), link_->roster.inputs().end());
  }

  void await(const Handle& handle, Awaited& awaited) const override {
    awaited.time =
        std::min({awaited.time, inquiry(Verb::kFilter).next_chance(handle.now, refused_a_cluster_),
                  inquiry(Verb::kPreempt).next_chance(handle.now, !evictions_.empty())});
  }

  Status filter(const Handle& handle, ClusterBits& clusters) override {
    Status status = learn(handle, Verb::kFilter, clusters, verdicts_);
    if (!status.ok()) return status;
    const bool ignored = status.code == Status::Code::kWarning;
    clusters.keep_if([&](ClusterId id) {
      const std::optional<int8_t> verdict = verdicts_.find(id);
      const bool passes = verdict ? *verdict == Answer::kAllowed : ignored;
      refused_a_cluster_ |= !passes;
      return passes;
    });
    return ignored ? status : Status();
  }

  std::string why_not(const Handle& /*handle*/, ClusterId id) const override {
    const std::optional<int8_t> verdict = verdicts_.find(id);
    if (!verdict || *verdict == Answer::kAllowed) return "the extender has yet to answer for it";
    const std::string& reason = verdicts_.reason(*verdict);
    return reason.empty() ? "the extender refuses it" : reason;
  }

  std::vector<Tally> tally(const Handle& /*handle*/, const ClusterBits& rejected) const override {
    const size_t count = rejected.count();
    return {{fmt::format("{} refused by the extender {}", count == 1 ? "is" : "are",
                         link_->settings.name),
             count}};
  }

  Status score(const Handle& handle, std::span<const ClusterId> clusters,
               std::span<int32_t> scores) override {
    ClusterBits asked = ClusterBits::with_room_for(handle.fleet.ids().limit());
    for (const ClusterId id : clusters) asked.insert(id);
    Status status = learn(handle, Verb::kPrioritize, asked, scores_);
    if (!status.ok()) return status;
    for (size_t i = 0; i < clusters.size(); ++i) {
      const std::optional<int8_t> known = scores_.find(clusters[i]);
      scores[i] = known ? int32_t{*known} : kNoScore;
    }
    return status.code == Status::Code::kWarning ? status : Status();
  }

  Status review(const Handle& handle, std::span<const Nomination> chosen, Spared& spared) override {
    if (inquiry(Verb::kPreempt).starts_afresh(handle.now)) evictions_.clear();
    std::vector<Eviction> open;
    for (const Nomination& nomination : chosen) {
      for (const Key& victim : nomination.victims) {
        Eviction eviction{handle.cluster(nomination.cluster).name(), victim};
        if (!evictions_.contains(eviction)) open.push_back(std::move(eviction));
      }
    }
    Status status =
        open.empty() ? Status()
                     : inquiry(Verb::kPreempt).ask(handle, [&] { return ask_about(handle, open); });
    // All that were ever refused, so that the search goes on from where the last cycle left it.
    for (const auto& [eviction, allowed] : evictions_) {
      const std::optional<ClusterId> id = handle.fleet.ids().find(eviction.first);
      if (id && !allowed) spared.emplace(*id, eviction.second);
    }
    return status.code == Status::Code::kSkip
               ? Status::unresolvable("the extender has yet to approve the victims")
               : status;
  }

  Status pre_bind(const Handle& handle, std::span<const Booking> fresh) override {
    if (inquiry(Verb::kBind).starts_afresh(handle.now)) bound_.clear();
    std::vector<std::string> open;
    std::vector<const Booking*> bookings;
    for (const Booking& booking : fresh) {
      // Not the whole note, whose `since` moves on until the decision is written.
      std::string decision = fmt::format("{} {} {}", handle.cluster(booking.cluster).name(),
                                         booking.note.pool, booking.note.id.value_or(-1));
      if (bound_.contains(decision)) continue;
      open.push_back(std::move(decision));
      bookings.push_back(&booking);
    }
    if (open.empty()) return {};
    Status status = inquiry(Verb::kBind).ask(handle, [&]() -> Inquiry::Errand {
      std::vector<std::string> parts;
      parts.reserve(bookings.size());
      for (const Booking* booking : bookings)
        parts.push_back(
            decision_part(handle.cluster(booking->cluster), booking->note, link_->settings));
      return {question_of(Verb::kBind, std::move(parts)),
              [this, open](const Answer&) { bound_.insert(open.begin(), open.end()); }};
    });
    return status.code == Status::Code::kSkip ? Status::wait("has yet to answer") : status;
  }

 private:
  using Eviction = std::pair<std::string, Key>;  // A cluster's name, and a victim.

  Inquiry& inquiry(Verb verb) const { return *inquiries_[static_cast<size_t>(verb)]; }

  Status learn(const Handle& handle, Verb verb, const ClusterBits& clusters,
               ClusterAnswers& answers) {
    if (inquiry(verb).starts_afresh(handle.now)) {
      answers.clear();
      refused_a_cluster_ &= verb != Verb::kFilter;
    }
    const ClusterBits open = answers.in_doubt(clusters);
    if (open.empty()) return {};
    return inquiry(verb).ask(handle, [&]() -> Inquiry::Errand {
      Question question{verb, placement_};
      link_->roster.fill(question, handle.fleet, open);
      return {std::move(question),
              [&answers, open, revision = link_->roster.revision()](const Answer& answer) {
                answers.store(open, revision, answer);
              }};
    });
  }

  Inquiry::Errand ask_about(const Handle& handle, const std::vector<Eviction>& evictions) {
    std::vector<std::string> parts;
    parts.reserve(evictions.size());
    for (const auto& [cluster, victim] : evictions)
      parts.push_back(eviction_part(handle.cluster(*handle.fleet.ids().find(cluster)),
                                    *books_.peer(victim), link_->settings));
    return {question_of(Verb::kPreempt, std::move(parts)), [this, evictions](const Answer& answer) {
              for (size_t i = 0; i < evictions.size(); ++i)
                evictions_[evictions[i]] = answer.values[i] == Answer::kAllowed;
            }};
  }

  Question question_of(Verb verb, std::vector<std::string> parts) const {
    return {verb, placement_,
            [parts = std::move(parts)](const auto& add) { std::ranges::for_each(parts, add); }};
  }

  std::shared_ptr<Link> link_;
  const Books& books_;
  std::string placement_;
  std::array<std::shared_ptr<Inquiry>, 4> inquiries_;  // By verb.

  ClusterAnswers verdicts_{link_->roster};
  ClusterAnswers scores_{link_->roster};
  std::map<Eviction, bool> evictions_;  // Whether each is allowed.
  StringSet bound_;
  bool refused_a_cluster_ = false;
};

Result<> validate_extender(const Review& review) {
  if (const Result<Settings> settings = Settings::read(review.config); !settings)
    return error_of(settings);
  if (review.config["preempt"].boolean()) {
    if (const Result<> needed = review.needs("Preemption"); !needed)
      return invalid("preempt: {}", needed.error().message);
  }
  if (review.config["managedResources"]) {
    if (const Result<> needed = review.needs(kResourceFitPlugin); !needed)
      return invalid("managedResources: {}", needed.error().message);
  }
  return {};
}

Built build_extender(const Setup& setup) {
  if (const Json managed = setup.config["managedResources"]) {
    const Result<Capacity> capacity = Capacity::of(setup);
    if (!capacity) return error_of(capacity);
    const auto requested = [&](Json resource) { return capacity->requests()[resource.text()] > 0; };
    if (std::ranges::none_of(managed.items(), requested)) return nullptr;
  }
  Links& links = setup.shared.get<Links>();
  Result<std::shared_ptr<Link>> link = links.link(setup.config);
  if (!link) return error_of(link);
  return std::make_unique<ExtenderPlugin>(*std::move(link), links.sitting(setup.placement.meta.key),
                                          setup);
}

}  // namespace
}  // namespace berth::extender

berth::Descriptor berth::descriptors::extender() {
  return {.name = kExtenderPlugin,
          .description =
              "Asks a gRPC service to filter, score, approve victims, or commit new decisions.",
          .points = kFilterPoint | kPostFilterPoint | kScorePoint | kPreBindPoint,
          .config_schema = berth::extender::Settings::schema(),
          .validate = berth::extender::validate_extender,
          .build = berth::extender::build_extender};
}
