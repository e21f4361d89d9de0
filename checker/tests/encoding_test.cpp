// Text as people's programs save it.
#include "support/encoding.hpp"

#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

// Through the system's iconv, which shares no code with the library that decodes it.
std::string saved_as(const std::string& encoding, const std::string& text) {
  return must_run({{"iconv", "-f", "UTF-8", "-t", encoding, scratch_file("text", text)}});
}

// Short ones and long ones, with few and with many letters beyond ASCII.
std::vector<std::string> western_texts() {
  return {"id\n1\n",
          "id,name\n1,Zoë\n",
          "id;name\n1;é",
          "name,id\nJosé Núñez,1\nFrançoise Œuvré,2\n",
          "// ±1 µs, 32×32 “tiles”\nint a;\n",
          read_file(starter_file(find_lab_name("1")))};
}

std::vector<std::string> all_texts() {
  std::vector<std::string> texts = western_texts();
  texts.insert(texts.end(),
               {"id,name\n1,大野 陽子\n2,王小明\n", "// Фильтр Собеля по строкам\nint a;\n",
                "// 这个核函数计算图像的边缘，每个线程处理一个像素\nint a;\n", "a,😀\n"});
  return texts;
}

}  // namespace

TEST_CASE("every form of Unicode is read, with or without a byte order mark") {
  for (const std::string& text : all_texts()) {
    for (const std::string encoding : {"UTF-8", "UTF-16LE", "UTF-16BE"}) {
      INFO(encoding);
      CHECK(decode_text(saved_as(encoding, text)) == text);
      CHECK(decode_text(saved_as(encoding, "\uFEFF" + replace_all(text, "\n", "\r\n"))) == text);
    }
  }
}

TEST_CASE("8-bit text is read in the code page of its kind of file") {
  for (const std::string& text : western_texts())
    CHECK(decode_text(saved_as("WINDOWS-1252", text)) == text);
  for (const std::string name : {"Zoë_1_2_kernel.cu", "Müller/kernel.cu", "é"})
    CHECK(decode_text(saved_as("CP437", name), kZipCodePage) == name);
}

TEST_CASE("an empty file, old Mac line ends and bytes that are no text are all read") {
  CHECK(decode_text("") == "");
  CHECK(decode_text("a\rb\r") == "a\nb\n");
  CHECK(valid_utf8("a\xFF"
                   "é") == "a\uFFFDé");
}

}  // namespace warplab::testing
