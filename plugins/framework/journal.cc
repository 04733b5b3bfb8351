#include "plugins/framework/journal.h"

#include "base/yaml.h"
#include "model/schema.h"

namespace berth {
namespace {

constexpr std::string_view kJournalSchema = R"(
type: object
required: [version, revision]
properties:
  version: {type: integer}
  revision: &count {type: integer, minimum: 0}
  configuration: &text {type: string}
  claims:
    type: array
    items:
      type: object
      required: [placement, cluster, until, revision]
      properties:
        placement: &key {type: string, pattern: '^[^/]+/[^/]+$'}
        cluster: *text
        note: *text
        until: &time {type: string, format: date-time}
        revision: *count
        victims: {type: array, items: *key}
        replaces: *text
        strategy: *text
        reason: *text
  moves:
    type: array
    items: {type: object, required: [placement, from, at], properties: {placement: *key, from: *text, at: *time}}
  pools:
    type: object
    additionalProperties:
      type: object
      properties:
        issued: *text
        released:
          type: array
          items: {type: object, required: [at, ids], properties: {at: *time, ids: *text}}
  marks: {type: object, additionalProperties: *time}
  flips: {type: object, additionalProperties: {type: array, minItems: 1, items: *time}}
)";

Key journal_key(Json text) {
  const size_t slash = text.text().find('/');
  return {text.string().substr(0, slash), text.string().substr(slash + 1)};
}

WallTime journal_time(Json text) { return parse_time(text.text()).value_or(kZeroTime); }

// Rounded up, so that no wait is cut short by a restart.
std::string journal_text(WallTime time) {
  return format_time(std::chrono::ceil<std::chrono::seconds>(time));
}

Claim decode_claim(Json json) {
  Claim claim{.cluster = json["cluster"].string(),
              .note = Note::parse(json["note"].text()),
              .until = journal_time(json["until"]),
              .revision = static_cast<uint64_t>(json["revision"].integer()),
              .replaces = json["replaces"].string(),
              .strategy = json["strategy"].string(),
              .reason = json["reason"].string()};
  for (const Json victim : json["victims"].items()) claim.victims.push_back(journal_key(victim));
  return claim;
}

void encode_claim(const Key& placement, const Claim& claim, JsonBuilder& out) {
  out.object([&] {
    out.field("placement", placement.text());
    out.field("cluster", claim.cluster);
    out.field("note", claim.note.text());
    out.field("until", journal_text(claim.until));
    out.field("revision", claim.revision);
    if (!claim.victims.empty()) {
      out.key("victims").list([&] {
        for (const Key& victim : claim.victims) out.value(victim.text());
      });
    }
    if (!claim.is_move()) return;
    out.field("replaces", claim.replaces);
    out.field("strategy", claim.strategy);
    out.field("reason", claim.reason);
  });
}

Result<Journal::Pool> decode_pool(Json json) {
  Result<IdSet> issued = IdSet::parse(json["issued"].text());
  if (!issued) return error_of(issued);
  Journal::Pool pool{*std::move(issued)};
  for (const Json batch : json["released"].items()) {
    Result<IdSet> ids = IdSet::parse(batch["ids"].text());
    if (!ids) return error_of(ids);
    pool.released[journal_time(batch["at"])] = *std::move(ids);
  }
  return pool;
}

void encode_pool(const Journal::Pool& pool, JsonBuilder& out) {
  out.object([&] {
    out.field("issued", pool.issued.text());
    out.key("released").list([&] {
      for (const auto& batch : pool.released) {
        out.object([&] {
          out.field("at", journal_text(batch.first));
          out.field("ids", batch.second.text());
        });
      }
    });
  });
}

}  // namespace

Result<Journal> Journal::decode(std::string_view text) {
  static const Schema schema(constant_yaml(kJournalSchema).root());
  const Result<JsonDocument> parsed = parse_json(text);
  if (!parsed) return error_of(parsed);
  if (const int64_t version = (*parsed)["version"].integer(); version != kVersion)
    return invalid("it has the version {}, and this Berth reads only {}", version, kVersion);
  const auto json = schema.conform(parsed->root());
  if (!json) return invalid("{}", json.error().text());

  Journal journal{.revision = static_cast<uint64_t>((*json)["revision"].integer()),
                  .configuration = (*json)["configuration"].string()};
  for (const Json claim : (*json)["claims"].items())
    journal.claims[journal_key(claim["placement"])].push_back(decode_claim(claim));
  for (const Json move : (*json)["moves"].items())
    journal.moves.push_back(
        {journal_key(move["placement"]), move["from"].string(), journal_time(move["at"])});
  for (const auto [name, content] : (*json)["pools"].fields()) {
    Result<Pool> pool = decode_pool(content);
    if (!pool) return invalid("pools: {}", pool.error().message);
    journal.pools.emplace(name, *std::move(pool));
  }
  for (const auto [name, at] : (*json)["marks"].fields())
    journal.marks.emplace(name, journal_time(at));
  for (const auto [cluster, times] : (*json)["flips"].fields()) {
    for (const Json at : times.items())
      journal.flips[std::string(cluster)].push_back(journal_time(at));
  }
  return journal;
}

std::string Journal::encode() const {
  JsonBuilder out;
  out.object([&] {
    out.field("version", kVersion);
    out.field("revision", revision);
    out.key("claims").list([&] {
      for (const auto& [placement, own] : claims) {
        for (const Claim& claim : own) encode_claim(placement, claim, out);
      }
    });
    out.key("moves").list([&] {
      for (const Move& move : moves) {
        out.object([&] {
          out.field("placement", move.placement.text());
          out.field("from", move.from);
          out.field("at", journal_text(move.at));
        });
      }
    });
    out.key("pools").object([&] {
      for (const auto& [name, pool] : pools) encode_pool(pool, out.key(name));
    });
    out.key("marks").object([&] {
      for (const auto& [name, at] : marks) out.field(name, journal_text(at));
    });
    out.key("flips").object([&] {
      for (const auto& of_cluster : flips) {
        out.key(of_cluster.first).list([&] {
          for (const WallTime at : of_cluster.second) out.value(journal_text(at));
        });
      }
    });
    out.field("configuration", configuration);
  });
  return to_json(out.view());
}

size_t Journal::room_for_claims() const {
  // A ConfigMap holds 1 MiB. The rest of it is for the configuration, the marks and the flips,
  // each of which has a limit of its own. The sizes allow for long names.
  constexpr size_t kShare = 512 << 10;
  constexpr size_t kClaim = 320;
  constexpr size_t kLine = 120;
  constexpr size_t kRun = 22;
  size_t used = moves.size() * kLine;
  for (const auto& [placement, own] : claims) {
    for (const Claim& claim : own)
      used += kClaim + claim.victims.size() * kLine + claim.reason.size();
  }
  for (const auto& [name, pool] : pools)
    used += pool.issued.runs() * kRun + pool.released.size() * kLine;
  return used >= kShare ? 0 : (kShare - used) / kClaim;
}

}  // namespace berth
