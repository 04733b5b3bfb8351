#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

// Lines on standard error. Any thread may log. Whatever a field holds, it stays within its line.
namespace berth::log {

enum class Format { kText, kJson };
enum class Level { kDebug, kInfo, kWarning, kError };

using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// Call it before any other thread starts.
void configure(Format format, Level least);

void write(Level level, std::string_view message, Fields fields = {});
inline void debug(std::string_view message, Fields fields = {}) {
  write(Level::kDebug, message, fields);
}
inline void info(std::string_view message, Fields fields = {}) {
  write(Level::kInfo, message, fields);
}
inline void warning(std::string_view message, Fields fields = {}) {
  write(Level::kWarning, message, fields);
}
inline void error(std::string_view message, Fields fields = {}) {
  write(Level::kError, message, fields);
}

}  // namespace berth::log
