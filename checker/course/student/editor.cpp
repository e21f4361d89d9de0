#include "course/student/editor.hpp"

#include "model/lab/catalog.hpp"
#include "support/json.hpp"
#include "support/toolchain.hpp"

namespace warplab {

void write_compile_commands(const fs::path& course) {
  const std::string toolkit = toolchain().toolkit;
  Json commands = Json::array();
  for (const std::string& lab : lab_names()) {
    const fs::path folder = course / "labs" / lab;
    for (const char* file : {"kernel.cu", "starter.cu"}) {
      const std::vector<std::string> arguments{"clang++",
                                               "-x",
                                               "cuda",
                                               "-std=c++17",
                                               "--cuda-host-only",
                                               "-nocudalib",
                                               "--cuda-gpu-arch=sm_90",
                                               "-Wno-unknown-cuda-version",
                                               "--cuda-path=" + toolkit,
                                               "-isystem",
                                               toolkit + "/include/cccl",
                                               "-include",
                                               course / "common/clang/missing_intrinsics.hpp",
                                               "-I",
                                               course / "common",
                                               "-c",
                                               file};
      commands.push_back({{"directory", folder}, {"file", file}, {"arguments", arguments}});
    }
    // The lab's other files are part of the checker.
    for (const char* file : {"checker.cpp", "driver.cpp"}) {
      const std::vector<std::string> arguments{"clang++",
                                               "-std=c++17",
                                               "-isystem",
                                               toolkit + "/include",
                                               "-I",
                                               course / "common",
                                               "-I",
                                               course / "checker",
                                               "-I",
                                               course / "checker/model",
                                               "-DWARPLAB_LAB_NAME=\"\"",
                                               "-c",
                                               file};
      if (fs::exists(folder / file))
        commands.push_back({{"directory", folder}, {"file", file}, {"arguments", arguments}});
    }
  }
  write_file(course / "labs/compile_commands.json", dump(commands));
}

}  // namespace warplab
