#include "plugins/cel/library.h"

#include "plugins/cel/collections.h"
#include "plugins/cel/text.h"

namespace berth::cel {
namespace {

bool has_type(Value value, const Type* type) {
  if (type->kind >= Kind::kDyn) return true;
  if (value.kind != type->kind) return false;
  // As in cel-go, a list's first item stands for the rest.
  return value.kind != Kind::kList || value.size == 0 ||
         has_type(Cursor(value).next(), type->first);
}

}  // namespace

uint64_t Call::extent(size_t index) const { return extent_of(context, arguments[index]); }

uint64_t extent_of(Context& context, Value value) {
  for (; value.kind == Kind::kOptional && value.content(); value = *value.content()) {
    context.spend(1);
  }
  switch (value.kind) {
    case Kind::kString:
      context.spend(value.size / 8);
      return count_characters(value.text());
    case Kind::kBytes:
    case Kind::kList:
    case Kind::kMap:
    case Kind::kIp:
      return value.size;
    case Kind::kCidr:
      return (value.extra + 7) / 8;
    default:
      return 1;
  }
}

bool accepts(const Overload& overload, const Call& call) {
  for (size_t i = 0; i < call.count; ++i) {
    if (!has_type(call[i], overload.parameters[i])) return false;
  }
  return true;
}

void for_each_overload(absl::FunctionRef<void(const Overload&)> visit) {
  for (const Family family :
       {operator_family(), relation_family(), conversion_family(), time_family(), optional_family(),
        string_family(), interpolation_family(), list_family(), regex_family(), url_family(),
        quantity_family(), network_family(), format_family(), semver_family(), json_family(),
        score_family()}) {
    for (const Overload& overload : family) visit(overload);
  }
}

}  // namespace berth::cel
