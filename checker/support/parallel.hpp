// Runs a loop on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace warplab {

// The cores that this process may use.
int core_count();

// Calls work(0) to work(count - 1) on up to `threads` threads, the caller's among them. Rethrows
// the first exception, once every thread has stopped.
void parallel_for(size_t count, const std::function<void(size_t)>& work,
                  int threads = core_count());

}  // namespace warplab
