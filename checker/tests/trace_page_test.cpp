// The trace page in a real browser. Each test does what a student would, and reads only the page.
#include <fmt/format.h>

#include <string>
#include <vector>

#include "report/trace/trace_html.hpp"
#include "tests/browser.hpp"
#include "tests/trace_helpers.hpp"

#define BROWSER_TEST_CASE(...) TEST_CASE(__VA_ARGS__* doctest::skip(!find_program("chromium")))

namespace warplab::testing {
namespace {

class TracePage : public Browser {
 public:
  TracePage(const fs::path& program, const TraceChoice& choice,
            const std::vector<std::string>& arguments) {
    write_file(folder_.path() / "trace.html",
               trace_html(trace_file(program, choice, arguments), {"trace program.cu"}));
    open(folder_.path() / "trace.html");
  }
  explicit TracePage(const std::string& mistake, const TraceChoice& choice = {})
      : TracePage(program_file("traced_mistakes.cu"), choice, {mistake}) {}

  std::string current_line() { return text_of("#source [aria-current] code"); }
  std::string cell(const std::string& row, int lane) {
    return text_of(fmt::format("[data-name='{}'] [data-lane='{}']", row, lane));
  }
  void click_line(const std::string& name) {
    click(fmt::format("#source button[aria-label$='line {}']",
                      line_named(program_file("traced_mistakes.cu"), name)));
  }

 private:
  TemporaryFolder folder_;
};

// The lowest contrast, as WCAG defines it, between those elements' text and what is behind it.
double lowest_contrast(Browser& page, const std::string& selector) {
  return page.evaluate(R"((selector => {
    const pixel = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
    const luminance = (colours) => {
      for (const colour of colours) { pixel.fillStyle = colour; pixel.fillRect(0, 0, 1, 1); }
      const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data].map((byte) =>
        byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = (one) => one ? [...behind(one.parentElement), getComputedStyle(one).backgroundColor] : [];
    return Math.min(...[...document.querySelectorAll(selector)].map((one) => {
      const ratio = luminance(behind(one)) / luminance([getComputedStyle(one).color]);
      return Math.max(ratio, 1 / ratio);
    }));
  }))" + ("(" + Json(selector).dump() + ")"));
}

}  // namespace

BROWSER_TEST_CASE("in Chromium, a missing barrier can be found from the trace page") {
  TracePage page("barrier");
  CHECK_CONTAINS(page.text_of(".finding"), "__syncthreads()");
  CHECK_CONTAINS(page.current_line(), "// at: write");
  CHECK(page.count("#source .marked") == 2);

  // The other warp reads the half of the tile that is still empty.
  page.click(".finding .jump[data-side='1']");
  CHECK_CONTAINS(page.current_line(), "// at: read");
  CHECK(page.count(".tile .wrong") == 32);
  CHECK(page.count(".tile .unwritten") == 32);
  page.click("#lane-5");
  const std::string words = page.text_of("#lane-words");
  CHECK_CONTAINS(words, "Lane 5 loads tile[58]. It has not been set.");
  CHECK_CONTAINS(words,
                 "only later, by thread 58 of warp 1 on line 11, with no barrier in between");
  CHECK(page.cell("loaded", 5) == "?");

  page.press("ArrowLeft");
  CHECK_CONTAINS(page.current_line(), "// at: write");
  CHECK(page.count(".tile .by-this-warp") == 32);
  page.press("ArrowLeft");
  CHECK(page.count(".tile .unwritten") == 64);
  page.press("o");
  CHECK(page.count(".tile .by-other-warp") == 32);
  page.press("ArrowRight");
  CHECK_CONTAINS(page.text_of("#lane-words"), "has passed no barrier since then");
  CHECK(page.problems() == std::vector<std::string>());
}

BROWSER_TEST_CASE("in Chromium, an off-by-one halo can be found from the trace page") {
  TracePage page("halo");
  CHECK_CONTAINS(page.current_line(), "// at: halo");
  CHECK_CONTAINS(page.text_of("#lane-words"), "Lane 15 loads tile[0][17]. It has not been set.");
  CHECK_CONTAINS(page.text_of("#lane-words"), "No thread of this block ever writes it.");
  CHECK(page.evaluate("[...document.querySelectorAll('.tile .unwritten')].map("
                      "(cell) => cell.dataset.element % 18).join()") == "17,17,17,17");
  page.click(".tile [data-element='70']");
  CHECK_CONTAINS(page.text_of("#cell"),
                 "tile[3][16] holds 70. It was written by thread (0, 3) of warp 1");

  // In the loop's second iteration, only one lane per row is active, where the halo needs two.
  page.click_line("load tile");
  CHECK_CONTAINS(page.text_of("#status"), "32 lanes active");
  CHECK(page.count(".tile .by-this-warp") == 32);
  page.click_line("load tile");
  CHECK_CONTAINS(page.text_of("#status"), "2 lanes active");
  CHECK(page.count("#lane-0.is-active, #lane-16.is-active") == 2);
  CHECK(page.cell("column", 0) == "16");
  CHECK(page.cell("column", 1) == "17");
  CHECK(page.count(".tile .by-other-warp") == 0);
  page.press("b");
  CHECK_CONTAINS(page.current_line(), "__syncthreads()");
  CHECK(page.count(".tile .by-other-warp") == 34);
  page.press("f");
  CHECK_CONTAINS(page.current_line(), "// at: halo");
  CHECK(page.problems() == std::vector<std::string>());
}

BROWSER_TEST_CASE("in Chromium, a bank conflict can be found from the trace page") {
  TracePage page("banks", {2, {}, 3});
  CHECK(page.count(".finding") == 0);
  page.press("m");
  CHECK(page.count(".banks .used") == 32);
  CHECK(page.count(".banks .extra") == 0);

  CHECK_CONTAINS(page.text_of(".warning"), "32 wavefronts instead of 1 (bank conflict)");
  page.click(".warning .jump");
  CHECK_CONTAINS(page.current_line(), "// at: conflict");
  CHECK(page.count(".banks .extra") == 31);
  CHECK(page.evaluate("new Set([...document.querySelectorAll('.banks [data-lane]')].map("
                      "(lane) => lane.getAttribute('x'))).size") == 1);
  page.click(".banks [data-lane='6']");
  page.press("ArrowRight", Browser::Shift::Down);
  CHECK_CONTAINS(page.text_of("#lane-words"), "Lane 7 loads tile[7][3], which holds 227.");
  CHECK_CONTAINS(page.text_of("#lane-words"),
                 "It is in bank 3, and 31 other lanes want other words");
  page.click("#access-1");
  CHECK(page.count(".sectors .fetched") == 4);

  page.press("Home");
  CHECK_CONTAINS(page.text_of("#status"), "Step 1 of 4");
  page.click("#forward");
  CHECK_CONTAINS(page.text_of("#status"), "Step 2 of 4");
  page.press("End");
  page.press("ArrowRight");
  CHECK_CONTAINS(page.text_of("#status"), "Step 4 of 4");
  CHECK(page.problems() == std::vector<std::string>());
}

BROWSER_TEST_CASE("in Chromium, the trace page is readable in light and dark, and fits a phone") {
  TracePage page("halo");
  std::vector<Json> backgrounds;
  for (const char* scheme : {"light", "dark"}) {
    CAPTURE(scheme);
    page.prefer_colours(scheme);
    backgrounds.push_back(page.evaluate("getComputedStyle(document.body).backgroundColor"));
    CHECK(lowest_contrast(page, "main p, main span, main code, main button, td, th, figcaption") >=
          4.5);
  }
  CHECK(backgrounds[0] != backgrounds[1]);

  for (const int width : {360, 800}) {
    CAPTURE(width);
    page.resize(width, 740);
    page.click("#lane-31");
    CHECK_CONTAINS(page.text_of("#lane-words"), "Lane 31 loads tile[1][17]");
    CHECK(page.evaluate("document.documentElement.scrollWidth") <= width);
    CHECK(page.evaluate("document.activeElement.id") == "lane-31");
    page.click("#back");
    CHECK_CONTAINS(page.current_line(), "__syncthreads()");
    page.press("f");
  }
  CHECK(page.problems() == std::vector<std::string>());
}

BROWSER_TEST_CASE(
    "in Chromium, a user's source stays text on the trace page, and a cut is stated") {
  const std::string comment =
      "// </script><script>window.ran = 1</script> <!-- {{kernel}} {{> page.css}} &lt;";
  const fs::path file =
      scratch_file("<img src=x onerror=ran=1>{{x}}.cu",
                   "template <class T> __global__ void k(T* out) {\n"
                   "  for (int i = 0; i < 9; ++i) out[i] = i;  " +
                       comment +
                       " \xFF\xC0\n"
                       "}\n"
                       "int main() { int* p; cudaMalloc(&p, 36); k<<<1, 1>>>(p); }\n");
  TracePage page(file, {{}, {}, {}, 3, 4}, {});
  CHECK_CONTAINS(page.current_line(), comment);
  CHECK(page.text_of("#source h2") == file.filename().string());
  CHECK_CONTAINS(page.text_of("h1"), "k<int>");
  CHECK(page.evaluate("'ran' in window") == false);
  CHECK(page.count("img") == 0);

  CHECK_CONTAINS(page.text_of(".limit"), "steps 3 to 6 of 11");
  CHECK_CONTAINS(page.text_of(".limit"), "--from 7");
  page.press("End");
  CHECK_CONTAINS(page.text_of("#status"), "Step 6 of 11");
  CHECK(page.problems() == std::vector<std::string>());
}

}  // namespace warplab::testing
