#include "controller/reconciler/writes.h"

#include "model/codec.h"

namespace berth {
namespace {

void write_guards(const Meta& meta, JsonBuilder& out) {
  if (!meta.uid.empty()) out.field("uid", meta.uid);
  if (!meta.resource_version.empty()) out.field("resourceVersion", meta.resource_version);
}

Write request(Write::Verb verb, ObjectId id, const auto& write_fields) {
  JsonBuilder out;
  out.object([&] { write_fields(out); });
  return {verb, std::move(id), out.document()};
}

Write patch_status(Kind kind, const Meta& meta, const auto& status) {
  return request(Write::Verb::kPatchStatus, {kind, meta.key}, [&](JsonBuilder& out) {
    out.key("metadata").object([&] { write_guards(meta, out); });
    encode_status(status, out.key("status"));
  });
}

}  // namespace

Write create_page(const Key& key, Json metadata) {
  return request(Write::Verb::kCreate, {Kind::kPage, key}, [&](JsonBuilder& out) {
    out.field("apiVersion", info(Kind::kPage).api_version);
    out.field("kind", info(Kind::kPage).name);
    out.field("metadata", metadata);
  });
}

Write patch_metadata(const Page& page, Json metadata) {
  return request(Write::Verb::kPatch, {Kind::kPage, page.meta.key}, [&](JsonBuilder& out) {
    out.key("metadata").object([&] {
      write_guards(page.meta, out);
      for (const auto [key, value] : metadata.fields()) out.field(key, value);
    });
  });
}

Write set_decisions(const Page& page, std::span<const Decision> decisions) {
  return patch_status(Kind::kPage, page.meta, decisions);
}

Write delete_page(const Page& page) {
  return request(Write::Verb::kDelete, {Kind::kPage, page.meta.key}, [&](JsonBuilder& out) {
    out.key("preconditions").object([&] { write_guards(page.meta, out); });
  });
}

Write set_status(const Placement& placement, const PlacementStatus& status) {
  return patch_status(Kind::kPlacement, placement.meta, status);
}

Write store_config_map(const Meta& meta, bool exists, std::string_view key, std::string_view text) {
  Write write = request(exists ? Write::Verb::kReplace : Write::Verb::kCreate,
                        {Kind::kConfigMap, meta.key}, [&](JsonBuilder& out) {
                          out.field("apiVersion", info(Kind::kConfigMap).api_version);
                          out.field("kind", info(Kind::kConfigMap).name);
                          out.key("metadata").object([&] {
                            out.field("name", meta.key.name);
                            out.field("namespace", meta.key.ns);
                            write_guards(meta, out);
                          });
                          out.key("data").object([&] { out.field(key, text); });
                        });
  write.urgent = true;  // A replacement cluster may wait for it.
  return write;
}

Duration backoff(WriteResult::Outcome outcome, int failures) {
  const bool lasting =
      outcome == WriteResult::Outcome::kRefused || outcome == WriteResult::Outcome::kTerminating;
  const Duration longest = std::chrono::seconds{lasting ? 60 : 5};
  return std::min<Duration>(
      std::chrono::milliseconds{5} * (int64_t{1} << std::min(failures - 1, 20)), longest);
}

Write fence(const ObjectId& id, std::string_view mark) {
  return request(Write::Verb::kPatch, id, [&](JsonBuilder& out) {
    out.key("metadata").object([&] {
      out.key("annotations").object([&] { out.field("placement.berth/fence", mark); });
    });
  });
}

}  // namespace berth
