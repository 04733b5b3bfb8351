#include "plugins/builtin/capacity/capacity.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/framework/admission.h"

namespace berth {
namespace {

class ResourceFit final : public Filter, public Reserver {
 public:
  ResourceFit(Capacity capacity, const Setup& setup)
      : capacity_(std::move(capacity)), ledger_(setup.books.ledger), grant_(setup.terms.grant) {}

  Scope scope() const override { return Scope::kRoom; }
  void add_inputs(std::vector<Input>& inputs) const override {
    for (const auto& [resource, wanted] : capacity_.requests())
      add_resource_inputs(resource, inputs);
  }
  void await(const Handle& handle, Awaited& awaited) const override {
    awaited.topics.push_back(topics::room());
    if (grant_ != nullptr && !grant_->quota.empty())
      awaited.topics.push_back(topics::quota(handle.placement.meta.key.ns));
  }

  Status filter(const Handle& handle, ClusterBits& clusters) override {
    const Ledger::Account& own = ledger_.account(handle.placement.meta.key);
    ClusterBits has_booked;  // Quicker to ask than the account, for each cluster of a full fleet.
    for (const auto& [id, amounts] : own.clusters) has_booked.insert(id);
    for (const Amounts::Entry& wanted : capacity_.requests()) {
      const Gauge gauge = capacity_.gauge(handle.fleet, wanted.resource);
      clusters.keep_if([&](ClusterId id) {
        return gauge.has_room(id, gauge.booked[id], wanted.units) ||
               (has_booked.contains(id) &&
                gauge.has_room(id, gauge.booked[id] - own.booked(id, wanted.resource),
                               wanted.units));
      });
    }
    return {};
  }

  std::string why_not(const Handle& handle, ClusterId id) const override {
    return lack(handle, id, {});
  }

  std::vector<Tally> tally(const Handle& /*handle*/, const ClusterBits& rejected) const override {
    const size_t count = rejected.count();
    return {
        {fmt::format("{} no room for {}", count == 1 ? "has" : "have", capacity_.requests().text()),
         count}};
  }

  Allowance allowance(const Handle& handle, const Draft& /*draft*/) override {
    Allowance least;
    for (const auto& [resource, wanted] : capacity_.requests()) {
      const std::optional<Units> share = quota_share(handle, resource);
      if (!share || *share / wanted >= least.most) continue;
      least = {*share / wanted,
               fmt::format("the namespace's quota of {} {} allows no more",
                           format_units(resource, grant_->quota.at(resource)), resource)};
    }
    return least;
  }

  Status reserve(const Handle& handle, Draft& draft) override {
    const Amounts& requests = capacity_.requests();
    std::vector<Draft::Seat*> raised;
    for (Draft::Seat& seat : draft.seats) {
      seat.note.booked = requests;
      if (seat.fresh || seat.before->booked == requests) continue;
      seat.note.booked.lower_to(seat.before->booked);
      if (seat.note.booked != requests) raised.push_back(&seat);
    }
    return raised.empty() ? Status() : admit_raises(handle, draft, raised);
  }

 private:
  // What the other placements of the namespace leave of its quota. Nothing if it has none.
  std::optional<Units> quota_share(const Handle& handle, std::string_view resource) const {
    const Units* quota = grant_ == nullptr ? nullptr : find_value(grant_->quota, resource);
    if (quota == nullptr) return std::nullopt;
    const Key& key = handle.placement.meta.key;
    const Units others =
        ledger_.usage(key.ns).booked[resource] - ledger_.account(key).total[resource];
    return *quota - std::min(*quota, others);
  }

  // What the cluster lacks for the requests that go beyond `admitted`; empty if nothing.
  std::string lack(const Handle& handle, ClusterId id, const Amounts& admitted) const {
    for (const auto& [resource, wanted] : capacity_.requests()) {
      const Gauge gauge = capacity_.gauge(handle.fleet, resource);
      const Units others =
          gauge.booked[id] - ledger_.account(handle.placement.meta.key).booked(id, resource);
      if (admitted[resource] >= wanted || gauge.has_room(id, others, wanted)) continue;
      const std::string needs =
          fmt::format("needs {} {}", format_units(resource, wanted), resource);
      if (std::isnan(gauge.limit(id))) return needs + ", and the cluster reports none";
      const double free = std::max(0.0, std::round(gauge.limit(id)) - static_cast<double>(others));
      return fmt::format("{}, {} free", needs, format_units(resource, static_cast<Units>(free)));
    }
    return "";
  }

  // A held decision gets its raised requests once both its cluster and the quota have room.
  Status admit_raises(const Handle& handle, const Draft& draft,
                      std::span<Draft::Seat* const> raised) const {
    const Amounts& requests = capacity_.requests();
    Amounts total;
    for (const Draft::Seat& seat : draft.seats) total += seat.note.booked;
    // A leaver may yet be kept through an outage, so its share is free only once it has gone.
    for (const auto& [cluster, note] : draft.written) {
      if (draft.leaving.contains(cluster)) total += note.booked;
    }
    size_t waiting = 0;
    std::string first_cause;
    for (Draft::Seat* seat : raised) {
      std::string cause = lack(handle, seat->cluster, seat->note.booked);
      Amounts raised_total = total;
      for (const auto& [resource, wanted] : requests) {
        const Units more = wanted - seat->note.booked[resource];
        raised_total.set(resource, total[resource] + more);
        if (cause.empty() && more > 0 &&
            raised_total[resource] > quota_share(handle, resource).value_or(UINT64_MAX))
          cause = fmt::format("the namespace's quota of {} is used up", resource);
      }
      if (cause.empty()) {
        seat->note.booked = requests;
        total = std::move(raised_total);
      } else if (waiting++ == 0) {
        first_cause = fmt::format("{}: {}", handle.cluster(seat->cluster).name(), cause);
      }
    }
    if (waiting == 0) return {};
    return Status::warning(fmt::format(
        "the raised requests do not fit on {} of {} clusters, where the admitted amounts stand. {}",
        waiting, draft.seats.size(), first_cause));
  }

  Capacity capacity_;
  const Ledger& ledger_;
  const Grant* grant_;
};

}  // namespace

Descriptor descriptors::resource_fit() {
  return {.name = kResourceFitPlugin,
          .description =
              "Picks only clusters with room for the placement's requests, within its "
              "namespace's quota, and books that room.",
          .points = kFilterPoint | kReservePoint,
          .config_schema =
              "{overcommit: {type: object, keyFormat: qualified-name, "
              "additionalProperties: {type: number, minimum: 0.01, maximum: 1000}}}",
          .annotation_schema = "{requests: {$ref: quantities}}",
          .build = [](const Setup& setup) -> Built {
            Result<Capacity> capacity = Capacity::of(setup);
            if (!capacity) return error_of(capacity);
            if (capacity->requests().empty()) return nullptr;
            return std::make_unique<ResourceFit>(*std::move(capacity), setup);
          }};
}

}  // namespace berth
