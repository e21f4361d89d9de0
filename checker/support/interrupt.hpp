// Ctrl-C becomes an exception, so that destructors stop every child and remove temporary files.
#pragma once

namespace warplab {

struct Interrupted {
  int signal;
};

void catch_interrupts();

// Every loop that waits or works for long calls this.
void throw_if_interrupted();

}  // namespace warplab
