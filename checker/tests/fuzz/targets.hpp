// What we parse ourselves, as functions of any bytes. Each may refuse them in its own way, and must
// not crash or hang. libFuzzer calls these, and so do the tests, with what it has found.
#pragma once

#include <map>
#include <string>

namespace warplab::fuzz {

using Target = void (*)(const std::string& bytes);

const std::map<std::string, Target>& targets();

}  // namespace warplab::fuzz
