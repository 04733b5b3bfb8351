#pragma once

#include <map>

#include "plugins/framework/note.h"
#include "test/simulation/world/story.h"

namespace berth::simulation {

// What the stories with a configuration share: the promises that hold under every profile.
// Each cluster has kCpu, and the pool "vlan" is granted to the namespaces "one" and "two".
class ProfileStory : public Story {
 public:
  // A cause in a condition may be older than the last booking.
  bool status_is_exact() const override { return false; }
  std::string check_write(const ObjectStore& hub, const ObjectId& id, const Object* before,
                          WallTime now) override;
  std::string check_settled(const ObjectStore& hub, WallTime now) override;

 protected:
  using Strings = std::map<std::string, std::string>;
  // By cluster. One that is between two pages has two notes.
  using Notes = std::multimap<std::string, Note>;

  static constexpr Units kCpu = 8;

  explicit ProfileStory(Dice& dice) : dice_(dice), overcommit_(dice.between(1, 2)) {}

  static std::map<Key, Notes> decisions_on(const ObjectStore& hub);
  static void add_bindings(ObjectStore& hub);
  // With ResourceFit and the plugins that read annotations, and `plugins` on top.
  std::string configuration(std::string_view selection, std::string_view plugins,
                            std::string_view moves = "{}") const;
  static void configure(ObjectStore& hub, const std::string& text);
  // One page or many.
  std::string grouping();

  Dice& dice_;
  int overcommit_;
};

}  // namespace berth::simulation
