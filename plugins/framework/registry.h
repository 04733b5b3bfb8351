#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <typeindex>
#include <vector>

#include "base/error.h"
#include "plugins/framework/plugin.h"

namespace berth {

// State that a plugin shares among placements, such as a cache. It sees every change to the fleet.
class SharedState {
 public:
  virtual ~SharedState() = default;
  virtual void observe(const Change& change) = 0;
};

// One of each kind of SharedState, made on first use. It outlives every plugin.
class SharedStates {
 public:
  template <std::derived_from<SharedState> State>
  State& get() {
    std::unique_ptr<SharedState>& state = states_[typeid(State)];
    if (!state) state = std::make_unique<State>();
    return static_cast<State&>(*state);
  }

  void observe(const Change& change) {
    for (const auto& [type, state] : states_) state->observe(change);
  }

 private:
  std::map<std::type_index, std::unique_ptr<SharedState>> states_;
};

struct Books;
struct Review;
struct Terms;

// What a factory builds a plugin from. A plugin copies what it needs of the placement. The rest
// outlives it.
struct Setup {
  const Placement& placement;
  Json config;       // Defaulted and valid.
  Json annotations;  // Those that descriptors declare, checked, and without their prefix.
  const Terms& terms;
  const Books& books;
  SharedStates& shared;
};

// An error is a misconfiguration of the placement; null means that it gives the plugin nothing to
// do.
using Built = Result<std::unique_ptr<Plugin>>;

struct Descriptor {
  std::string_view name;
  std::string_view description;
  unsigned points = 0;
  bool enabled = false;  // Without any configuration.
  int weight = 0;  // In Additive mode. A prioritizer with weight 0 runs only where it is named.
  // The config's fields, as the `properties` of an OpenAPI schema in YAML, with their defaults.
  std::string_view config_schema = "{}";
  // The same for the annotations that it reads. Plugins may share one, each with some of its
  // fields.
  std::string_view annotation_schema = "{}";
  // Checks what the config's schema cannot.
  std::function<Result<>(const Review&)> validate;
  std::function<Built(const Setup&)> build;
};

// Every plugin that a program knows. Filters run in the order in which they were added.
class Registry {
 public:
  static Result<Registry> of(std::vector<Descriptor> descriptors);
  // A name can be taken only once.
  Result<> add(Descriptor descriptor);

  const Descriptor* find(std::string_view name) const;
  const std::vector<Descriptor>& all() const { return descriptors_; }
  std::vector<std::string_view> names(unsigned serving_any_of = ~0U) const;

 private:
  std::vector<Descriptor> descriptors_;
};

// The one prioritizer that a placement names by its arguments, which arrive as its config.
inline constexpr std::string_view kAddOnPlugin = "AddOn";
// Built once for each entry of a profile's `extenders`, which arrives as its config.
inline constexpr std::string_view kExtenderPlugin = "Extender";

}  // namespace berth
