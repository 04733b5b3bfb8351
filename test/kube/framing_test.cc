#include "kube/framing.h"

#include <gmock/gmock.h>

namespace berth::kube {
namespace {

using Frames = std::vector<std::string>;

// The frames, and then the error if there is one.
Frames frames_of(auto& framer, std::string_view text, size_t piece) {
  Frames frames;
  for (size_t at = 0; at < text.size(); at += piece) {
    const Result<> fed = framer.feed(text.substr(at, piece), [&](std::string_view frame) {
      frames.emplace_back(frame);
      return Result<>();
    });
    if (fed) continue;
    frames.push_back(fed.error().message);
    break;
  }
  return frames;
}

TEST(LineFramer, IgnoresWhereThePiecesEnd) {
  const std::pair<std::string_view, Frames> cases[] = {
      {"a\n\r\n\nbcde\nunfinished", {"a", "bcde"}},
      {"a\n12345678901\nb\n", {"a", "an object is over the limit of 10 bytes"}},
  };
  for (const auto& [text, want] : cases) {
    for (size_t piece = 1; piece <= text.size(); ++piece) {
      LineFramer framer(10);
      EXPECT_EQ(frames_of(framer, text, piece), want) << piece;
    }
  }
}

TEST(ListFramer, IgnoresWhereThePiecesEnd) {
  const struct {
    std::string_view text;
    Frames items;
    std::string_view envelope;
  } cases[] = {
      {R"({"items":[{"a":"}\"]\\"},{"items":[{}]}],"m":{"l":[1]}})",
       {R"({"a":"}\"]\\"})", R"({"items":[{}]})"},
       R"({"items":[],"m":{"l":[1]}})"},
      {R"({"x":[{}], "items" : [ {} , {} ] })", {"{}", "{}"}, R"({"x":[{}], "items" : [] })"},
      {R"({"m":{"items":[{}]},"\"items":[{}]})", {}, R"({"m":{"items":[{}]},"\"items":[{}]})"},
      {R"({"items":[{},1]})", {"{}", "an item of the list is not an object"}, R"({"items":[)"},
      {R"({"items":[{"a":"0123456789012345678901234567890123456789"}]})",
       {"an object is over the limit of 40 bytes"},
       R"({"items":[)"},
      {"}", {"the list is not JSON"}, ""},
  };
  for (const auto& row : cases) {
    for (size_t piece = 1; piece <= row.text.size(); ++piece) {
      ListFramer framer(40);
      EXPECT_EQ(frames_of(framer, row.text, piece), row.items) << row.text << " " << piece;
      EXPECT_EQ(framer.envelope(), row.envelope) << piece;
    }
  }
}

TEST(ParseObject, SurvivesAnyDepthOfManagedFields) {
  const std::string deep = std::string(5000, '[') + std::string(5000, ']');
  const auto parsed = parse_object(fmt::format(R"({{"managedFields": {}, "name": "a"}})", deep));
  EXPECT_EQ(to_json(parsed.value().root()), R"({"name":"a"})");
  EXPECT_FALSE(parse_object(deep.substr(0, 6000)));
}

}  // namespace
}  // namespace berth::kube
