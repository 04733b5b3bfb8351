#pragma once

#include "plugins/framework/books.h"
#include "plugins/framework/memos.h"

namespace berth {

// The other placements of its namespace that a placement must be near, or away from.
class Neighbours {
 public:
  // Two clusters are near if they have the same value of the label; without a label, if they are
  // one.
  struct Tie {
    Key peer;
    std::string label;

    // Why a cluster that is near this rival will not do.
    std::string objection() const {
      return fmt::format("must be apart from {}, which {}", peer.name,
                         label.empty() ? "is on it" : "is in the same " + label);
    }
  };

  static Result<Neighbours> of(const Setup& setup);

  bool seeks_company() const { return with_.has_value(); }
  bool has_rules() const { return with_ || apart_; }
  // Whether it is itself among those that it must be with, and so may be the first of them.
  bool may_go_first(const Placement& placement) const {
    return matches(with_->selector, placement.labels());
  }
  void add_inputs(std::vector<Input>& inputs) const;

  std::vector<Tie> companions(const Handle& handle) const;
  // Those that it avoids, and those that avoid it.
  std::vector<Tie> rivals(const Handle& handle) const;
  // Those of `among` that are near a cluster which one of the peers has, or is about to have.
  ClusterBits near(const Fleet& fleet, std::span<const Tie> ties, const ClusterBits& among,
                   Books::Leavers leavers = Books::Leavers::kCount) const;

 private:
  struct Rule {
    Selector selector;
    std::string label;
  };

  static Result<std::optional<Rule>> parse_rule(Json annotations, std::string_view field);
  std::vector<Tie> ties_by(const Handle& handle, const std::optional<Rule>& rule) const;
  std::optional<Rule> aversion_of(const Placement& placement) const;

  const Books* books_ = nullptr;
  PlacementGroups* groups_ = nullptr;
  std::optional<Rule> with_;
  std::optional<Rule> apart_;
};

}  // namespace berth
