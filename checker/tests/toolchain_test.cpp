// Machines whose compilers and GPUs do not match, and the size of the cache.
#include "support/toolchain.hpp"
#include "judge/compile/cache_limit.hpp"
#include "judge/compile/gpu_target.hpp"
#include "judge/compile/host_compiler.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {

TEST_CASE("a g++ that is too new for nvcc is passed over for one that it accepts") {
  const TemporaryFolder folder;
  const fs::path too_new = folder.path() / "g++";
  write_file(too_new, "#!/bin/sh\nexec '" + host_compiler().string() +
                          "' -U__GNUC__ -D__GNUC__=99 \"$@\"\n");
  fs::permissions(too_new, fs::perms::owner_all);
  CHECK(first_accepted_compiler(toolchain().nvcc, {too_new, host_compiler()}) == host_compiler());
  const std::string refusal =
      error_from([&] { first_accepted_compiler(toolchain().nvcc, {too_new}); });
  CHECK_CONTAINS(refusal, "accepts none of this machine's C++ compilers");
  CHECK_CONTAINS(refusal, "unsupported GNU version");
}

TEST_CASE("a GPU that nvcc does not know gets PTX, and one that is too old gets an error") {
  const std::vector<int> cuda_12_0{50, 75, 80, 86, 89, 90};
  CHECK(gpu_target_flag(86, cuda_12_0) == "-gencode=arch=compute_86,code=sm_86");
  CHECK(gpu_target_flag(120, cuda_12_0) == "-gencode=arch=compute_90,code=compute_90");
  CHECK_CONTAINS(error_from([] { gpu_target_flag(70, {75, 90}); }), "compute capability 7.0");
}

TEST_CASE("a student edition's reference has code for every family of GPUs that nvcc knows") {
  const std::string newest = join(portable_target_flags({75, 80, 86, 90, 100, 120}), " ");
  for (const char* code : {"sm_75", "sm_80", "sm_90", "sm_100", "sm_120", "[compute_90"})
    CHECK_CONTAINS(newest, code);
  CHECK_FALSE(contains(join(portable_target_flags({75, 80, 90}), " "), "120"));
}

TEST_CASE("the cache loses its oldest entries first, and nothing that is in use or not its own") {
  const TemporaryFolder cache;
  const auto add = [&](const std::string& name, int hours_ago) {
    const fs::path entry = cache.path() / name;
    write_file(entry / "product", std::string(1 << 20, 'x'));
    fs::last_write_time(entry, fs::file_time_type::clock::now() - std::chrono::hours(hours_ago));
    return entry;
  };
  const fs::path in_use = add(content_hash("in use"), 0);
  const fs::path recent = add(content_hash("recent"), 1);
  const fs::path old = add(content_hash("old"), 2);
  const fs::path foreign = add("my notes", 3);
  trim_cache(cache.path(), 5 << 19);
  CHECK(fs::exists(recent));
  CHECK_FALSE(fs::exists(old));
  trim_cache(cache.path(), 0);
  CHECK_FALSE(fs::exists(recent));
  CHECK(fs::exists(in_use));
  CHECK(fs::exists(foreign));
}

}  // namespace warplab::testing
