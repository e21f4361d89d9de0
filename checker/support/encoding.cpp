#include "support/encoding.hpp"

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include "support/text.hpp"

namespace warplab {
namespace {

// ICU's best match among the forms of Unicode. Its guesses between 8-bit code pages go by letter
// frequencies, and are often wrong for a short list of names, so they are not asked for.
const char* encoding_of(std::string_view bytes, const char* code_page) {
  constexpr int kNoEvidence = 10;  // the confidence that ICU gives UTF-16 for any bytes at all
  // ICU ignores a character that the end of the text cuts short, so the text must not end in one.
  const std::string text = std::string(bytes) + "\n";
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), text.data(), static_cast<int32_t>(text.size()), &status);
  int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (int32_t i = 0; U_SUCCESS(status) != 0 && i < count; ++i) {
    const char* name = ucsdet_getName(matches[i], &status);
    if (starts_with(name, "UTF") && ucsdet_getConfidence(matches[i], &status) > kNoEvidence)
      return name;
  }
  return code_page;
}

std::string to_utf8(std::string_view bytes, const char* encoding) {
  std::string text;
  return icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), encoding)
      .toUTF8String(text);
}

}  // namespace

std::string decode_text(std::string_view bytes, const char* code_page) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  std::string text = to_utf8(bytes, encoding_of(bytes, code_page));
  if (starts_with(text, kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return with_unix_line_ends(text);
}

std::string valid_utf8(std::string_view bytes) { return to_utf8(bytes, "UTF-8"); }

}  // namespace warplab
