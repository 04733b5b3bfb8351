#include "client/output/html.h"

#include <absl/strings/str_replace.h>

#include "base/version.h"

namespace berth::client {
namespace {

constexpr std::string_view kPageStart = R"(<!doctype html>
<html lang=en>
<meta charset=utf-8>
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
<meta name=viewport content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --ink: #1c2430; --paper: #fff; --faint: #636c78; --rule: #dde1e6;
  --well: #f2f4f7; --good: #17753a; --bad: #c2212b; --caution: #935f00; --accent: #2563c9 }
@media (prefers-color-scheme: dark) { :root { --ink: #e3e8ee; --paper: #12161c; --faint: #97a1ad;
  --rule: #2d343e; --well: #1c222b; --good: #52c474; --bad: #ff7b78; --caution: #e0ab3c;
  --accent: #6aa5ff } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.6rem; margin: 0 0 .25rem; overflow-wrap: anywhere }
h2 { font-size: 1.1rem; margin: 2rem 0 .5rem }
p, ul { margin: .4rem 0; overflow-wrap: anywhere }
.lead { font-size: 1.15rem }
section { overflow-x: auto }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3rem 1rem .3rem 0;
  border-bottom: 1px solid var(--rule) }
th { color: var(--faint); font-size: .85rem; font-weight: 500; vertical-align: bottom }
.name { white-space: nowrap; width: 1% }
.number { font-variant-numeric: tabular-nums; text-align: right; width: 1%; white-space: nowrap }
.chart { width: 34% }
.score { min-width: 8rem; white-space: nowrap }
.score b { display: inline-block; width: 2.6rem; margin-right: .5rem; text-align: right;
  font-weight: inherit; font-variant-numeric: tabular-nums }
.track { display: inline-block; width: 100%; height: .7rem; background: var(--well) }
.score .track { width: calc(100% - 3.2rem) }
.track span { display: block; height: 100%; background: currentColor }
.cut td { color: var(--faint); font-size: .85rem; border-bottom: 2px dashed var(--faint) }
.bold, .bad { font-weight: 600 } .faint { color: var(--faint) } .good { color: var(--good) }
.bad { color: var(--bad) } .caution { color: var(--caution) } .accent { color: var(--accent) }
pre { background: var(--well); padding: 1rem; overflow-x: auto; font-size: .85rem }
summary { cursor: pointer; margin: .5rem 0 }
footer { color: var(--faint); font-size: .85rem; margin-top: 2rem }
</style>
)";

std::string_view class_of(Style style) {
  constexpr std::string_view kClasses[] = {"", "bold", "faint", "good", "bad", "caution", "accent"};
  return kClasses[static_cast<size_t>(style)];
}

}  // namespace

Html::Html(std::string_view title) : page_(kPageStart) {
  element("title", title);
  element("h1", title);
}

void Html::element(Markup tag, absl::FunctionRef<void()> write_contents) {
  page_ += fmt::format("<{}>", tag.text);
  write_contents();
  const std::string_view name = tag.text.substr(0, tag.text.find(' '));
  page_ += fmt::format("</{}>{}", name, name == "tr" || name == "p" ? "\n" : "");
}

void Html::element(Markup tag, std::string_view text, Style style) {
  element(tag, [&] { this->text(text, style); });
}

void Html::text(std::string_view text, Style style) {
  const std::string escaped = absl::StrReplaceAll(
      std::string(text),
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
  page_ += style == Style::kPlain
               ? escaped
               : fmt::format("<span class={}>{}</span>", class_of(style), escaped);
}

void Html::header_row(const std::vector<std::string>& titles) {
  element("tr", [&] {
    for (const std::string& title : titles) element("th", title);
  });
}

void Html::bar(int64_t part, int64_t whole, Style style, bool both_ways) {
  const double room = both_ways ? 50 : 100;
  const double share =
      static_cast<double>(std::abs(part)) / std::max(1.0, static_cast<double>(whole));
  const double width = part == 0 ? 0 : std::clamp(room * share, 0.5, room);
  const double start = !both_ways ? 0 : part < 0 ? room - width : room;
  page_ += fmt::format(
      R"(<span class=track><span class={} style="margin-left:{:.1f}%;width:{:.1f}%"></span></span>)",
      class_of(style), start, width);
}

std::string Html::finish() && {
  element("footer", fmt::format("berthctl {}", version()));
  return std::move(page_) + "\n</html>\n";
}

}  // namespace berth::client
