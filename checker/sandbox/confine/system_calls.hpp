#pragma once

namespace warplab {

// From now on, and in every child, refuses the network and the calls that reach other processes or
// get round Landlock. False, with errno set, if the kernel will not.
bool filter_system_calls();

}  // namespace warplab
