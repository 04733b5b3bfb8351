#pragma once

#include <memory>
#include <set>
#include <string>

#include "plugins/cel/program.h"
#include "plugins/framework/registry.h"

namespace berth {

class Expression;

// Every distinct CEL expression that some placement uses.
class ExpressionCache final : public SharedState {
 public:
  // The compiled programs that one namespace may cause to be kept.
  static constexpr size_t kNamespaceBytes = size_t{256} << 20;

  std::shared_ptr<Expression> get(std::string_view text);
  void observe(const Change& change) override;

 private:
  friend class Expression;

  StringMap<std::weak_ptr<Expression>> by_text_;
  ReaderIndex<Expression*> readers_;
  StringMap<size_t> bytes_by_namespace_;
};

// One CEL expression, with its verdict on each cluster until something that it reads changes.
// Quick work is done within the caller's turn; a slow compile or evaluation goes to the background.
class Expression : public std::enable_shared_from_this<Expression> {
 public:
  Expression(ExpressionCache& cache, std::string text) : cache_(cache), text_(std::move(text)) {}
  Expression(const Expression&) = delete;
  Expression& operator=(const Expression&) = delete;
  ~Expression();

  Status compile(const Handle& handle);
  // The rest need compile() to have succeeded, but for inputs(), which is empty until then.
  Status keep_matching(const Handle& handle, ClusterBits& clusters);
  std::string why_not(const Handle& handle, ClusterId id) const;
  const std::vector<Input>& inputs() const { return inputs_; }
  // In OCM's units; 0 stands for any cost too small to matter.
  uint64_t cost(ClusterId id) const;
  bool is_ever_costly() const { return !costs_.empty(); }

  void forget(ClusterId id);

 private:
  class Subject;
  class SlowJob;

  void adopt(cel::Compilation compilation, const std::string& ns);
  void record(ClusterId id, const cel::Evaluation& evaluation);
  Status hand_over(const Handle& handle, const ClusterBits& unknown);

  ExpressionCache& cache_;
  const std::string text_;
  std::optional<cel::Compilation> compiled_;
  std::string charged_namespace_;
  std::vector<Input> inputs_;

  ClusterBits known_;
  ClusterBits matching_;
  ClusterBits over_cap_;
  absl::flat_hash_map<ClusterId, uint32_t> costs_;

  bool job_running_ = false;
  ClusterBits in_job_;  // Those of the job's clusters that have not changed since it started.
  std::set<Key> waiting_;
};

}  // namespace berth
