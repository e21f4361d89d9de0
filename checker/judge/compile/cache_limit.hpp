// Keeps the cache below its size limit, by deleting the entries that were used longest ago.
#pragma once

#include <cstdint>

#include "support/files.hpp"

namespace warplab {

constexpr uint64_t kDefaultCacheMegabytes = 1024;  // WARPLAB_CACHE_MB overrides it

// An entry is a folder or a link, in the cache itself or in its folder staged/.
void mark_as_used(const fs::path& entry);

// Entries that were used in the last ten minutes stay, since another check may be running them. So
// does anything whose name is not an entry's, in case the cache is a folder with other uses.
void trim_cache(const fs::path& cache, uint64_t limit_bytes);

// Trims to the user's limit, at most once a minute, since it has to look at every entry.
void trim_cache_now_and_then(const fs::path& cache);

}  // namespace warplab
