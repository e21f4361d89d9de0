// A lab's kernel file, built into a module that the runner can load.
#pragma once

#include "judge/compile/nvcc.hpp"
#include "model/lab/lab.hpp"

namespace warplab {

// For a GPU of that compute capability (90 for 9.0). `libraries` are further linker flags.
BuildResult build_for_gpu(const Lab& lab, const Source& source, int capability,
                          const std::vector<std::string>& libraries = {},
                          const Confinement* sandbox = nullptr);

// In a sandbox, the result also has the fat binary, for the process that replays the launches.
BuildResult build_for_simulator(const Lab& lab, const Source& source,
                                const Confinement* sandbox = nullptr);
BuildResult build_debug_ptx(const Lab& lab, const Source& source,
                            const Confinement* sandbox = nullptr);

// An object file for every GPU that we support, with nothing in it of the source's text.
BuildResult build_portable_object(const Lab& lab, const Source& source);
BuildResult link_module(const Lab& lab, const fs::path& object,
                        std::vector<std::string> libraries = {},
                        const Confinement* sandbox = nullptr);

// Where the file defines `launch`: the line to blame when no better one is known.
int launch_line(const Source& source);

}  // namespace warplab
