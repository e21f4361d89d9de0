// Pictures as PNG files, through stb_image_write.
#pragma once

#include <string>

#include "model/lab/photo.hpp"

namespace warplab {

std::string encode_png(const Photo& photo);

// The same in base64, for a picture inside a page.
std::string encode_png_as_base64(const Photo& photo);

}  // namespace warplab
