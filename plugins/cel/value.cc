#include "plugins/cel/value.h"

namespace berth::cel {

std::string_view name_of(Kind kind) {
  switch (kind) {
    case Kind::kNull:
      return "null_type";
    case Kind::kBool:
      return "bool";
    case Kind::kInt:
      return "int";
    case Kind::kUint:
      return "uint";
    case Kind::kDouble:
      return "double";
    case Kind::kDuration:
      return "google.protobuf.Duration";
    case Kind::kTimestamp:
      return "google.protobuf.Timestamp";
    case Kind::kType:
      return "type";
    case Kind::kFormat:
      return "kubernetes.NamedFormat";
    case Kind::kString:
      return "string";
    case Kind::kBytes:
      return "bytes";
    case Kind::kList:
      return "list";
    case Kind::kMap:
      return "map";
    case Kind::kOptional:
      return "optional_type";
    case Kind::kUrl:
      return "kubernetes.URL";
    case Kind::kQuantity:
      return "kubernetes.Quantity";
    case Kind::kIp:
      return "net.IP";
    case Kind::kCidr:
      return "net.CIDR";
    case Kind::kSemver:
      return "kubernetes.Semver";
    case Kind::kError:
      return "error";
    default:
      return "dyn";
  }
}

}  // namespace berth::cel
