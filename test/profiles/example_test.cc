#include "controller/scheduler/batch.h"
#include "model/manifest/manifest.h"
#include "test/profiles/profiles.h"

namespace berth::testing {
namespace {

TEST(ProfilesExample, DoesWhatItsCommentsSayInTheControllerAndInOneBatch) {
  const std::vector<Object> objects =
      load_manifests({{BERTH_SOURCE_DIR "/manifests/examples/profiles"}}, "default")
          .value()
          .objects;
  const TestBed bed(objects);
  EXPECT_THAT(notes(bed, "prod-shop/db"),
              ElementsAre("lisbon id=0 booked=cpu:10", "oslo id=1 booked=cpu:10"));
  EXPECT_THAT(notes(bed, "prod-shop/backup"), ElementsAre("vienna booked=cpu:9"));
  EXPECT_THAT(notes(bed, "prod-shop/router"), ElementsAre(HasSubstr("id=64512 pool=asn")));
  EXPECT_EQ(cause(bed, "prod-shop/search"), "0 of 3 clusters fit: 3 have no room for cpu:8");

  Scheduler scheduler(builtin_registry());
  for (const Object& object : objects) scheduler.apply(object);
  schedule_all(scheduler, kNoon);
  for (const char* name : {"prod-shop/db", "prod-shop/backup", "prod-shop/search"})
    EXPECT_EQ(clusters_of(scheduler.fleet(), key(name)), bed.clusters(name));
  EXPECT_EQ(clusters_of(scheduler.fleet(), key("prod-shop/router")).size(), 1);
}

}  // namespace
}  // namespace berth::testing
