#include "report/html/html.hpp"

#include "report/html/png.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

std::string wrong_page() {
  CheckOptions options = simulated(Timed::Yes);
  options.explain_wrong = true;
  const std::string text =
      edited(starter_file(find_lab("1")),
             {{"min(abs(sum), 255);", "abs(sum);  // </span><script>alert('&')</script>"}});
  return explain_html(
      check(find_lab("1"), load_source(scratch_file("<img src=x>.cu", text)), options),
      h100_profile());
}

}  // namespace

TEST_CASE("a picture in a page is the whole PNG, in padded base64") {
  for (int width = 1; width <= 6; ++width) {
    const Photo photo{{width, 1}, 1, std::vector<uint8_t>(width, 7)};
    const fs::path text = scratch_file("picture.txt", encode_png_as_base64(photo));
    CHECK(must_run({{"base64", "--decode", text}}) == encode_png(photo));
  }
}

TEST_CASE("on a page, source text and file names stay text") {
  const std::string html = wrong_page();
  CHECK_FALSE(contains(html, "<script"));
  CHECK_FALSE(contains(html, "<img src=x"));
  CHECK_CONTAINS(html, "&lt;script&gt;alert(&apos;&amp;&apos;)");
  CHECK_CONTAINS(html, "&lt;img src=x&gt;.cu");
  for (const char* picture : {"input", "expected", "actual", "difference"})
    CHECK_CONTAINS(html, std::string("<img alt=\"") + picture);
}

LADDER_TEST_CASE("a page draws the warp that its cause speaks of") {
  const std::map<std::string, std::string> captions{{"4", "2 wavefronts, where the fewest is 1"},
                                                    {"6", "splits here"}};
  for (const Lab& lab : labs_under_test()) {
    const std::string html = explain_html(ladder_result(starter_file(lab)), h100_profile());
    CHECK_CONTAINS(html, "<details open>");
    if (const auto caption = captions.find(short_name(lab.name)); caption != captions.end())
      CHECK_CONTAINS(html, caption->second);
  }
}

TEST_CASE("in Chromium, a page fits a phone, shows its pictures and takes the keyboard" *
          doctest::skip(!find_program("chromium"))) {
  const TemporaryFolder folder;
  // The page may run no script, so it is measured from outside, in a frame of a phone's width.
  write_file(folder.path() / "page.html", wrong_page());
  write_file(folder.path() / "frame.html",
             R"(<iframe src="page.html" width="360" height="700" onload="
    const page = this.contentDocument;
    page.querySelectorAll('details').forEach(line => line.open = true);
    const line = page.querySelector('summary');
    line.focus();
    document.title = [page.documentElement.scrollWidth <= 360, page.activeElement == line,
      [...page.images].filter(image => image.naturalWidth > 0).length,
      [...page.links].every(link => page.querySelector(link.hash))].join();"></iframe>)");
  const ProcessResult shown =
      run_to_end({{"chromium", "--headless", "--no-sandbox", "--disable-gpu",
                   "--disable-background-networking", "--allow-file-access-from-files",
                   "--user-data-dir=" + (folder.path() / "profile").string(), "--dump-dom",
                   (folder.path() / "frame.html").string()}},
                 120);
  CHECK_CONTAINS(shown.output, "<title>true,true,4,true</title>");
}

}  // namespace warplab::testing
