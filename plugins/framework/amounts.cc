#include "plugins/framework/amounts.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>

#include "base/hash_map.h"
#include "base/quantity.h"
#include "base/text.h"

namespace berth {

std::string format_units(std::string_view resource, Units units) {
  if (resource == "cpu")
    return units % 1000 == 0 ? std::to_string(units / 1000) : fmt::format("{}m", units);
  const bool in_bytes =
      resource == "memory" || resource.ends_with("storage") || resource.starts_with("hugepages-");
  std::string_view suffix;
  for (const std::string_view larger : {"Ki", "Mi", "Gi", "Ti", "Pi"}) {
    if (!in_bytes || units == 0 || units % 1024 != 0) break;
    units /= 1024;
    suffix = larger;
  }
  return fmt::format("{}{}", units, suffix);
}

std::optional<Units> parse_units(std::string_view resource, std::string_view quantity, Units most) {
  const std::optional<Quantity> parsed = Quantity::parse(quantity);
  if (!parsed || parsed->sign() < 0) return std::nullopt;
  const double units = parsed->approximate() * units_per_one(resource);
  if (!(units <= static_cast<double>(most))) return std::nullopt;
  // "700m" comes out a hair above 700, which must not round up.
  const bool whole = std::abs(units - std::round(units)) <= units * 0x1p-50;
  return static_cast<Units>(whole ? std::round(units) : std::ceil(units));
}

Result<Amounts> Amounts::parse(Json quantities) {
  if (quantities.size() > kMostResources)
    return invalid("it names over {} resources", kMostResources);
  Amounts amounts;
  for (const auto [resource, quantity] : quantities.fields()) {
    const std::optional<Units> units = parse_units(resource, quantity.text());
    if (!units) {
      return invalid("{}: {} must be from 0 to {}", resource, quote(quantity.text()),
                     format_units(resource, kMostUnits));
    }
    amounts.set(resource, *units);
  }
  return amounts;
}

std::optional<Amounts> Amounts::parse(std::string_view text) {
  Amounts amounts;
  for (const absl::string_view part : absl::StrSplit(to_absl(text), ',')) {
    const std::string_view entry(part.data(), part.size());
    const std::string_view resource = entry.substr(0, entry.find(':'));
    if (resource == entry || amounts.entries_.size() == kMostResources) return std::nullopt;
    const std::optional<Units> units = parse_units(resource, entry.substr(resource.size() + 1));
    if (!units) return std::nullopt;
    amounts.set(resource, *units);
  }
  return amounts;
}

std::string Amounts::text() const {
  std::string text;
  for (const auto& [resource, units] : entries_)
    text +=
        fmt::format("{}{}:{}", text.empty() ? "" : ",", resource, format_units(resource, units));
  return text;
}

Units Amounts::operator[](std::string_view resource) const {
  const auto found = std::ranges::find(entries_, resource, &Entry::resource);
  return found == entries_.end() ? 0 : found->units;
}

void Amounts::set(std::string_view resource, Units units) {
  auto place =
      std::ranges::find_if(entries_, [&](const Entry& e) { return e.resource >= resource; });
  if (place == entries_.end() || place->resource != resource)
    place = entries_.insert(place, {std::string(resource)});
  place->units = units;
  if (units == 0) entries_.erase(place);
}

void Amounts::raise_to(const Amounts& floor) {
  for (const auto& [resource, units] : floor) {
    if (units > (*this)[resource]) set(resource, units);
  }
}

void Amounts::lower_to(const Amounts& ceiling) {
  for (const auto& [resource, units] : Amounts(*this))
    set(resource, std::min(units, ceiling[resource]));
}

Amounts& Amounts::operator+=(const Amounts& other) {
  for (const auto& [resource, units] : other) set(resource, (*this)[resource] + units);
  return *this;
}

}  // namespace berth
