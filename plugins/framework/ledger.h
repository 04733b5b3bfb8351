#pragma once

#include <array>
#include <set>
#include <span>
#include <vector>

#include "model/fleet/fleet.h"
#include "plugins/framework/note.h"

namespace berth {

// Who has booked what: capacity on clusters, and IDs from pools. It counts a booking from the
// moment that it is decided until the hub has acknowledged its removal.
class Ledger {
 public:
  // Where a placement has one cluster from several sources, the larger amounts count.
  enum Source {
    kWritten,   // In its pages.
    kReserved,  // On its way there.
    kClaimed,   // In the journal.
    kTried,     // For the length of a trial. Its end is no news.
  };
  using PoolId = std::pair<std::string, int64_t>;

  struct Account {
    Key placement;
    absl::flat_hash_map<ClusterId, Amounts> clusters;
    absl::flat_hash_set<PoolId> ids;
    Amounts total;
    std::array<std::vector<Booking>, kTried + 1> sources;

    Units booked(ClusterId id, std::string_view resource) const {
      const Amounts* amounts = find_value(clusters, id);
      return amounts == nullptr ? 0 : (*amounts)[resource];
    }
  };
  struct Usage {
    Amounts booked;
    size_t ids = 0;
  };
  struct News {
    std::set<ClusterId> freed_clusters;
    std::set<std::string> freed_namespaces;
    std::set<PoolId> ids;  // Taken or given up.
  };

  explicit Ledger(Fleet& fleet) : fleet_(fleet) {}

  void set(const Key& placement, Source source, std::vector<Booking> bookings);
  News take_news() { return std::exchange(news_, {}); }

  // An empty one if the placement has booked nothing.
  const Account& account(const Key& placement) const;
  const absl::node_hash_map<Key, Account>& accounts() const { return accounts_; }
  const Usage& usage(const std::string& ns) const;
  // In the order in which they came.
  std::span<const Account* const> tenants(ClusterId id) const;
  // By cluster number, for every number. Valid until the next call.
  std::span<const Units> booked(std::string_view resource) const;
  // How many placements have the ID.
  size_t holders(const PoolId& id) const;

 private:
  void rebook(Account& account, ClusterId id, const Amounts& before, const Amounts& after,
              bool tell);
  void replace_clusters(Account& account, absl::flat_hash_map<ClusterId, Amounts> clusters,
                        bool tell);
  void replace_ids(Account& account, absl::flat_hash_set<PoolId> ids, bool tell);

  Fleet& fleet_;
  absl::node_hash_map<Key, Account> accounts_;
  StringMap<Usage> namespaces_;
  std::vector<std::vector<const Account*>> tenants_;
  absl::flat_hash_map<PoolId, size_t> holders_;
  mutable StringMap<std::vector<Units>> columns_;  // Built on first use, and kept current.
  News news_;
};

}  // namespace berth
