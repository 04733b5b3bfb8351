#pragma once

#include "plugins/framework/profile_reader.h"
#include "plugins/importers/convert.h"

// What the reader of each format is written against.
namespace berth::importers {

// A place in the document.
struct Spot {
  std::string field;
  Json at;
};

// One document that is being converted.
struct Reading {
  std::string_view format;
  Json document;
  const Options& options;
  const Registry& registry;
  const Producers& producers;
  Sketch& sketch;
  std::vector<JsonDocument>& manifests;
  std::vector<FieldError> refused = {};
  std::vector<FieldError> notes = {};

  void refuse(const Spot& spot, std::string why) {
    refused.push_back({spot.field, std::move(why), spot.at});
  }
  void note(const Spot& spot, std::string text) {
    notes.push_back({spot.field, std::move(text), spot.at});
  }

  // Checks the document against these fields, given as a Descriptor's are.
  Checked expect(std::string_view fields) const;
  // An error if the format has no such name.
  tl::expected<const Producer*, FieldError> look_up(const Spot& spot, std::string_view name) const;
  // Runs the producer of an entry that is listed under `section`, or under none in particular. An
  // entry after which the profile would not load is refused, and leaves no trace.
  Checked produce(const Spot& spot, std::string_view section, std::string_view name,
                  Json arguments = {}, int64_t weight = 1);
};

struct Format {
  std::string_view name;
  bool (*recognises)(Json document);
  Checked (*read)(Reading& reading);
  bool gives_profile = true;
};

Format kube_scheduler_format();
Format proxmox_format();
Format descheduler_format();
Format placement_rule_format();

void add_kube_scheduler_producers(std::vector<Producer>& producers);
void add_proxmox_producers(std::vector<Producer>& producers);
void add_descheduler_producers(std::vector<Producer>& producers);

// The loader's complaint, without its place in a text that nobody has seen.
Result<> check_loads(const Sketch& sketch, std::string_view profile, const Registry& registry);

}  // namespace berth::importers
