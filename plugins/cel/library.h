#pragma once

#include <absl/functional/function_ref.h>

#include <array>

#include "plugins/cel/expr.h"
#include "plugins/cel/types.h"

// The functions and operators. Each file in functions/ holds one family and its constant table.
namespace berth::cel {

inline constexpr size_t kMaxArguments = 4;

// A call in progress. A receiver is the first argument.
struct Call {
  Context& context;
  const void* prepared;
  size_t count;
  std::array<Value, kMaxArguments> arguments;

  const Value& operator[](size_t index) const { return arguments[index]; }
  // A string argument, once a pass over it is paid for.
  std::string_view scan(size_t index) const {
    context.spend_on_scan(arguments[index].size);
    return arguments[index].text();
  }
  // An optional count, which is no limit if it is absent or negative.
  uint64_t limit(size_t index) const {
    return index < count && arguments[index].integer >= 0 ? arguments[index].natural() : UINT64_MAX;
  }
  // An argument's size as OCM's costs count it.
  uint64_t extent(size_t index) const;
  Value fail(const char* message, Value subject = {}) const {
    return context.fail(message, subject);
  }
  Value fail_on_types() const { return fail("the operands have the wrong types"); }
};

struct Overload {
  using Function = Value (*)(const Call&);
  using Cost = uint64_t (*)(const Call&);
  using Prepare = const void* (*)(Context&, const Expr& call);

  std::string_view name;
  bool is_member = false;
  size_t arity = 0;
  std::array<const Type*, kMaxArguments> parameters{};
  const Type* result = nullptr;
  Function function = nullptr;
  // OCM's charge, which is 1 if this is null or if several overloads fit the static types. It is
  // also asked about arguments that are errors or of the wrong type.
  Cost cost = nullptr;
  bool result_adds_cost = false;
  // The function takes arguments of any type, whichever overload the checker chose.
  bool is_generic = false;
  bool mixes_numbers = false;  // Such as int < double.
  // Runs once at compile time, to validate or precompute what depends only on literals.
  Prepare prepare = nullptr;

  template <typename T>
  constexpr Overload with(T Overload::* field, T value) const {
    Overload changed = *this;
    changed.*field = value;
    return changed;
  }
  constexpr Overload costing(Cost charge) const { return with(&Overload::cost, charge); }
  constexpr Overload plus_result() const { return with(&Overload::result_adds_cost, true); }
  constexpr Overload generic() const { return with(&Overload::is_generic, true); }
  constexpr Overload prepared_by(Prepare hook) const { return with(&Overload::prepare, hook); }
};

constexpr Overload function(std::string_view name, std::initializer_list<const Type*> parameters,
                            const Type* result, Overload::Function body) {
  Overload overload{.name = name, .arity = parameters.size(), .result = result, .function = body};
  std::copy(parameters.begin(), parameters.end(), overload.parameters.begin());
  return overload;
}

constexpr Overload method(std::string_view name, std::initializer_list<const Type*> parameters,
                          const Type* result, Overload::Function body) {
  Overload overload = function(name, parameters, result, body);
  overload.is_member = true;
  return overload;
}

inline constexpr uint64_t kListCost = 10;
inline constexpr uint64_t kMapCost = 30;
// What OCM charges for a pass over so many characters.
constexpr uint64_t traversal_cost(uint64_t characters) { return (characters + 9) / 10; }
template <size_t kArgument>
uint64_t cost_of_traversing(const Call& call) {
  return traversal_cost(call.extent(kArgument));
}
uint64_t extent_of(Context& context, Value value);

inline Value first_argument(const Call& call) { return call[0]; }

// Whether the arguments' run-time types suit the overload.
bool accepts(const Overload& overload, const Call& call);

// In the order in which they are tried.
void for_each_overload(absl::FunctionRef<void(const Overload&)> visit);

using Family = std::span<const Overload>;
Family operator_family();
Family relation_family();
Family conversion_family();
Family time_family();
Family optional_family();
Family string_family();
Family interpolation_family();
Family list_family();
Family regex_family();
Family url_family();
Family quantity_family();
Family network_family();
Family format_family();
Family semver_family();
Family json_family();
Family score_family();

}  // namespace berth::cel
