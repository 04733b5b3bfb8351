#include "plugins/cel/reads.h"

#include <set>

namespace berth::cel {
namespace {

constexpr std::string_view kDroppedField = "managedFields";

class ReadFinder {
 public:
  explicit ReadFinder(Context& context) : context_(context) {}

  Reads run(const Expr& root) {
    visit(root);
    if (suspect_ && (paths_.contains({}) || paths_.contains({"metadata"}))) refuse(*suspect_);
    Reads reads{.scores = {scores_.begin(), scores_.end()}, .any_score = any_score_};
    const Path* kept = nullptr;
    for (const Path& path : paths_) {
      if (kept && std::ranges::mismatch(*kept, path).in1 == kept->end()) continue;
      kept = &path;
      reads.paths.emplace_back(path.begin(), path.end());
    }
    return reads;
  }

 private:
  using Path = std::vector<std::string_view>;

  // A chain of constant keys under managedCluster.
  struct Chain {
    Path keys;
    std::optional<size_t> first_test;  // The first step that tolerates absence.
  };

  [[noreturn]] static void refuse(const Expr& key) {
    throw Rejection{key.offset, "metadata.managedFields cannot be read: Berth does not keep it"};
  }

  static bool is_dropped_field(const Expr& key) {
    return key.is_constant_string() && key.value.text() == kDroppedField;
  }

  void visit(const Expr& expr) {
    std::optional<Chain> chain = trace(expr);
    if (!chain) return;
    // has(a.b.c) is false without c but an error without b, so it depends on more than a.b.c.
    // Every cluster has these three, though.
    if (chain->first_test) {
      const std::string_view top = chain->keys[0];
      const size_t certain = top == "metadata" || top == "spec" || top == "status" ? 1 : 0;
      if (*chain->first_test > certain) chain->keys.resize(*chain->first_test);
    }
    record(std::move(chain->keys));
  }

  void record(Path path) {
    size_t bytes = sizeof(Path);
    for (const std::string_view key : path) bytes += sizeof(std::string) + key.size();
    context_.spend(bytes);
    if (paths_.insert(std::move(path)).second) context_.keep_memory(bytes);
  }

  // Records what an expression reads, unless it is a chain, which the caller may extend.
  std::optional<Chain> trace(const Expr& expr) {
    context_.spend(2);
    if (expr.op == Op::kCluster) return Chain();
    if (expr.is_access() && expr[1].is_constant_string()) return extend(expr);
    if (expr.op == Op::kCall && expr.name == "in" && is_dropped_field(expr[0])) suspect_ = &expr[0];
    const bool scores = expr.op == Op::kCall && expr.name == "scores";
    if (scores) note_scores(expr[1]);
    for (const Expr* child : expr.children) {
      if (!scores || child->op != Op::kCluster) visit(*child);
    }
    return std::nullopt;
  }

  std::optional<Chain> extend(const Expr& access) {
    std::optional<Chain> chain = trace(access[0]);
    if (is_dropped_field(access[1])) {
      if (!chain) suspect_ = &access[1];
      if (chain && chain->keys == Path{"metadata"}) refuse(access[1]);
    }
    if (!chain) return chain;
    if (!chain->first_test && (access.is_optional || access.op == Op::kHas)) {
      chain->first_test = chain->keys.size();
    }
    chain->keys.push_back(access[1].value.text());
    return chain;
  }

  void note_scores(const Expr& name) {
    record({"metadata", "name"});
    if (name.is_constant_string()) {
      context_.spend(20 + name.value.size);
      scores_.insert(name.value.text());
    } else {
      any_score_ = true;
    }
  }

  Context& context_;
  std::set<Path> paths_;
  std::set<std::string_view> scores_;
  bool any_score_ = false;
  // A use of the dropped field's name on something that may be the metadata, such as a variable.
  const Expr* suspect_ = nullptr;
};

}  // namespace

Reads find_reads(Context& context, const Expr& root) { return ReadFinder(context).run(root); }

}  // namespace berth::cel
