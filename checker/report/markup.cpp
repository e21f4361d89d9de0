#include "report/markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "report/style.hpp"
#include "support/encoding.hpp"

namespace warplab {

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : as_utf8(printable(text))) {
    result += std::string_view("&<>\"'").find(c) == std::string_view::npos
                  ? std::string(1, c)
                  : fmt::format("&#{};", int{c});
  }
  return result;
}

std::string paragraph_html(std::string_view text) {
  return text.empty() ? "" : "<p>" + escaped(text) + "</p>\n";
}

std::string bars_html(const std::vector<Bar>& bars) {
  if (bars.empty()) return "";
  double longest = 0;
  for (const Bar& bar : bars) longest = std::max(longest, bar.length);
  std::string html = R"(<div class="ladder">)";
  for (const Bar& bar : bars) {
    html += fmt::format(
        R"(<span>{}</span><span class="time">{}</span><span>{}</span>)", bar.label, bar.figure,
        bar.length > 0 ? fmt::format(R"(<span class="bar" style="width:{:.1f}%"></span>)",
                                     100 * bar.length / longest)
                       : "");
  }
  return html + "</div>\n";
}

std::string data_url(std::string_view type, std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string url = fmt::format("data:{};base64,", type);
  for (size_t at = 0; at < bytes.size(); at += 3) {
    uint32_t group = 0;
    for (size_t i = 0; i < 3; ++i)
      group = group << 8U | (at + i < bytes.size() ? static_cast<uint8_t>(bytes[at + i]) : 0U);
    for (size_t i = 0; i < 4; ++i)
      url += at + i <= bytes.size() ? kDigits[group >> (18 - 6 * i) & 63U] : '=';
  }
  return url;
}

std::string page(std::string_view title, const std::string& body) {
  constexpr const char* kStyle =
#include "page_style.inc"
      ;
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{}</title>
<style>{}</style>
</head>
<body><main>
{}
</main></body>
</html>
)",
                     escaped(title), kStyle, body);
}

}  // namespace warplab
