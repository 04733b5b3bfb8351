#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

// The Common Expression Language, as OCM configures it for a placement's celSelector.
namespace berth::cel {

inline constexpr size_t kMaxExpressionLength = 100'000;  // In characters.
inline constexpr int kMaxNesting = 250;
// In OCM's units. The first is enforced here; the caller sums a predicate's costs for the second.
inline constexpr uint64_t kExpressionCostLimit = 1'000'000;
inline constexpr uint64_t kPredicateCostLimit = 10'000'000;

// What an expression may read, so that other changes need not run it again.
struct Reads {
  // Under managedCluster: the value at each path, whole, or its absence. An empty path is
  // everything. Sorted, and none is a prefix of another.
  std::vector<std::vector<std::string>> paths;
  std::vector<std::string> scores;  // AddOnPlacementScore names.
  bool any_score = false;           // The name is computed at run time.

  bool operator==(const Reads&) const = default;
};

// One cluster. What it returns must stay valid until the evaluation ends.
class Input {
 public:
  virtual ~Input() = default;
  // The ManagedCluster, normalised as OCM's Go struct would be, without managedFields.
  virtual Json cluster() const = 0;
  // A list of {name, value}; missing if the cluster has no such AddOnPlacementScore.
  virtual Json scores(std::string_view name) const = 0;
};

// Work is Berth's own deterministic measure of effort. One unit is about 10 ns, and everything is
// charged before or while it is done.
struct Limits {
  uint64_t work;
  size_t memory_bytes;
};

// A miss is false, a result that is no boolean, a run-time error, or a cost over OCM's limit.
enum class Verdict { kMatch, kMiss, kOutOfWork, kOutOfMemory };

struct Evaluation {
  Verdict verdict = Verdict::kMiss;
  uint64_t work = 0;
  uint64_t cost = 0;   // In OCM's units.
  std::string detail;  // Why a miss was not plain false; filled only if asked.
};

// Immutable, and safe to evaluate on several threads at once.
class Program {
 public:
  struct Code;
  explicit Program(std::unique_ptr<const Code> code);
  ~Program();

  const Reads& reads() const;
  size_t memory_bytes() const;  // Roughly what it keeps.
  Evaluation evaluate(const Input& input, Limits limits, bool explain = false) const;

 private:
  std::unique_ptr<const Code> code_;
};

struct Compilation {
  std::shared_ptr<const Program> program;  // Null on failure.
  std::string error;                       // One printable line, set on every failure.
  bool out_of_work = false;                // A higher work limit may succeed.
  uint64_t work = 0;
};

Compilation compile(std::string_view expression, Limits limits);

}  // namespace berth::cel
