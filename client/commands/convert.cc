#include "plugins/importers/convert.h"

#include "base/files.h"
#include "base/text.h"
#include "base/yaml.h"
#include "client/commands/commands.h"
#include "client/session.h"
#include "model/manifest/manifest.h"

namespace berth::client {
namespace {

Result<std::vector<importers::File>> read_old_files(const std::vector<std::string>& paths) {
  std::vector<importers::File> files;
  for (const std::string& path : paths) {
    Result<std::vector<std::filesystem::path>> found{{path == "-" ? "/dev/stdin" : path}};
    if (std::error_code ignored; std::filesystem::is_directory(found->front(), ignored))
      found = manifest_files(path);
    if (!found) return error_of(found);
    for (const std::filesystem::path& file : *found) {
      Result<std::string> text = read_file(file);
      if (!text) return error_of(text);
      files.push_back({path == "-" ? "<stdin>" : file.string(), *std::move(text)});
    }
  }
  if (files.empty()) return invalid("convert needs files: -f PATH");
  return files;
}

JsonDocument converted_document(const importers::Conversion& conversion) {
  if (conversion.configuration.root()) return conversion.configuration;
  JsonBuilder out;
  out.object([&] {
    out.field("apiVersion", "v1");
    out.field("kind", "List");
    out.key("items").list([&] {
      for (const JsonDocument& manifest : conversion.manifests) out.value(manifest.root());
    });
  });
  return out.document();
}

class ConvertCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text("--from", "FORMAT", options_.format, "The format of a file that has no `kind`");
    flags.text("--profile", "NAME", options_.profile, "The new profile's name (imported)");
    flags.text("--suffix", "TEXT", options_.placement_suffix,
               "Added to a rule's name (-placement)");
    flags.toggle("--drop-refused", drop_refused_, "Convert the rest, if some entries are refused");
  }

  Result<Exit> run(Session& session) override {
    const Result<std::vector<importers::File>> files = read_old_files(session.settings().files);
    if (!files) return error_of(files);
    options_.default_namespace = session.default_namespace();
    const Result<importers::Conversion> conversion =
        importers::convert(*files, options_, session.registry());
    if (!conversion) return error_of(conversion);

    std::ranges::for_each(conversion->refused, notify);
    if (!conversion->refused.empty() && !drop_refused_)
      return invalid("nothing is converted; --drop-refused converts all but what is refused");
    for (const std::string& note : conversion->notes) notify("note: " + note);
    return exit_with(session.print(
        [&] { return converted_document(*conversion); },
        [&](Screen& screen) { screen.verbatim(to_yaml(converted_document(*conversion).root())); }));
  }

 private:
  importers::Options options_;
  bool drop_refused_ = false;
};

}  // namespace

CommandInfo commands::convert() {
  return {
      "convert", "Turn another scheduler's files into Berth's",
      R"(Formats: kube-scheduler (a Policy), proxmox (the provider's plugin file) and descheduler (a
DeschedulerPolicy), which together become one profile; and placement-rule (OCM's PlacementRule),
which becomes a Placement and its first decisions. Remarks go to standard error.

Examples:
  berthctl convert -f policy.json -f descheduler.yaml --drop-refused > config.yaml
  kubectl get placementrules -A -o yaml | berthctl convert -f - > placements.yaml)",
      [] { return std::make_unique<ConvertCommand>(); }, false};
}

}  // namespace berth::client
