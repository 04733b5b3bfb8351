#pragma once

#include <array>
#include <deque>
#include <string>
#include <vector>

#include "plugins/cel/context.h"

namespace berth::cel {

// A static type. Kind::kParameter stands for any type in a signature, and becomes a Kind::kUnknown,
// which the checker solves for, at each call.
struct Type {
  Kind kind = Kind::kDyn;
  const Type* first = nullptr;   // Of a list, a map or an optional.
  const Type* second = nullptr;  // Of a map.
  uint32_t id = 0;               // Of a parameter or an unknown.
};

namespace type {

template <Kind kKind>
inline constexpr Type kPlain{kKind};
template <const Type* kItem>
inline constexpr Type kListType{Kind::kList, kItem};
template <const Type* kContent>
inline constexpr Type kOptionalType{Kind::kOptional, kContent};
template <const Type* kKey, const Type* kValue>
inline constexpr Type kMapType{Kind::kMap, kKey, kValue};
template <uint32_t kId>
inline constexpr Type kParameterType{.kind = Kind::kParameter, .id = kId};

// The vocabulary of signatures.
inline constexpr const Type* kDyn = &kPlain<Kind::kDyn>;
inline constexpr const Type* kBool = &kPlain<Kind::kBool>;
inline constexpr const Type* kInt = &kPlain<Kind::kInt>;
inline constexpr const Type* kUint = &kPlain<Kind::kUint>;
inline constexpr const Type* kDouble = &kPlain<Kind::kDouble>;
inline constexpr const Type* kString = &kPlain<Kind::kString>;
inline constexpr const Type* kBytes = &kPlain<Kind::kBytes>;
inline constexpr const Type* kDuration = &kPlain<Kind::kDuration>;
inline constexpr const Type* kTimestamp = &kPlain<Kind::kTimestamp>;
inline constexpr const Type* kType = &kPlain<Kind::kType>;
inline constexpr const Type* kUrl = &kPlain<Kind::kUrl>;
inline constexpr const Type* kQuantity = &kPlain<Kind::kQuantity>;
inline constexpr const Type* kIp = &kPlain<Kind::kIp>;
inline constexpr const Type* kCidr = &kPlain<Kind::kCidr>;
inline constexpr const Type* kFormat = &kPlain<Kind::kFormat>;
inline constexpr const Type* kSemver = &kPlain<Kind::kSemver>;
inline constexpr const Type* kA = &kParameterType<0>;
inline constexpr const Type* kB = &kParameterType<1>;
template <const Type* kItem>
inline constexpr const Type* kList = &kListType<kItem>;
template <const Type* kContent>
inline constexpr const Type* kOptional = &kOptionalType<kContent>;
template <const Type* kKey, const Type* kValue>
inline constexpr const Type* kMap = &kMapType<kKey, kValue>;

}  // namespace type

// "map(string, dyn)", cut short if it is deep.
std::string describe(const Type* type);

// Solves for unknown types. It must accept and refuse just what cel-go does, whose rules are looser
// than unification: dyn fits anything, and a solution widens when a vaguer type meets it.
class TypeSolver {
 public:
  using Bindings = std::array<const Type*, 2>;

  explicit TypeSolver(Context& context) : context_(context) {}

  const Type* make(Kind kind, const Type* first = nullptr, const Type* second = nullptr);
  const Type* unknown();
  // Replaces each parameter with the unknown in `bindings`, which is made when first needed.
  const Type* instantiate(const Type* pattern, Bindings& bindings);
  // With all that is known filled in.
  const Type* resolve(const Type* type);

  // Whether each type fits the one wanted. Learns from it only if they all do.
  bool fit(std::span<const Type* const> given, std::span<const Type* const> wanted);
  bool fit(const Type* given, const Type* wanted) { return fit({&given, 1}, {&wanted, 1}); }
  bool same(const Type* a, const Type* b);
  const Type* vaguer(const Type* a, const Type* b) { return covers(a, b) ? a : b; }

 private:
  const Type* solution(const Type* type) const {
    return type->kind == Kind::kUnknown ? solutions_[type->id] : nullptr;
  }
  const Type* rebuild(const Type* type, const Type* first, const Type* second);
  bool match(const Type* given, const Type* wanted);
  bool match_unknown(const Type* unknown, const Type* other);
  bool solve(const Type* unknown, const Type* answer);
  bool mentions(const Type* type, const Type* unknown);
  bool covers(const Type* a, const Type* b);

  Context& context_;
  std::deque<Type> types_;
  std::vector<const Type*> solutions_;
  std::vector<std::pair<uint32_t, const Type*>> undo_;
};

}  // namespace berth::cel
