#include "report/html/html.hpp"

#include "report/html/png.hpp"
#include "report/html/prose_html.hpp"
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

TEST_CASE("in a sentence, backticks become code and each term links once to its definition") {
  Prose prose(parse_glossary(
      "# Terms\n\n| term | meaning |\n|---|---|\n| bank | A part of `tile`. |\n"
      "| bank conflict | A \"clash\". |\n| device, host | Two sides. |\n| kernel | Code. |\n"));
  const std::string markup =
      prose.markup("Bank conflicts in `a<b` slow kernel.cu on the host, and on the device. <i> `");
  CHECK(markup ==
        "<a class=\"term\" href=\"#term-bank-conflict\" title=\"A &quot;clash&quot;.\">Bank "
        "conflicts</a> in <code>a&lt;b</code> slow kernel.cu on the <a class=\"term\" "
        "href=\"#term-device\" title=\"Two sides.\">host</a>, and on the device. &lt;i&gt; `");
  const std::string definitions = render("result.html", {{"terms", prose.definitions()}});
  CHECK_CONTAINS(definitions, "id=\"term-device\"><dt>device, host</dt>");
  CHECK_FALSE(contains(definitions, "term-kernel"));
}

LADDER_TEST_CASE("on a page, each cause shows its drawing, and each link leads somewhere") {
  const std::map<std::string, std::string> captions{{"4", "2 wavefronts instead of 1"},
                                                    {"6", "splits here"}};
  for (const Lab& lab : labs_under_test()) {
    const std::string html = explain_html(ladder_result(starter_file(lab)), h100_profile());
    const std::string card = "<div class=\"card cause\">";
    CHECK_CONTAINS(html, card);
    for (size_t at = html.find(card); at != std::string::npos; at = html.find(card, at + 1))
      CHECK(html.find("<figure>", at) < html.find("What to do.", at));
    const std::string link = "href=\"#";
    for (size_t at = html.find(link); at != std::string::npos; at = html.find(link, at + 1)) {
      const size_t start = at + link.size();
      const std::string id = html.substr(start, html.find('"', start) - start);
      CHECK_MESSAGE(contains(html, "id=\"" + id + "\""), id);
    }
    CHECK_CONTAINS(html, "<dt>warp</dt>");
    if (const auto caption = captions.find(short_name(lab.name)); caption != captions.end())
      CHECK_CONTAINS(html, caption->second);
  }
}

LADDER_TEST_CASE("feedback shows neither the seed nor anything of the reference's source") {
  for (const Lab& lab : labs_under_test()) {
    CheckResult result = ladder_result(starter_file(lab));
    result.seed = 918273645;
    result.explanations.at(0).reference =
        ladder_result(reference_file(lab)).explanations.at(0).launches;
    const std::string html = check_html(result, h100_profile());
    CHECK_FALSE(contains(html, "918273645"));
    CHECK_FALSE(contains(html, "reference.cu"));
    CHECK_FALSE(contains(html, "solutions/"));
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
