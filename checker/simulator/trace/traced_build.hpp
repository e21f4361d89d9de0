// The process's -G build, loaded a second time with markers in it.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "simulator/program/library.hpp"
#include "simulator/trace/debug_tables.hpp"

namespace warplab::sim {

class TracedBuild {
 public:
  // `loaded` is the same build without markers. The two share their variables' addresses.
  explicit TracedBuild(const Library& loaded);

  const DebugTables& tables() const { return tables_; }
  // `module` is one of `loaded`'s. The program lasts as long as this does.
  const Program& program(const LoadedModule& module, const std::string& kernel);

  // Null if the debug information has no such array.
  const ArrayType* declared_type(const Program& program, const std::string& array_name) const;

 private:
  void add_module(const std::string& ptx_text, LoadedModule& module);

  Library library_;
  std::map<const LoadedModule*, const LoadedModule*> copies_;
  std::deque<std::deque<dwarf::Entry>> entries_;  // which `tables_` points into
  DebugTables tables_;
  std::map<std::pair<const LoadedModule*, std::string>, Program> programs_;
};

}  // namespace warplab::sim
