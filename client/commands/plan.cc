#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include "base/text.h"
#include "client/commands/commands.h"
#include "client/commands/forecast_command.h"
#include "model/codec.h"

namespace berth::client {
namespace {

Result<> add_taint_edit(const std::string& text, api::SimulateRequest& request) {
  api::SimulateRequest::TaintEdit& edit = *request.add_taints();
  edit.set_remove(
      RE2::FullMatch(text, "([^:=]+):([^:=]+)-", edit.mutable_cluster(), edit.mutable_key()));
  if (edit.remove() ||
      RE2::FullMatch(text, "([^:=]+):([^:=]+)(?:=([^:]*))?(?::([^:]+))?", edit.mutable_cluster(),
                     edit.mutable_key(), edit.mutable_value(), edit.mutable_effect())) {
    return {};
  }
  return invalid("--taint: {} is not CLUSTER:KEY[=VALUE][:EFFECT] or CLUSTER:KEY-", quote(text));
}

Result<> add_label_edit(const std::string& text, api::SimulateRequest& request) {
  api::SimulateRequest::LabelEdit& edit = *request.add_labels();
  if (RE2::FullMatch(text, "([^:=]+):([^:=]+)-", edit.mutable_cluster(), edit.mutable_key()) ||
      RE2::FullMatch(text, "([^:=]+):([^:=]+)=(.*)", edit.mutable_cluster(), edit.mutable_key(),
                     edit.mutable_value())) {
    return {};
  }
  return invalid("--label: {} is not CLUSTER:KEY=VALUE or CLUSTER:KEY-", quote(text));
}

// By its name, its plural or a short word, in any case.
Result<const KindInfo*> kind_called(const std::string& word) {
  constexpr std::string_view kShort[] = {"cluster",   "clusterset", "binding",  "score",
                                         "placement", "decision",   "configmap"};
  static_assert(std::size(kShort) == kKinds.size());
  const std::string lower = absl::AsciiStrToLower(word);
  for (const KindInfo& kind : kKinds) {
    if (lower == kShort[static_cast<size_t>(kind.kind)] || lower == kind.plural ||
        lower + "s" == kind.plural) {
      return &kind;
    }
  }
  return invalid("--delete: Berth does not read the kind {}{}", quote(word),
                 did_you_mean(word, kShort));
}

Result<> add_deletion(const std::string& text, api::SimulateRequest& request) {
  api::SimulateRequest::ObjectName& name = *request.add_deletions();
  std::string word;
  if (!RE2::FullMatch(text, "([^/]+)/(?:([^/]+)/)?([^/]+)", &word, name.mutable_namespace_(),
                      name.mutable_name())) {
    return invalid("--delete: {} is not KIND/NAME or KIND/NAMESPACE/NAME", quote(text));
  }
  const Result<const KindInfo*> kind = kind_called(word);
  if (!kind) return error_of(kind);
  name.set_kind(std::string((*kind)->name));
  if (name.namespace_().empty()) name.set_namespace_(request.namespace_());
  return {};
}

Result<> add_loss(const std::string& selector, api::SimulateRequest& request) {
  if (!std::ranges::all_of(selector, absl::ascii_isprint))
    return invalid("--lose: {} is not a label selector", quote(selector));
  request.add_lost(selector);
  return {};
}

// They are checked here, where an error can name its file and line.
Result<> add_manifests(std::span<const std::string> paths, api::SimulateRequest& request) {
  const Result<std::vector<Object>> objects = read_manifests(paths, request.namespace_());
  if (!objects) return error_of(objects);
  if (objects->empty() && !paths.empty()) notify("--apply holds no object that Berth reads");
  JsonBuilder list;
  list.object([&] {
    list.field("kind", "List");
    list.key("items").list([&] {
      for (const Object& object : *objects) encode(object, list);
    });
  });
  request.set_manifests(to_json(list.view()));
  return {};
}

class PlanCommand final : public ForecastCommand {
 public:
  void declare(Flags& flags) override {
    flags.repeated("--apply", "PATH", applied_, "Apply a file, a folder or -");
    flags.repeated("--delete", "KIND/[NS/]NAME", deleted_, "Delete an object: cluster/berlin");
    flags.repeated("--taint", "CLUSTER:TAINT", taints_, "Add KEY[=VALUE][:EFFECT], or remove KEY-");
    flags.repeated("--label", "CLUSTER:LABEL", labels_, "Set KEY=VALUE, or remove KEY-");
    flags.repeated("--lose", "SELECTOR", lost_, "Make every cluster that matches unreachable");
    ForecastCommand::declare(flags);
  }

 private:
  Result<api::Forecast> forecast(Session& session) override {
    api::SimulateRequest request;
    request.set_namespace_(session.default_namespace());
    request.set_now(session.settings().now);
    size_t edits = applied_.size();
    for (const auto& [texts, add] : {std::pair(&deleted_, &add_deletion),
                                     {&taints_, &add_taint_edit},
                                     {&labels_, &add_label_edit},
                                     {&lost_, &add_loss}}) {
      edits += texts->size();
      for (const std::string& text : *texts) {
        if (const Result<> added = add(text, request); !added) return error_of(added);
      }
    }
    if (edits == 0)
      return invalid("name a change to try: --apply, --delete, --taint, --label or --lose");
    if (const Result<> added = add_manifests(applied_, request); !added) return error_of(added);
    return session.source().simulate(request);
  }

  std::vector<std::string> applied_;
  std::vector<std::string> deleted_;
  std::vector<std::string> taints_;
  std::vector<std::string> labels_;
  std::vector<std::string> lost_;
};

}  // namespace

CommandInfo commands::plan() {
  return {
      "plan", "Show what a change would add and remove, without making it",
      R"(Runs the controller on a copy of the hub. Each flag may be repeated. Exits with 2 if any cluster
would leave a placement, at once or when a toleration runs out.

Examples:
  berthctl plan --apply placement.yaml
  berthctl plan --taint dublin:maintenance=kernel:NoSelect
  berthctl plan --label ohio:env=dev --delete cluster/oslo
  berthctl plan --lose region=eu --html review.html)",
      [] { return std::make_unique<PlanCommand>(); }};
}

}  // namespace berth::client
