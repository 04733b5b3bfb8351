#include "controller/inspect/what_if.h"

#include "base/text.h"
#include "controller/inspect/selector_text.h"
#include "model/codec.h"
#include "model/manifest/manifest.h"

namespace berth {
namespace {

using TrialRequest = api::SimulateRequest;

// Each selector is matched against every cluster.
constexpr int kMostLostSelectors = 100;

Result<Object> patch_object(const Object& object, const char* part, const char* field,
                            const auto& write_value) {
  JsonBuilder patch;
  patch.object([&] { patch.key(part).object([&] { write_value(patch.key(field)); }); });
  auto result = patched(object, patch.view(), Checking::kStrict);
  if (!result) return invalid("{}: {}", id_of(object).text(), result.error().text());
  return *std::move(result);
}

Result<ObjectId> id_named(const TrialRequest::ObjectName& name) {
  const auto* const kind = std::ranges::find(kKinds, name.kind(), &KindInfo::name);
  if (kind == kKinds.end()) return invalid("Berth does not read the kind {}", quote(name.kind()));
  return ObjectId{kind->kind, {kind->namespaced ? name.namespace_() : "", name.name()}};
}

class TrialEditor {
 public:
  TrialEditor(const Fleet& fleet, WallTime now)
      : fleet_(fleet), now_(std::chrono::floor<std::chrono::seconds>(now)) {}

  Edits edits;

  Result<> apply(const Object& object) {
    const ObjectId id = id_of(object);
    const std::optional<Object> old = find(id);
    edits.notes.push_back(fmt::format("{} {}", old ? "replace" : "create", id.text()));
    edits.objects[id] = object;
    if (!old || (id.kind != Kind::kCluster && id.kind != Kind::kScore)) return {};

    // Agents write these statuses, so a manifest in Git has none.
    const JsonDocument before = encode(*old);
    const JsonDocument after = encode(object);
    if (after["status"] || !before["status"]) return {};
    JsonBuilder status;
    status.object([&] { status.field("status", before["status"]); });
    auto merged = patched(object, status.view(), Checking::kTrusted);
    if (!merged) return invalid("{}: {}", id.text(), merged.error().text());
    return store(*std::move(merged));
  }

  Result<> remove(const ObjectId& id) {
    if (!find(id)) return missing(id);
    edits.notes.push_back("delete " + id.text());
    edits.objects[id].reset();
    return {};
  }

  Result<> taint(const TrialRequest::TaintEdit& edit) {
    const Result<Ptr<Cluster>> cluster = find_cluster(edit.cluster());
    if (!cluster) return error_of(cluster);
    const std::optional<TaintEffect> effect =
        edit.effect().empty() ? TaintEffect::kNoSelect : parse_taint_effect(edit.effect());
    if (!effect) {
      return invalid("the effect {} is not NoSelect, PreferNoSelect or NoSelectIfNew",
                     quote(edit.effect()));
    }
    const TaintType type{edit.key(), edit.value(), *effect};
    if (!edit.remove()) {
      edits.notes.push_back(
          fmt::format("taint {} with {}:{}", edit.cluster(), type.text(), name_of(*effect)));
      return set_taint(*cluster, type);
    }
    std::vector<Taint> taints = (*cluster)->taints;
    if (std::erase_if(taints, [&](const Taint& taint) { return taint.type.key == type.key; }) == 0)
      return failure(Error::Kind::kNotFound, "{} has no taint {}", edit.cluster(), quote(type.key));
    edits.notes.push_back(fmt::format("take the taint {} off {}", type.key, edit.cluster()));
    return store(with_taints(*cluster, taints));
  }

  Result<> label(const TrialRequest::LabelEdit& edit) {
    const Result<Ptr<Cluster>> cluster = find_cluster(edit.cluster());
    if (!cluster) return error_of(cluster);
    if (!edit.has_value() && !(*cluster)->label(edit.key())) {
      return failure(Error::Kind::kNotFound, "{} has no label {}", edit.cluster(),
                     quote(edit.key()));
    }
    edits.notes.push_back(
        edit.has_value()
            ? fmt::format("label {} with {}={}", edit.cluster(), edit.key(), edit.value())
            : fmt::format("take the label {} off {}", edit.key(), edit.cluster()));
    return store(patch_object(*cluster, "metadata", "labels", [&](JsonBuilder& out) {
      out.object([&] {
        edit.has_value() ? out.field(edit.key(), edit.value()) : out.key(edit.key()).null();
      });
    }));
  }

  Result<> lose(const Selector& selector, const std::string& text) {
    std::vector<Ptr<Cluster>> lost;
    const auto consider = [&](const Ptr<Cluster>& cluster) {
      if (matches(selector, cluster->labels())) lost.push_back(cluster);
    };
    fleet_.clusters().live().for_each([&](ClusterId id) {
      const Ptr<Cluster>& cluster = fleet_.clusters().get(id);
      if (!edits.objects.contains({Kind::kCluster, cluster->meta.key})) consider(cluster);
    });
    for (const auto& [id, object] : edits.objects) {
      if (id.kind == Kind::kCluster && object) consider(std::get<Ptr<Cluster>>(*object));
    }
    // A slip in a selector must not pass for a safe change.
    if (lost.empty()) return failure(Error::Kind::kNotFound, "no cluster matches {}", quote(text));
    edits.notes.push_back(fmt::format("lose {} with {}", count_of(lost.size(), "cluster"), text));
    for (const Ptr<Cluster>& cluster : lost) {
      if (Result<> done = set_taint(cluster, {std::string(kUnreachableTaint)}); !done) return done;
    }
    return {};
  }

 private:
  std::optional<Object> find(const ObjectId& id) const {
    const std::optional<Object>* edited = find_value(edits.objects, id);
    return edited != nullptr ? *edited : fleet_.find(id);
  }

  Result<Ptr<Cluster>> find_cluster(const std::string& name) const {
    const ObjectId id{Kind::kCluster, {"", name}};
    if (const std::optional<Object> found = find(id)) return std::get<Ptr<Cluster>>(*found);
    return missing(id);
  }

  tl::unexpected<Error> missing(const ObjectId& id) const {
    std::vector<Object> of_kind;
    fleet_.snapshot(id.kind, of_kind);
    std::vector<std::string_view> names;
    for (const Object& object : of_kind) {
      const Key& key = meta_of(object).key;
      if (key.ns == id.key.ns && key != id.key) names.push_back(key.name);
    }
    std::ranges::sort(names);
    return failure(Error::Kind::kNotFound, "there is no {} {}{}", info(id.kind).name,
                   quote(id.key.text()), did_you_mean(id.key.name, names));
  }

  Result<> store(Result<Object> object) {
    if (!object) return error_of(object);
    edits.objects[id_of(*object)] = *object;
    return {};
  }

  Result<> set_taint(const Ptr<Cluster>& cluster, const TaintType& type) {
    std::vector<Taint> taints = cluster->taints;
    if (std::ranges::find(taints, type, &Taint::type) != taints.end()) return {};
    std::erase_if(taints, [&](const Taint& taint) {
      return taint.type.key == type.key && taint.type.effect == type.effect;
    });
    taints.push_back({type, now_});
    return store(with_taints(cluster, taints));
  }

  const Fleet& fleet_;
  WallTime now_;
};

}  // namespace

Result<WhatIf> WhatIf::of(const api::SimulateRequest& request) {
  if (request.lost_size() > kMostLostSelectors)
    return invalid("lost: it has over {} selectors", kMostLostSelectors);
  Result<Manifests> manifests =
      parse_manifests(request.manifests(), "manifests",
                      request.namespace_().empty() ? "default" : request.namespace_());
  if (!manifests) return error_of(manifests);
  WhatIf trial{request, std::move(manifests->objects)};
  trial.request.clear_manifests();
  for (const TrialRequest::ObjectName& name : request.deletions()) {
    Result<ObjectId> id = id_named(name);
    if (!id) return error_of(id);
    trial.deleted.push_back(*std::move(id));
  }
  for (const std::string& text : request.lost()) {
    Result<Selector> selector = parse_selector_text(text);
    if (!selector) return error_of(selector);
    trial.lost.push_back(*std::move(selector));
  }
  return trial;
}

std::optional<std::vector<Key>> WhatIf::only_placements() const {
  if (!lost.empty() || request.taints_size() > 0 || request.labels_size() > 0) return std::nullopt;
  std::vector<ObjectId> ids = deleted;
  for (const Object& object : applied) ids.push_back(id_of(object));
  std::vector<Key> keys;
  for (ObjectId& id : ids) {
    if (id.kind != Kind::kPlacement) return std::nullopt;
    keys.push_back(std::move(id.key));
  }
  return keys;
}

Result<Edits> work_out_edits(const WhatIf& trial, const Fleet& fleet, WallTime now) {
  TrialEditor editor(fleet, now);
  Result<> done;
  const auto each = [&](const auto& items, const auto& edit) {
    for (const auto& item : items) {
      if (done) done = (editor.*edit)(item);
    }
  };
  each(trial.applied, &TrialEditor::apply);
  each(trial.deleted, &TrialEditor::remove);
  each(trial.request.taints(), &TrialEditor::taint);
  each(trial.request.labels(), &TrialEditor::label);
  for (int i = 0; done && i < trial.request.lost_size(); ++i)
    done = editor.lose(trial.lost[i], trial.request.lost(i));
  if (!done) return error_of(done);
  return std::move(editor.edits);
}

Result<Object> with_taints(const Ptr<Cluster>& cluster, std::span<const Taint> taints) {
  return patch_object(cluster, "spec", "taints", [&](JsonBuilder& out) {
    out.list([&] {
      for (const Taint& taint : taints) {
        out.object([&] {
          out.field("key", taint.type.key);
          out.field("value", taint.type.value);
          out.field("effect", name_of(taint.type.effect));
          if (taint.added != kZeroTime) out.field("timeAdded", format_time(taint.added));
        });
      }
    });
  });
}

}  // namespace berth
