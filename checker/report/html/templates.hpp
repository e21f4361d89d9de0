// Fills in the Mustache templates of report/templates/, which hold all of warplab's HTML, SVG and
// XML. A field in {{double braces}} is escaped, so a user's text always stays text.
#pragma once

#include <mustache.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

using Field = kainjow::mustache::data;  // a string, a bool, Fields or a FieldList, but no number
using Fields = kainjow::mustache::object;
using FieldList = kainjow::mustache::list;

// `name` is the template's file name. One template includes another as {{> name}}.
std::string render(const std::string& name, Fields fields);

// The names of files in report/templates/ that one kind of page needs besides page.css.
struct PageFiles {
  std::string style;
  std::string script;
};

// A whole page, which may load nothing. It may run scripts only if `files` names one. `body` is
// markup from render().
std::string render_page(const std::string& title, const std::string& body,
                        const PageFiles& files = {});

// For a {{#section}} that should be left out when the text or the list is empty.
Field unless_empty(const std::string& text);
Field unless_empty(const FieldList& rows);  // they are the section's field "rows"

template <class Items, class Convert>
FieldList field_list(const Items& items, Convert convert) {
  FieldList list;
  for (const auto& item : items) list.emplace_back(convert(item));
  return list;
}
FieldList field_list(const std::vector<std::string>& texts);

struct Bar {
  std::string label;
  std::string figure;
  double length = 0;
};

// For the template table.html. The first and last columns are names, with figures between them.
Fields figures_table_fields(const std::vector<std::string>& headings,
                            const std::vector<std::vector<std::string>>& rows);

// For the template bars.html. If one bar is highlighted, the others are grey.
Field bar_chart(const std::vector<Bar>& bars, const std::string& highlighted_label = "");

// What a template does to a field.
std::string escaped(const std::string& text);

}  // namespace warplab
