#include <gmock/gmock.h>

#include "base/json.h"
#include "base/yaml.h"

namespace berth {
namespace {

using ::testing::HasSubstr;

std::string yaml_as_json(std::string_view text) {
  const auto documents = parse_yaml(text);
  if (!documents) return documents.error().message;
  std::string out;
  for (const YamlDocument& document : *documents) out += to_json(document.content.root());
  return out;
}

TEST(Json, SurvivesARoundTrip) {
  const std::string text = R"({"a":[1,-2.5,true,false,null],"b":{"":"\"\\\n\u0001é"},"long":")" +
                           std::string(300, 'x') + R"("})";
  EXPECT_EQ(to_json(parse_json(text)->root()), text);
}

TEST(Json, ReadsWhatIsAbsentAsMissing) {
  const JsonDocument document = *parse_json(
      R"({"a":[7],"managedFields":[1],"labels":{"managedFields":"x"}})", "managedFields");
  EXPECT_EQ(document["labels"]["managedFields"].text(), "x");
  EXPECT_EQ(document["a"].item(0).integer(), 7);
  EXPECT_FALSE(document["a"].item(1));
  EXPECT_FALSE(document["managedFields"]);
  EXPECT_EQ(document["b"]["c"].text("fallback"), "fallback");
}

TEST(Json, ViewsSurviveAMoveOfATinyDocument) {
  JsonDocument document = *parse_json("1");
  const Json view = document.root();
  const JsonDocument moved = std::move(document);
  EXPECT_EQ(view.bytes().data(), moved.root().bytes().data());
}

TEST(Json, RefusesBadOrDeepText) {
  for (const std::string& text : {std::string(""), std::string("{"), std::string("\"\xff\""),
                                  std::string(101, '[') + std::string(101, ']')}) {
    EXPECT_FALSE(parse_json(text)) << text;
  }
}

TEST(Json, MergesPatches) {
  const JsonDocument base = *parse_json(R"({"a":{"b":1,"c":2},"d":[1,2],"e":3})");
  const JsonDocument patch = *parse_json(R"({"a":{"b":null,"x":{"y":null}},"d":[3],"f":null})");
  EXPECT_EQ(to_json(merge_patch(base.root(), patch.root()).root()),
            R"({"a":{"c":2,"x":{}},"d":[3],"e":3})");
}

TEST(Yaml, ReadsAsKubectlDoes) {
  const std::pair<const char*, const char*> cases[] = {
      {"[yes, Off, ~, '1', 010, 0x1f, 1_000, 1e3, -.5, 1.2.3, 08, 2027-01-01, !!str 5]",
       R"([true,false,null,"1",8,31,1000,1000,-0.5,"1.2.3",8,"2027-01-01","5"])"},
      {"on: 1\n2: b", R"({"on":1,"2":"b"})"},
      {"a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}\ne: *x",
       R"({"a":{"b":1,"c":2},"d":{"c":3,"b":1},"e":{"b":1,"c":2}})"},
      {"d: {<<: [{a: 1}, {a: 2, b: 2}]}", R"({"d":{"a":1,"b":2}})"},
      {"---\n# nothing\n---\na: 1\n...\n---\n", R"({"a":1})"},
      {"\xef\xbb\xbf"
       "a: |\r\n  x\r\n",
       R"({"a":"x\n"})"},
  };
  for (const auto& [yaml, json] : cases) EXPECT_EQ(yaml_as_json(yaml), json) << yaml;
}

TEST(Yaml, NamesTheLineAndTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"a: 1\na: 2", "2: the key \"a\" appears twice"},
      {"a:\n\tb: 1", "indent with spaces, not tabs"},
      {"a: 1\nb: *c", "2: no anchor named \"c\""},
      {"a: &a [*a]", "1: no anchor named \"a\""},
      {"a: 1\nb: caf\xe9 x\n", "2: bad text"},
      {"name: {{ .Values.name }}", "render it first"},
      {std::string(200, '['), "1: nested over 100 deep"},
  };
  for (const auto& [yaml, message] : cases) EXPECT_THAT(yaml_as_json(yaml), HasSubstr(message));
}

TEST(Yaml, BoundsWhatAliasesExpandTo) {
  std::string wide = "a0: &a0 [x, x]\n";
  std::string deep = wide;
  for (int i = 1; i < 120; ++i) {
    wide += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
    deep += fmt::format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
  }
  EXPECT_THAT(yaml_as_json(wide), HasSubstr("expand to more than the limit"));
  EXPECT_THAT(yaml_as_json(deep), HasSubstr("nested over 100 deep"));
}

TEST(Yaml, ReadsBackWhatItPrints) {
  const std::string json =
      R"({"a":[{"b":"no","c":[]},[1,"2"]],"d":{},"e":"","f":"x: #y\n","n":"plain words","g":"é\u007f"})";
  EXPECT_EQ(yaml_as_json(to_yaml(parse_json(json)->root())), json);
}

}  // namespace
}  // namespace berth
