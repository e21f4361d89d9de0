#include "report/html/templates.hpp"

#include <fmt/format.h>

#include <map>

#include "report/text/style.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace warplab {
namespace {

const std::map<std::string, const char*>& template_files() {
  static const std::map<std::string, const char*> kFiles{
#include "templates.inc"
  };
  return kFiles;
}

}  // namespace

std::string escaped(const std::string& text) {
  return kainjow::mustache::html_escape(valid_utf8(printable(text)));
}

std::string render(const std::string& name, Fields fields) {
  for (const auto& file : template_files())
    fields.emplace(file.first, kainjow::mustache::partial([text = file.second] { return text; }));
  kainjow::mustache::mustache parsed(template_files().at(name));
  parsed.set_custom_escape(escaped);
  std::string text = parsed.render(Field(fields));
  if (!parsed.is_valid()) throw Error("the template {} is wrong: {}", name, parsed.error_message());
  return text;
}

std::string render_page(const std::string& title, const std::string& body, const PageFiles& files) {
  const auto text_of = [](const std::string& name) -> std::string {
    return name.empty() ? "" : template_files().at(name);
  };
  return render("page.html", {{"title", title},
                              {"body", body},
                              {"style", text_of(files.style)},
                              {"script", unless_empty(text_of(files.script))}});
}

Field unless_empty(const std::string& text) { return text.empty() ? Field(false) : Field(text); }

Field unless_empty(const FieldList& rows) {
  return rows.empty() ? Field(false) : Field("rows", rows);
}

FieldList field_list(const std::vector<std::string>& texts) { return {texts.begin(), texts.end()}; }

Fields figures_table_fields(const std::vector<std::string>& headings,
                            const std::vector<std::vector<std::string>>& rows) {
  const auto row_fields = [](const std::vector<std::string>& row) {
    return Fields{{"cells", field_list(row)}};
  };
  return {{"headings", field_list(headings)}, {"table_rows", field_list(rows, row_fields)}};
}

Field bar_chart(const std::vector<Bar>& bars, const std::string& highlighted_label) {
  double longest = 0;
  for (const Bar& bar : bars) longest = std::max(longest, bar.length);
  return unless_empty(field_list(bars, [&](const Bar& bar) {
    const std::string width =
        bar.length > 0 ? fmt::format("{:.1f}", 100 * bar.length / longest) : "";
    return Fields{{"label", bar.label},
                  {"highlighted", bar.label == highlighted_label},
                  {"muted", !highlighted_label.empty() && bar.label != highlighted_label},
                  {"figure", bar.figure},
                  {"width", unless_empty(width)}};
  }));
}

}  // namespace warplab
