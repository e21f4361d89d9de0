#include "explain/cause.hpp"
namespace warplab { Explanation explain(Profiles l, const DeviceProfile&, const Traffic*) { return {"", l}; } }
