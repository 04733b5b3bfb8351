#include "plugins/framework/id_set.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "base/hash_map.h"
#include "base/text.h"

namespace berth {

Result<IdRange> IdRange::parse(std::string_view text) {
  const size_t dash = text.find('-');
  uint32_t first = 0;
  uint32_t last = 0;
  if (!absl::SimpleAtoi(to_absl(text.substr(0, dash)), &first) ||
      !absl::SimpleAtoi(to_absl(dash == std::string_view::npos ? text : text.substr(dash + 1)),
                        &last) ||
      first > last) {
    return invalid("{} must be a range such as 0-15, from low to high and within 0-{}", quote(text),
                   kHighest);
  }
  return IdRange{first, last};
}

Result<IdSet> IdSet::parse(std::string_view text) {
  constexpr size_t kMostIds = 10'000'000;
  IdSet set;
  size_t count = 0;
  for (const absl::string_view part : absl::StrSplit(to_absl(text), ',', absl::SkipEmpty())) {
    const Result<IdRange> run = IdRange::parse({part.data(), part.size()});
    if (!run) return error_of(run);
    if (!set.empty() && run->first <= set.runs_.rbegin()->second + 1)
      return invalid("the ranges in {} must be in order, and apart", quote(text));
    count += run->size();
    if (count > kMostIds) return invalid("{} has over {} IDs", quote(text), kMostIds);
    set.runs_.emplace(run->first, run->last);
  }
  return set;
}

std::string IdSet::text() const {
  std::string text;
  for (const auto& [first, last] : runs_) {
    text += fmt::format("{}{}", text.empty() ? "" : ",", first);
    if (last != first) text += fmt::format("-{}", last);
  }
  return text;
}

int64_t IdSet::first_missing_from(int64_t id) const {
  const auto after = runs_.upper_bound(id);
  return after == runs_.begin() ? id : std::max(id, std::prev(after)->second + 1);
}

void IdSet::insert(int64_t id) {
  if (contains(id)) return;
  const auto following = runs_.extract(id + 1);
  const int64_t last = following ? following.mapped() : id;
  if (contains(id - 1)) {
    std::prev(runs_.upper_bound(id))->second = last;
  } else {
    runs_.emplace(id, last);
  }
}

void IdSet::erase(int64_t id) {
  if (!contains(id)) return;
  const auto run = std::prev(runs_.upper_bound(id));
  const int64_t last = std::exchange(run->second, id - 1);
  if (run->first == id) runs_.erase(run);
  if (last > id) runs_.emplace(id + 1, last);
}

}  // namespace berth
