// Pictures on disk. A file's format is told by its bytes, never by its name.
#pragma once

#include "model/lab/photo.hpp"
#include "support/files.hpp"

namespace warplab {

constexpr int kLongestPhotoSide = 16384;
constexpr size_t kMostPhotoPixels = 25'000'000;

// PNG, JPEG, BMP, PGM or PPM, as 8 bits a channel, with any transparency laid over white. Throws
// Error, naming the cause, if it is unknown, damaged or too large.
Photo read_photo(const fs::path& path);
void write_png(const fs::path& path, const Photo& photo);

// These throw Error with the cause alone.
void check_photo_size(long width, long height);
// stb_image lacks the text forms, and any largest value but 255.
Photo decode_netpbm(const std::string& bytes);

}  // namespace warplab
