#pragma once

#include <optional>
#include <string>

#include "controller/inspect/api.h"
#include "controller/inspect/hub_view.h"

namespace berth {

// The clusters that are in any set bound to the namespace.
ClusterBits bound_clusters(const Fleet& fleet, const std::string& ns);

inline tl::unexpected<Error> needs_fleet_wide_rights(std::string_view question) {
  return failure(Error::Kind::kForbidden, "{} needs fleet-wide rights", question);
}

// Which clusters and placements an asker may know by name, when asking about one namespace.
class Sight {
 public:
  Sight(const Fleet& fleet, const std::string& ns, const Inquiry& inquiry);

  bool sees(ClusterId id) const { return !bound_ || bound_->contains(id); }
  bool sees(std::string_view cluster) const;
  bool sees_placement(const Key& key) const { return !bound_ || key.ns == ns_; }
  // A move's cause names its other end too.
  std::string censored_cause(std::string cause) const;
  // The error is the same for a cluster that is out of sight as for one that does not exist.
  Result<ClusterId> find(const std::string& cluster) const;

  // Takes the name and the cause from each move of a cluster that is out of sight.
  void censor(google::protobuf::RepeatedPtrField<api::Move>& moves) const;
  void censor(api::Change& change) const;

 private:
  const Fleet& fleet_;
  std::string ns_;
  std::optional<ClusterBits> bound_;  // Nothing if all are in sight.
};

}  // namespace berth
