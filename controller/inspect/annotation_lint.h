#pragma once

#include "controller/inspect/findings.h"
#include "controller/scheduler/scheduler.h"

namespace berth {

// Finds annotations that are well formed and granted, and yet cannot have their effect.
class AnnotationLinter {
 public:
  explicit AnnotationLinter(const Scheduler& scheduler)
      : fleet_(scheduler.fleet()), books_(scheduler.books()) {}

  void check(const Placement& placement, const Plan& plan, Findings& findings);

 private:
  struct GangMember {
    std::string name;
    int64_t size;
  };
  using Gangs = StringMap<std::vector<GangMember>>;

  void check_requests(const Plan& plan, Findings& findings) const;
  void check_gang(const std::string& ns, Json gang, Findings& findings);
  void check_clusters_sought(const Plan& plan, Json affinity, Findings& findings) const;
  void check_neighbours(const Placement& placement, Json affinity, Findings& findings) const;

  const Fleet& fleet_;
  const Books& books_;
  StringMap<Gangs> gangs_;  // By namespace, found on first use.
};

}  // namespace berth
