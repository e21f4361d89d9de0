// What a student edition has in place of a reference's source.
#pragma once

#include "model/lab/catalog.hpp"

namespace warplab {

// Its counters on the benchmarks, from which any machine can estimate its time.
fs::path reference_samples(const Lab& lab);

// Its object file, which serves only this major version of CUDA on this kind of processor.
fs::path reference_object(const Lab& lab);

// Whether the file is the reference, and this course has those instead.
bool is_withheld(const Lab& lab, const fs::path& file);

}  // namespace warplab
