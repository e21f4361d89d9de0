// Ctrl-C becomes an exception, so that destructors stop every child and remove temporary files.
#pragma once

namespace warplab {

struct Interrupted {
  int signal;
};

void catch_interrupts();

// Every loop that waits or works for long calls this.
void throw_if_interrupted();

// For a handler of Interrupted that must itself wait for something, before it throws again.
void forget_interrupt();

}  // namespace warplab
