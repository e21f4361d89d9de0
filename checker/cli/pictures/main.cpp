// The program `warplab-pictures`.
#include "cli/pictures/commands.hpp"
#include "cli/student/program.hpp"

int main(int argc, char** argv) {
  return warplab::program_main(argc, argv, warplab::run_picture_command);
}
