#include "base/text.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/builtin/pattern.h"
#include "plugins/framework/admission.h"
#include "plugins/framework/books.h"
#include "plugins/framework/terms.h"

namespace berth {
namespace {

// A regex is tried on each ID in turn, so its range must be one that can be walked.
constexpr size_t kLongestSearchedRange = 65'536;

// The IDs that a placement may be given.
class IdSpace {
 public:
  IdSpace(IdRange range, Pattern pattern)
      : range_(range), pattern_(std::move(pattern)), searched_to_(range.first) {}

  bool contains(int64_t id) const {
    return range_.contains(id) && (!pattern_ || pattern_(std::to_string(id)));
  }

  std::optional<int64_t> first_from(int64_t id) {
    id = std::max(id, range_.first);
    if (!pattern_) return id <= range_.last ? std::optional(id) : std::nullopt;
    for (; searched_to_ <= range_.last && (found_.empty() || found_.back() < id); ++searched_to_) {
      if (contains(searched_to_)) found_.push_back(searched_to_);
    }
    const auto next = std::ranges::lower_bound(found_, id);
    return next == found_.end() ? std::nullopt : std::optional(*next);
  }

 private:
  IdRange range_;
  Pattern pattern_;
  int64_t searched_to_;
  std::vector<int64_t> found_;
};

class Ids final : public Reserver {
 public:
  Ids(IdSpace space, const Setup& setup)
      : space_(std::move(space)),
        pool_(setup.annotations["ids"]["pool"].text()),
        books_(setup.books),
        grant_(setup.terms.grant) {}

  void await(const Handle& handle, Awaited& awaited) const override {
    if (pool_.empty()) return;
    awaited.topics.push_back(topics::pool(pool_));
    awaited.topics.push_back(topics::quota(handle.placement.meta.key.ns));
  }

  Allowance allowance(const Handle& handle, const Draft& draft) override {
    const size_t wanted = std::min<size_t>(
        handle.placement.spec()["numberOfClusters"].integer(INT64_MAX), handle.fleet.ids().limit());
    Stock stock = take_stock(handle, draft);
    size_t most = stock.kept.size();
    while (most < wanted && draw(stock, true)) ++most;
    return most < wanted ? Allowance{most, stock.shortage} : Allowance();
  }

  Status reserve(const Handle& handle, Draft& draft) override {
    Stock stock = take_stock(handle, draft);
    size_t without = 0;
    for (Draft::Seat& seat : draft.seats) {
      const int64_t* kept = find_value(stock.kept, seat.cluster);
      seat.note.id = kept != nullptr ? *kept : draw(stock, seat.fresh);
      if (seat.note.id) seat.note.pool = pool_;
      seat.journal_first |= kept == nullptr && !seat.note.pool.empty();
      without += seat.note.id ? 0 : 1;
    }
    if (without == 0) return {};
    return Status::warning(
        fmt::format("no ID for {}: {}", count_of(without, "decision"), stock.shortage));
  }

 private:
  struct Stock {
    absl::flat_hash_map<ClusterId, int64_t> kept;
    std::set<int64_t> inheritance;  // Of leavers, from the placement's own range.
    absl::flat_hash_set<int64_t> taken;
    int64_t next = 0;
    size_t quota_left = SIZE_MAX;
    std::string shortage;
  };

  // A pool's ID that another placement has too was copied, and the copy wakes its own placement
  // first. A copy in a page that nobody schedules must not renumber the original.
  bool is_valid(const Handle& handle, const Note& note) const {
    if (!note.id || note.pool != pool_ || !space_.contains(*note.id)) return false;
    if (pool_.empty()) return true;
    const Ledger::PoolId id{pool_, *note.id};
    const Key& own = handle.placement.meta.key;
    if (books_.ledger.holders(id) == books_.ledger.account(own).ids.count(id)) return true;
    return std::ranges::none_of(books_.ledger.accounts(), [&](const auto& entry) {
      if (entry.first == own || !entry.second.ids.contains(id)) return false;
      const std::optional<Peer> other = books_.peer(entry.first);
      return other && !other->placement.left_alone();
    });
  }

  Stock take_stock(const Handle& handle, const Draft& draft) const {
    Stock stock;
    for (const Draft::Seat& seat : draft.seats) {
      if (seat.before != nullptr && is_valid(handle, *seat.before) &&
          stock.taken.insert(*seat.before->id).second)
        stock.kept.emplace(seat.cluster, *seat.before->id);
    }
    for (const auto& [cluster, note] : draft.written) {
      if (note.id && stock.taken.insert(*note.id).second && pool_.empty() &&
          draft.leaving.contains(cluster) && is_valid(handle, note))
        stock.inheritance.insert(*note.id);
    }
    if (!pool_.empty()) {
      const Key& key = handle.placement.meta.key;
      const size_t used = books_.ledger.usage(key.ns).ids - books_.ledger.account(key).ids.size() +
                          stock.kept.size();
      stock.quota_left = grant_->most_ids - std::min(grant_->most_ids, used);
    }
    return stock;
  }

  std::optional<int64_t> draw(Stock& stock, bool may_inherit) {
    if (may_inherit && !stock.inheritance.empty())
      return stock.inheritance.extract(stock.inheritance.begin()).value();
    if (stock.quota_left == 0) {
      stock.shortage =
          fmt::format("the namespace's quota of {} is used up", count_of(grant_->most_ids, "ID"));
      return std::nullopt;
    }
    const Journal::Pool* pool = pool_.empty() ? nullptr : find_value(books_.journal.pools, pool_);
    while (const std::optional<int64_t> id = space_.first_from(stock.next)) {
      stock.next = pool == nullptr ? *id : pool->issued.first_missing_from(*id);
      if (stock.next != *id) continue;
      ++stock.next;
      if (stock.taken.contains(*id) || (!pool_.empty() && books_.ledger.holders({pool_, *id}) > 0))
        continue;
      --stock.quota_left;
      return id;
    }
    stock.shortage = pool_.empty() ? "every ID of the range is in use"
                                   : fmt::format("the pool {} has no free ID", pool_);
    return std::nullopt;
  }

  IdSpace space_;
  std::string pool_;
  const Books& books_;
  const Grant* grant_;
};

Built build_ids(const Setup& setup) {
  const Json ids = setup.annotations["ids"];
  if (static_cast<bool>(ids["range"]) == static_cast<bool>(ids["pool"]))
    return invalid("{}ids: give either range or pool", kAnnotationPrefix);
  const Json text = ids["range"];
  const Result<IdRange> range =
      text ? IdRange::parse(text.is_string() ? text.string() : to_json(text))
           : setup.terms.configuration->id_pools.find(ids["pool"].text())->second.range;
  if (!range) return invalid("{}ids.range: {}", kAnnotationPrefix, range.error().message);
  if (!ids["regex"]) return std::make_unique<Ids>(IdSpace(*range, nullptr), setup);

  if (range->size() > kLongestSearchedRange)
    return invalid("{}ids.regex: it cannot search a range of over {} IDs", kAnnotationPrefix,
                   kLongestSearchedRange);
  Result<Pattern> pattern = compile_pattern(ids["regex"].text());
  if (!pattern) return invalid("{}ids.regex: {}", kAnnotationPrefix, pattern.error().message);
  return std::make_unique<Ids>(IdSpace(*range, *std::move(pattern)), setup);
}

}  // namespace

Descriptor descriptors::id_range() {
  return {.name = "IdRange",
          .description =
              "Gives each decision the lowest free integer of the placement's range, or of a pool.",
          .points = kReservePoint,
          .annotation_schema =
              "{ids: {type: object, properties: {range: {x-kubernetes-int-or-string: true}, pool: "
              "{type: string}}}}",
          .validate = [](const Review& review) { return review.needs_sticky(); },
          .build = [](const Setup& setup) -> Built {
            const Json ids = setup.annotations["ids"];
            return ids && !ids["regex"] ? build_ids(setup) : nullptr;
          }};
}

Descriptor descriptors::id_regex() {
  return {.name = "IdRegex",
          .description =
              "Does what IdRange does, with only the integers that match a regular expression.",
          .points = kReservePoint,
          .annotation_schema =
              "{ids: {type: object, properties: {regex: {type: string, maxLength: 1000}}}}",
          .validate = [](const Review& review) { return review.needs("IdRange"); },
          .build = [](const Setup& setup) -> Built {
            return setup.annotations["ids"]["regex"] ? build_ids(setup) : nullptr;
          }};
}

}  // namespace berth
