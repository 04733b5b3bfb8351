#include "plugins/cel/collections.h"

#include <cmath>
#include <functional>

namespace berth::cel {
namespace {

// Any total order will do, as CEL promises none. Keys that are not plain are equal to no other.
bool key_precedes(Context& context, const Value& a, const Value& b) {
  context.spend(2);
  if (a.kind != b.kind) return a.kind < b.kind;
  if (a.kind == Kind::kString) {
    context.spend_on_bulk(std::min(a.size, b.size));
    return a.text() < b.text();
  }
  if (!a.is_self_contained()) return std::less()(a.pointer, b.pointer);
  return std::pair(a.integer, a.size) < std::pair(b.integer, b.size);
}

std::optional<Value> find_same_key(Context& context, Value map, Value key) {
  const std::span entries(map.as<Entry>(), map.size);
  const auto found = std::ranges::partition_point(
      entries, [&](const Entry& entry) { return key_precedes(context, entry.key, key); });
  if (found == entries.end() || key_precedes(context, key, found->key)) return std::nullopt;
  return found->value;
}

}  // namespace

void ListBuilder::grow() {
  capacity_ = std::max<size_t>(4, 2 * capacity_);
  Value* larger = context_.allocate<Value>(capacity_);
  std::copy_n(items_, size_, larger);
  items_ = larger;
}

Value item_at(Context& context, Value list, size_t index) {
  if (!list.variant) return list.as<Value>()[index];
  context.spend(1 + index / 2);
  return Value::of_json(list.json().item(index));
}

void sort_entries(Context& context, std::span<Entry> entries) {
  context.require_memory(2 * entries.size_bytes());
  context.spend(4 * entries.size());
  std::vector<std::pair<Entry, size_t>> numbered;
  numbered.reserve(entries.size());
  for (const Entry& entry : entries) numbered.emplace_back(entry, numbered.size());
  std::ranges::sort(numbered, [&](const auto& a, const auto& b) {
    return a.second < b.second ? !key_precedes(context, b.first.key, a.first.key)
                               : key_precedes(context, a.first.key, b.first.key);
  });
  for (size_t i = 0; i < entries.size(); ++i) entries[i] = numbered[i].first;
}

Value make_map(Context& context, std::span<Entry> entries) {
  sort_entries(context, entries);
  size_t kept = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    const bool last =
        i + 1 == entries.size() || key_precedes(context, entries[i].key, entries[i + 1].key);
    if (last && !entries[i].value.is_error()) entries[kept++] = entries[i];
  }
  return Value::view(Kind::kMap, entries.data(), kept);
}

std::optional<Value> find_in_map(Context& context, Value map, Value key) {
  if (map.variant) {
    if (key.kind != Kind::kString) return std::nullopt;
    context.spend(1 + uint64_t{map.size} * (64 + key.size) / 128);
    const Json found = map.json()[key.text()];
    if (found.type() == Json::Type::kMissing) return std::nullopt;
    return Value::of_json(found);
  }
  if (const auto found = find_same_key(context, map, key); found || !key.is_number()) return found;
  for (const Kind kind : {Kind::kInt, Kind::kUint}) {
    if (const auto converted = convert_exactly(key, kind)) {
      if (const auto found = find_same_key(context, map, *converted)) return found;
    }
  }
  return std::nullopt;
}

std::optional<Value> convert_exactly(Value number, Kind kind) {
  if (number.kind == kind) return number;
  if (number.kind == Kind::kDouble) {
    const double real = number.real();
    if (std::trunc(real) != real) return std::nullopt;
    if (kind == Kind::kInt && std::abs(real) < 0x1p63) {
      return Value::of_int(static_cast<int64_t>(real));
    }
    if (kind == Kind::kUint && real >= 0 && real < 0x1p64) {
      return Value::of_uint(static_cast<uint64_t>(real));
    }
  } else if (number.is_number() && number.integer >= 0) {
    return Value::scalar(kind, number.integer);
  }
  return std::nullopt;
}

}  // namespace berth::cel
