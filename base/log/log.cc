#include "base/log/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/json.h"
#include "base/text.h"

namespace berth::log {
namespace {

struct Output {
  spdlog::logger logger{"berth", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
  Format format = Format::kText;
};

Output& output() {
  static Output instance;
  return instance;
}

spdlog::level::level_enum to_spdlog(Level level) {
  constexpr spdlog::level::level_enum kLevels[] = {spdlog::level::debug, spdlog::level::info,
                                                   spdlog::level::warn, spdlog::level::err};
  return kLevels[static_cast<size_t>(level)];
}

std::string as_text(std::string_view message, Fields fields) {
  std::string line = printable(message);
  for (const auto& [key, value] : fields) {
    line.append(" ").append(key).append("=");
    if (!value.empty() && value.find_first_of(" \"=") == std::string_view::npos) {
      line += printable(value);
      continue;
    }
    line += '"';
    for (const char c : printable(value)) line.append(c == '"' ? 1 : 0, '\\') += c;
    line += '"';
  }
  return line;
}

// Without the opening brace, which the pattern supplies with the time and level.
std::string as_json(std::string_view message, Fields fields) {
  JsonBuilder out;
  out.object([&] {
    out.field("msg", message);
    for (const auto& [key, value] : fields) out.field(key, value);
  });
  return to_json(out.view()).substr(1);
}

}  // namespace

void configure(Format format, Level least) {
  output().format = format;
  output().logger.set_level(to_spdlog(least));
  output().logger.set_pattern(format == Format::kJson
                                  ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)"
                                  : "%Y-%m-%dT%H:%M:%S.%eZ %l %v",
                              spdlog::pattern_time_type::utc);
}

void write(Level level, std::string_view message, Fields fields) {
  Output& out = output();
  if (!out.logger.should_log(to_spdlog(level))) return;
  const std::string line =
      out.format == Format::kJson ? as_json(message, fields) : as_text(message, fields);
  out.logger.log(to_spdlog(level), spdlog::string_view_t(line));
}

}  // namespace berth::log
