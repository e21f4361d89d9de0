// Keeps the advice in one report from pulling in opposite directions.
#pragma once

#include "judge/causes/cause.hpp"

namespace warplab {

// Whether following the advice of one would undo the advice of the other, as when one asks for more
// work per thread and the other for more threads.
bool give_opposite_advice(const Cause& a, const Cause& b);

// Adds the cause to `causes` or `minor_causes`, unless it opposes one that is there already. So the
// costliest must be offered first.
void offer_cause(Explanation& explanation, Cause cause);

}  // namespace warplab
