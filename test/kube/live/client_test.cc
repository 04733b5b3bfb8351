#include "test/kube/live/live.h"

namespace berth::kube {
namespace {

using enum Reply::Outcome;
using LiveClient = LiveTest;

TEST_F(LiveClient, WritesAndReads) {
  Client client(hub().endpoint("admin"));
  const Reply made = client.call(create_map("a"));
  ASSERT_EQ(made.status, 201) << made.message;
  EXPECT_FALSE(made.body["metadata"]["managedFields"]);

  const Reply patched =
      client.call({.method = Method::kPatch, .path = map("a"), .body = R"({"data": {"k": "v"}})"});
  EXPECT_EQ(patched.outcome, kDone);
  EXPECT_EQ(client.call({.path = map("a")}).body["data"]["k"].text(), "v");
  EXPECT_TRUE(client.call({.method = Method::kDelete, .path = map("a")}).ok());
  EXPECT_EQ(client.call({.path = "/readyz", .expects_text = true}).text, "ok");
}

TEST_F(LiveClient, ExplainsRefusals) {
  add_map("a");
  const Request stale{.method = Method::kPatch,
                      .path = map("a"),
                      .body = R"({"metadata": {"resourceVersion": "1"}})"};
  const struct {
    const char* user;
    Request request;
    const char* reason;
    Error::Kind kind;
  } cases[] = {
      {"admin", create_map("a"), "AlreadyExists", Error::Kind::kConflict},
      {"admin", stale, "Conflict", Error::Kind::kConflict},
      {"admin", create_map("Bad Name"), "Invalid", Error::Kind::kInvalid},
      {"admin", {.path = map("a?b #c")}, "NotFound", Error::Kind::kNotFound},
      {"nobody", create_map("b"), "Forbidden", Error::Kind::kForbidden},
      {"stranger", create_map("b"), "Unauthorized", Error::Kind::kUnauthenticated},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.reason);
    const Reply reply = Client(hub().endpoint(row.user)).call(row.request);
    EXPECT_EQ(reply.outcome, kNotApplied);
    EXPECT_EQ(reply.reason(), row.reason);
    EXPECT_EQ(reply.error().kind, row.kind);
    EXPECT_THAT(reply.message, HasSubstr(maps_));
  }
}

TEST_F(LiveClient, TellsOfATerminatingNamespace) {
  hub().remove("/api/v1/namespaces/" + name_space_);
  int made = 0;
  EXPECT_TRUE(wait_until([&] {
    return hub()
        .admin()
        .call(create_map(fmt::format("m{}", ++made)))
        .has_cause("NamespaceTerminating");
  }));
}

TEST_F(LiveClient, NeverSendsAnImpossibleName) {
  add_map("a");
  for (const char* name : {"", ".", "..", "a/status", "%61"}) {
    SCOPED_TRACE(name);
    const Reply reply = hub().admin().call({.method = Method::kDelete, .path = map(name)});
    EXPECT_EQ(reply.status, 0);
    EXPECT_EQ(reply.outcome, kNotApplied);
  }
  EXPECT_EQ(hub().get(maps_)["items"].size(), 1);
}

TEST_F(LiveClient, BoundsItsConnectionsAndRepliesOnTheNamedLoop) {
  Relay relay(hub().port());
  net::LoopThread replies("replies");
  Client client(hub().endpoint("admin", relay.port()), {.max_in_flight = 3});
  for (int i = 0; i < 30; ++i) {
    client.send(create_map(fmt::format("m{}", i)), replies.loop(), [&](const Reply& reply) {
      journal_.add(replies.loop().runs_on_this_thread() ? std::to_string(reply.status)
                                                        : "elsewhere");
    });
  }
  ASSERT_TRUE(journal_.await("", 30));
  EXPECT_EQ(journal_.count("201"), 30);
  EXPECT_LE(relay.accepted(), 3);
}

TEST_F(LiveClient, ReplacesAConnectionThatClosedWhileIdle) {
  Relay relay(hub().port());
  Client client(hub().endpoint("admin", relay.port()));
  for (const char* name : {"a", "b", "c", "d"}) {
    EXPECT_EQ(client.call(create_map(name)).message, "");
    relay.cut();
  }
}

TEST_F(LiveClient, RepeatsAReadButNotAWriteWhoseReplyWasLost) {
  Relay relay(hub().port());
  Client client(hub().endpoint("admin", relay.port()));
  ASSERT_TRUE(client.call({.path = maps_}).ok());
  relay.lose_replies();
  EXPECT_TRUE(client.call({.path = maps_}).ok());
  relay.lose_replies();
  EXPECT_EQ(client.call(create_map("a")).outcome, kUnknown);
  EXPECT_TRUE(client.call({.path = map("a")}).ok());
}

TEST_F(LiveClient, TellsSilenceAfterSendingFromSilenceBefore) {
  Relay relay(hub().port());
  Client client(hub().endpoint("admin", relay.port()));
  ASSERT_TRUE(client.call({.path = maps_}).ok());
  Request write = create_map("a");
  write.timeout = 100ms;
  relay.silence();
  relay.silence_new(true);
  EXPECT_EQ(client.call(write).outcome, kUnknown);
  EXPECT_EQ(client.call(write).outcome, kNotApplied);
  relay.silence_new(false);
  EXPECT_TRUE(client.call(create_map("a")).ok());
}

TEST_F(LiveClient, RefusesAnOversizedReply) {
  const Reply reply =
      Client(hub().endpoint("admin"), {.max_reply_bytes = 50}).call(create_map("a"));
  EXPECT_EQ(reply.outcome, kUnknown);
  EXPECT_THAT(reply.message, HasSubstr("over 50 bytes"));
}

}  // namespace
}  // namespace berth::kube
