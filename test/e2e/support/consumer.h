#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "kube/reflector.h"
#include "model/kind.h"
#include "test/support/support.h"

namespace berth::test {

using Names = std::vector<std::string>;

// Follows every PlacementDecision as Argo CD does, and records what it would have deleted.
// A placement is "namespace/name", or a name in the namespace "app".
class Consumer {
 public:
  explicit Consumer(const kube::Endpoint::Shared& hub);

  // Sorted.
  Names clusters(std::string_view placement) const;
  // Waits until the placement holds exactly these, and returns what it holds in the end.
  Names await(std::string_view placement, Names wanted, Duration timeout = 60s) const;
  // "app/web -a" for each removal so far, once every write that the hub has taken is seen.
  Names removals();
  // How many writes of pages it has seen.
  size_t changes() const;

 private:
  struct SeenPage {
    Key placement;
    std::string version;
    Names clusters;

    bool operator==(const SeenPage&) const = default;
  };
  using Pages = std::map<Key, SeenPage>;

  static std::pair<Key, SeenPage> read_page(Json object);
  kube::ReflectorEvents events();
  void replace(const Pages& gone, const Pages& come);
  bool has_caught_up();

  mutable std::mutex mutex_;
  Pages pages_;
  Pages listed_;
  std::map<Key, std::multiset<std::string>> held_;
  Names removals_;
  size_t lists_ = 0;
  size_t changes_ = 0;
  kube::Client client_;
  kube::Reflector reflector_;
};

}  // namespace berth::test
