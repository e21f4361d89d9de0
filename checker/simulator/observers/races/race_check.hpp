// The observer that finds data races.
#pragma once

#include "simulator/machine/block.hpp"
#include "simulator/observers/races/shadow.hpp"

namespace warplab::sim {

// Watches one block's accesses to shared and global memory, byte by byte.
std::unique_ptr<Observer> make_race_check(Block& block, GlobalShadow& global);

}  // namespace warplab::sim
