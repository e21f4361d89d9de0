#include "course/pictures/photo_file.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

using namespace std::string_literals;

std::string refusal_of(const std::string& bytes) {
  return error_from([&] { read_photo(scratch_file("picture.png", bytes)); });
}

// Two pixels, red and blue, in 24 bits.
std::string small_bmp() {
  return "BM\x3E\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\2\0\0\0\1\0\0\0\1\0\x18\0"s +
         std::string(24, '\0') + "\0\0\xFF\xFF\0\0\0\0"s;
}

}  // namespace

TEST_CASE("a PGM is scaled by its own largest value, in text or in one or two bytes") {
  const std::vector<uint8_t> expected{0, 85, 255};
  for (const std::string& bytes : {"P2 # a comment\n3 1\n3\n0 1 3"s, "P5\n3 1\n15\n\0\5\17"s,
                                   "P5 3 1 65535\n\0\0\x55\x55\xFF\xFF"s}) {
    CHECK(read_photo(scratch_file("grey.JPG", bytes)).values == expected);
  }
}

TEST_CASE("a damaged, unknown or huge picture is refused with the cause") {
  const std::string png = read_file(course_folder() / "labs/sample.png");
  std::string flipped = png;
  flipped[png.size() / 2] ^= 1;
  CHECK(read_photo(scratch_file("two.bmp", small_bmp())).values ==
        std::vector<uint8_t>{255, 0, 0, 0, 0, 255});
  CHECK_CONTAINS(refusal_of(small_bmp().substr(0, 57)), "cut short");
  CHECK_CONTAINS(refusal_of(png.substr(0, png.size() / 2)), "cut short");
  CHECK_CONTAINS(refusal_of(flipped), "checksum");
  CHECK_CONTAINS(refusal_of("P5 4 4 255\nabc"), "cut short");
  CHECK_CONTAINS(refusal_of("P5 60000 60000 255\n"), "too large, at 60000×60000");
  CHECK_CONTAINS(refusal_of("GIF89a"), "PNG, JPEG, BMP or PGM");
  CHECK_CONTAINS(refusal_of(""), "empty");
}

LONG_TEST_CASE("image runs each lab's kernel, and never overwrites the picture") {
  const Course course;
  const fs::path in = course / "my café.PNG";
  const fs::path out = course / "out.png";
  write_file(in, "P2 4 3 255  0 0 9 9  0 0 9 9  0 0 9 9");
  CHECK(course.lab({"image", "1", in, out}).succeeded());
  const Photo edges = read_photo(out);
  CHECK(std::tuple(edges.grey({0, 1, 0}), edges.grey({1, 1, 0}), edges.grey({1, 0, 0})) ==
        std::tuple(0, 36, 27));
  for (const char* lab : {"2", "4", "5"}) {
    fs::remove(out);
    CHECK(course.lab({"image", lab, course_folder() / "labs/sample.png", out}).succeeded());
    CHECK(read_photo(out).shape.name() == "480×320");
  }
  CHECK_CONTAINS(course.lab({"image", "1", in, in}).output, "is the input picture");
  CHECK_CONTAINS(course.lab({"image", "6", in, out}).output, "does not work on pictures");
  CHECK(starts_with(read_file(in), "P2"));
}

}  // namespace warplab::testing
