#include "plugins/builtin/predicate/expression.h"

#include "base/text.h"

namespace berth {
namespace {

// About 0.3 ms, and about half a second.
constexpr cel::Limits kQuickLimits{.work = 30'000, .memory_bytes = size_t{64} << 20};
constexpr cel::Limits kFullLimits{.work = 50'000'000, .memory_bytes = size_t{64} << 20};
// What an evaluation costs around the program itself.
constexpr uint64_t kCallWork = 10;
constexpr uint64_t kNotableCost = 1'000;
constexpr size_t kClustersInJob = 64;

cel::Limits limits_for(const Turn& turn) { return turn.unlimited() ? kFullLimits : kQuickLimits; }

}  // namespace

// One cluster as an expression sees it. It shares its objects, so another thread may read it.
class Expression::Subject final : public cel::Input {
 public:
  Subject(const Fleet& fleet, ClusterId id, const cel::Reads& reads)
      : cluster_(fleet.clusters().get(id)) {
    const auto add_scores = [&](const auto& resources) {
      for (const auto& resource : resources) {
        if (Ptr<Score> score = fleet.scores().get(id, resource))
          scores_.push_back(std::move(score));
      }
    };
    reads.any_score ? add_scores(fleet.scores().resources()) : add_scores(reads.scores);
  }

  Json cluster() const override { return cluster_->source.root(); }

  Json scores(std::string_view name) const override {
    static const JsonDocument no_values = *parse_json("[]");
    for (const Ptr<Score>& score : scores_) {
      if (score->meta.key.name == name) return score->values() ? score->values() : no_values.root();
    }
    return {};
  }

 private:
  Ptr<Cluster> cluster_;
  absl::InlinedVector<Ptr<Score>, 1> scores_;
};

// Compiles an expression or, if it is compiled, evaluates it on a few clusters.
class Expression::SlowJob final : public Job {
 public:
  SlowJob(Expression& expression, const Handle& handle, const ClusterBits& unknown)
      : expression_(expression.weak_from_this()), ns_(handle.placement.meta.key.ns) {
    if (!expression.compiled_) {
      text_ = expression.text_;
      return;
    }
    program_ = expression.compiled_->program;
    unknown.for_each([&](ClusterId id) {
      if (subjects_.size() == kClustersInJob) return;
      subjects_.emplace_back(id, Subject(handle.fleet, id, program_->reads()));
      expression.in_job_.insert(id);
    });
  }

  bool step() override {
    if (expression_.expired()) return true;
    if (!program_) {
      compiled_ = cel::compile(text_, kFullLimits);
      return true;
    }
    results_.push_back(program_->evaluate(subjects_[results_.size()].second, kFullLimits));
    // One cluster over the cap settles the matter.
    return results_.size() == subjects_.size() || results_.back().verdict > cel::Verdict::kMiss;
  }

  std::vector<Key> finish() override {
    const std::shared_ptr<Expression> expression = expression_.lock();
    if (!expression) return {};
    if (compiled_ && !expression->compiled_) expression->adopt(*std::move(compiled_), ns_);
    const ClusterBits unchanged = std::exchange(expression->in_job_, {});
    for (size_t i = 0; i < results_.size(); ++i) {
      if (unchanged.contains(subjects_[i].first))
        expression->record(subjects_[i].first, results_[i]);
    }
    expression->job_running_ = false;
    const std::set<Key> waiting = std::exchange(expression->waiting_, {});
    return {waiting.begin(), waiting.end()};
  }

 private:
  std::weak_ptr<Expression> expression_;
  std::string ns_;
  std::string text_;
  std::optional<cel::Compilation> compiled_;
  std::shared_ptr<const cel::Program> program_;
  std::vector<std::pair<ClusterId, Subject>> subjects_;
  std::vector<cel::Evaluation> results_;
};

std::shared_ptr<Expression> ExpressionCache::get(std::string_view text) {
  std::weak_ptr<Expression>& known = by_text_.try_emplace(text).first->second;
  std::shared_ptr<Expression> expression = known.lock();
  if (!expression) known = expression = std::make_shared<Expression>(*this, std::string(text));
  return expression;
}

void ExpressionCache::observe(const Change& change) {
  for (const Input& input : change.inputs) {
    readers_.for_each_reader(input, [&](Expression* reader) { reader->forget(change.cluster); });
  }
}

Expression::~Expression() {
  cache_.by_text_.erase(text_);
  cache_.readers_.remove(this, inputs_);
  if (!compiled_ || !compiled_->program) return;
  size_t& bytes = cache_.bytes_by_namespace_[charged_namespace_];
  bytes -= compiled_->program->memory_bytes();
  if (bytes == 0) cache_.bytes_by_namespace_.erase(charged_namespace_);
}

Status Expression::compile(const Handle& handle) {
  if (!compiled_) {
    const std::string& ns = handle.placement.meta.key.ns;
    const size_t* bytes = find_value(cache_.bytes_by_namespace_, ns);
    if (bytes != nullptr && *bytes > ExpressionCache::kNamespaceBytes) {
      return Status::error(fmt::format("the namespace's expressions take more than {} MiB",
                                       ExpressionCache::kNamespaceBytes >> 20));
    }
    if (handle.turn.work == 0) return Status::yield("still being compiled");
    cel::Compilation compilation = cel::compile(text_, limits_for(handle.turn));
    handle.turn.spend(compilation.work + kCallWork);
    if (compilation.out_of_work && !handle.turn.unlimited()) return hand_over(handle, {});
    adopt(std::move(compilation), ns);
  }
  return compiled_->program ? Status{} : Status::misconfigured(compiled_->error);
}

void Expression::adopt(cel::Compilation compilation, const std::string& ns) {
  compiled_ = std::move(compilation);
  if (!compiled_->program) return;
  charged_namespace_ = ns;
  cache_.bytes_by_namespace_[ns] += compiled_->program->memory_bytes();

  const cel::Reads& reads = compiled_->program->reads();
  for (const std::vector<std::string>& path : reads.paths) inputs_.push_back(field_input(path));
  for (const std::string& resource : reads.scores) inputs_.push_back(score_input(resource));
  if (reads.any_score) inputs_.push_back(scores_input());
  // Even a constant must hear of a cluster that goes, whose number will be reused.
  inputs_.push_back(identity_input());
  cache_.readers_.add(this, inputs_);
}

Status Expression::keep_matching(const Handle& handle, ClusterBits& clusters) {
  const cel::Program& program = *compiled_->program;
  bool too_slow = false;
  bool over_cap = !(clusters & over_cap_).empty();
  (clusters - known_).for_each([&](ClusterId id) {
    if (too_slow || over_cap || handle.turn.work == 0) return;
    const cel::Evaluation evaluation =
        program.evaluate(Subject(handle.fleet, id, program.reads()), limits_for(handle.turn));
    handle.turn.spend(evaluation.work + kCallWork);
    too_slow = evaluation.verdict == cel::Verdict::kOutOfWork && !handle.turn.unlimited();
    if (!too_slow) record(id, evaluation);
    over_cap = over_cap_.contains(id);
  });

  if (over_cap) {
    return Status::error(fmt::format("on some cluster it needs more than {} steps or {} MiB",
                                     kFullLimits.work, kFullLimits.memory_bytes >> 20));
  }
  const ClusterBits unknown = clusters - known_;
  if (too_slow) return hand_over(handle, unknown);
  if (!unknown.empty()) return Status::yield("still being evaluated");
  clusters &= matching_;
  return {};
}

Status Expression::hand_over(const Handle& handle, const ClusterBits& unknown) {
  constexpr std::string_view kSlow = "slow, and still being evaluated";
  if (handle.turn.background == nullptr) return Status::yield(std::string(kSlow));
  waiting_.insert(handle.placement.meta.key);
  if (!std::exchange(job_running_, true)) {
    handle.turn.background->start(handle.placement.meta.key.ns,
                                  std::make_shared<SlowJob>(*this, handle, unknown));
  }
  return Status::wait(std::string(kSlow));
}

void Expression::record(ClusterId id, const cel::Evaluation& evaluation) {
  known_.insert(id);
  matching_.set(id, evaluation.verdict == cel::Verdict::kMatch);
  over_cap_.set(id, evaluation.verdict > cel::Verdict::kMiss);
  if (evaluation.cost >= kNotableCost)
    costs_[id] = static_cast<uint32_t>(std::min(evaluation.cost, cel::kExpressionCostLimit));
}

void Expression::forget(ClusterId id) {
  known_.erase(id);
  over_cap_.erase(id);
  in_job_.erase(id);
  if (!costs_.empty()) costs_.erase(id);
}

uint64_t Expression::cost(ClusterId id) const {
  const uint32_t* notable = find_value(costs_, id);
  return notable == nullptr ? 0 : *notable;
}

std::string Expression::why_not(const Handle& handle, ClusterId id) const {
  if (matching_.contains(id)) return "";
  std::string detail;
  if (handle.turn.work > 0) {
    const cel::Program& program = *compiled_->program;
    cel::Evaluation again =
        program.evaluate(Subject(handle.fleet, id, program.reads()), limits_for(handle.turn), true);
    handle.turn.spend(again.work + kCallWork);
    if (again.verdict == cel::Verdict::kMiss)
      detail =
          again.detail.empty() ? "is false" : "fails: " + printable(shorten(again.detail, 200));
  }
  return fmt::format("{} {}", quote(text_), detail.empty() ? "does not match" : detail);
}

}  // namespace berth
