// How the checker sets the simulator up, and hears from it.
#pragma once

namespace warplab::sim {

// The number of an open file. Its first byte is kBusy while a kernel runs. After that come lines
// of JSON, which simulator/runtime/report.cpp writes and harness/simulation.cpp reads.
constexpr const char* kReportVariable = "WARPLAB_SIM_REPORT";
constexpr char kBusy = '1';
// A line that begins with this is a launch's profile.
constexpr char kProfileMark = '#';

// The exit status when a kernel is endless, or something is unsupported.
constexpr int kGaveUp = 99;

// Folders and files, one a line, whose code is charged to the user's line that called it.
constexpr const char* kLibraryPathsVariable = "WARPLAB_SIM_LIBRARY_PATHS";

// How much work a kernel may do with nothing to show for it before it is called endless.
constexpr const char* kPatienceVariable = "WARPLAB_SIM_PATIENCE";
constexpr unsigned kUsualPatience = 600'000'000;

// PTX files, one a line, from a -G build of the same sources. They show which loads the optimiser
// deleted.
constexpr const char* kDebugPtxVariable = "WARPLAB_SIM_DEBUG_PTX";

// If set, each launch is first rehearsed from those files and undone, since the optimiser hides
// mistakes.
constexpr const char* kRehearseVariable = "WARPLAB_SIM_REHEARSE";

// The most host threads to use. Results do not depend on it.
constexpr const char* kThreadsVariable = "WARPLAB_SIM_THREADS";

// If set, every launch reports its counters.
constexpr const char* kCountVariable = "WARPLAB_SIM_COUNT";

}  // namespace warplab::sim
