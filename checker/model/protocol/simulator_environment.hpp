// The environment variables through which the checker sets up the simulator.
#pragma once

namespace warplab::sim {

// The number of an open file, the report. Its first byte is kBusy while a kernel runs. After that
// come the messages of simulator_messages.hpp.
constexpr const char* kReportVariable = "WARPLAB_SIM_REPORT";
constexpr char kBusy = '1';

// The number of an open file, to which the device's operations are appended.
constexpr const char* kRecordingVariable = "WARPLAB_SIM_RECORDING";

// For a process that replays a recording: the file with the program's device code.
constexpr const char* kFatBinaryVariable = "WARPLAB_SIM_FAT_BINARY";

// The exit status when a kernel is endless, or something is unsupported.
constexpr int kGaveUp = 99;

// Folders and files, one per line, whose code is counted at the user's line that called it.
constexpr const char* kLibraryPathsVariable = "WARPLAB_SIM_LIBRARY_PATHS";

// How much work a kernel may do without making progress before it is called endless. One simulated
// instruction is about one unit of work.
constexpr const char* kStallLimitVariable = "WARPLAB_SIM_STALL_LIMIT";
constexpr unsigned kDefaultStallLimit = 600'000'000;

// PTX files, one per line, from a -G build of the same sources. They show which loads the optimizer
// deleted.
constexpr const char* kDebugPtxVariable = "WARPLAB_SIM_DEBUG_PTX";

// If this is set, each launch is first run from those files and undone, since the optimizer hides
// some mistakes.
constexpr const char* kRunDebugBuildVariable = "WARPLAB_SIM_RUN_DEBUG_BUILD";

// The most host threads to use. Results do not depend on it.
constexpr const char* kThreadsVariable = "WARPLAB_SIM_THREADS";

// If this is set, the process is a whole program. It then reports every launch's counters, its
// timeline, its progress, and the warnings that are about a program as a whole.
constexpr const char* kCountVariable = "WARPLAB_SIM_COUNT";

// The text of the device profile that the timeline is estimated for, if it is not the H100's.
constexpr const char* kProfileVariable = "WARPLAB_SIM_PROFILE";

// For the copy of the simulator that traces: the folder that model/trace/trace_files.hpp describes.
constexpr const char* kTraceFolderVariable = "WARPLAB_SIM_TRACE_FOLDER";

}  // namespace warplab::sim
