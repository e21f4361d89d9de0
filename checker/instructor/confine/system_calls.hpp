// The system calls that a submission may not make, as a filter for libseccomp.
#pragma once

namespace warplab {

// From now on, and in every child, refuses the network and the calls that reach other processes or
// get around Landlock. False, with errno set, if the kernel refuses the filter.
bool filter_system_calls();

}  // namespace warplab
