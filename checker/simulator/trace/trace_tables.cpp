#include "simulator/trace/trace_tables.hpp"

#include <type_traits>
#include <variant>
#include <vector>

namespace warplab::sim {
namespace {

template <class Index, class Entry>
int find_or_add(Index& index, typename Index::key_type key, std::vector<Entry>& table,
                const Entry& entry) {
  const auto [place, is_new] = index.try_emplace(std::move(key), static_cast<int>(table.size()));
  if (is_new) table.push_back(entry);
  return place->second;
}

template <class Part>
void append_bytes(std::string& bytes, const Part& part) {
  if constexpr (std::is_same_v<Part, TracePointer>) {
    append_bytes(bytes, part.target);
    append_bytes(bytes, part.array);
    append_bytes(bytes, part.offset);
    append_bytes(bytes, part.element_size);
  } else if constexpr (!std::is_same_v<Part, std::monostate>) {
    bytes.append(reinterpret_cast<const char*>(&part), sizeof part);
  }
}

}  // namespace

int TraceTables::name(const std::string& text) {
  return find_or_add(names_, text, trace_.names, text);
}

int TraceTables::line(const SourceLine& place) {
  return find_or_add(lines_, {place.file, place.line}, trace_.lines, place);
}

int TraceTables::row(const LaneValues& values) {
  std::string bytes;
  for (const TraceValue& value : values) {
    bytes += static_cast<char>(value.index());
    std::visit([&](const auto& held) { append_bytes(bytes, held); }, value);
  }
  return find_or_add(rows_, std::move(bytes), trace_.rows, values);
}

}  // namespace warplab::sim
