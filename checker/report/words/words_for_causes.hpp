// The title, evidence and advice of each kind of cause. Reports use cause_words() instead.
#pragma once

#include "report/words/cause_words.hpp"

namespace warplab {

// In memory_cause_words.cpp.
CauseWords words_for(const cause::Uncoalesced& c);
CauseWords words_for(const cause::UnusedBytes& c);
CauseWords words_for(const cause::NarrowAccesses& c);
CauseWords words_for(const cause::RepeatedLoads& c);
CauseWords words_for(const cause::ExtraPasses& c);
CauseWords words_for(const cause::PointFetches& c);
CauseWords words_for(const cause::TextureRate& c);
CauseWords words_for(const cause::ContendedAtomics& c);
CauseWords words_for(const cause::DeletedLoads& c);

// In on_chip_cause_words.cpp.
CauseWords words_for(const cause::BankConflicts& c);
CauseWords words_for(const cause::SharedLoads& c);
CauseWords words_for(const cause::CostlyTile& c);
CauseWords words_for(const cause::ConstantReplays& c);
CauseWords words_for(const cause::LocalMemory& c);
CauseWords words_for(const cause::Spills& c);

// In execution_cause_words.cpp.
CauseWords words_for(const cause::TooManyInstructions& c);
CauseWords words_for(const cause::DoublePrecision& c);
CauseWords words_for(const cause::Division& c);
CauseWords words_for(const cause::PartialWarps& c);
CauseWords words_for(const cause::DivergentBranch& c);
CauseWords words_for(const cause::ManyBarriers& c);
CauseWords words_for(const cause::IdleBlocks& c);
CauseWords words_for(const cause::SmallBlocks& c);
CauseWords words_for(const cause::SmallGrid& c);
CauseWords words_for(const cause::LowOccupancy& c);
CauseWords words_for(const cause::SerialLoads& c);
CauseWords words_for(const cause::TailWave& c);
CauseWords words_for(const cause::Imbalance& c);
CauseWords words_for(const cause::BlockChain& c);

// In host_cause_words.cpp.
CauseWords words_for(const cause::SmallLaunches& c);
CauseWords words_for(const cause::SmallCopies& c);
CauseWords words_for(const cause::PageableCopies& c);
CauseWords words_for(const cause::SerializedStreams& c);

// Advice that several causes share.
constexpr const char* kSeveralOutputsAdvice =
    "Let each thread compute several neighbouring outputs. Load each value once into a variable, "
    "and use it for every output that needs it.";
constexpr const char* kShareBetweenOutputsAdvice =
    "Choose a thread's outputs so that they need the same values, such as neighbours in a row for "
    "a "
    "filter, or a small square for a matrix product. Load each value once into a variable, and use "
    "it for all of them.";
constexpr const char* kMoreFragmentsAdvice =
    "Let each warp compute a square of several output fragments. Each fragment that it loads can "
    "then be used in several products.";

inline const char* load_or_store(AccessType type) {
  return type == AccessType::Read ? "load" : "store";
}

// "1 load", "2.5 loads".
std::string amount_of(double amount, const std::string& noun);

}  // namespace warplab
