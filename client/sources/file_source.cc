#include "client/output/progress.h"
#include "client/output/terminal.h"
#include "client/sources/local_source.h"
#include "model/manifest/manifest.h"

namespace berth::client {
namespace {

class FileSource final : public LocalSource {
 public:
  using LocalSource::LocalSource;

  Result<> watch(const api::WatchChangesRequest& /*request*/,
                 const std::function<void()>& /*on_start*/,
                 const OnChange& /*on_change*/) override {
    return invalid(
        "files cannot be watched: run `berth controller --manifests` on them, and use --server");
  }

 private:
  Result<std::vector<Object>> load(const Needs& /*needs*/) override {
    return read_manifests(settings().files, settings().ns.empty() ? "default" : settings().ns);
  }
};

}  // namespace

Result<std::vector<Object>> read_manifests(std::span<const std::string> paths,
                                           const std::string& default_namespace) {
  Result<Manifests> manifests = [&] {
    const Progress progress("Reading manifests");
    return load_manifests(paths, default_namespace);
  }();
  if (!manifests) return error_of(manifests);
  if (!manifests->skipped.empty()) notify(manifests->notice());
  return std::move(manifests->objects);
}

Result<std::unique_ptr<Source>> open_files(const Settings& settings, const Registry& registry) {
  return std::make_unique<FileSource>(settings, registry);
}

}  // namespace berth::client
