// A fat binary is a 16-byte header and then entries, each a header and a payload.
#include "simulator/ptx/fat_binary.hpp"

#include <elf.h>

#include <cstring>

#include "simulator/ptx/syntax.hpp"

namespace warplab::ptx {
namespace {

constexpr uint32_t kMagic = 0xBA55ED50;
constexpr size_t kHeaderSize = 16;
constexpr uint16_t kPtxEntry = 1;
constexpr uint16_t kMachineCodeEntry = 2;
constexpr uint64_t kCompressed = 0x2000 | 0x8000;  // LZ4 or Zstandard

template <class T>
T field(std::string_view bytes, size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(T))
    throw SyntaxError("the fat binary is cut short");
  T value{};
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

// Sections of the first vendor's type hold attributes: a format, a kind, and a value or its size.
std::map<std::string, Resources> resources_in(std::string_view elf) {
  constexpr uint8_t kSized = 4;
  constexpr uint8_t kRegisters = 0x2F;
  constexpr uint8_t kFrameSize = 0x11;
  const auto header = field<Elf64_Ehdr>(elf, 0);
  const auto section = [&](size_t i) {
    return field<Elf64_Shdr>(elf, header.e_shoff + i * sizeof(Elf64_Shdr));
  };
  const auto contents = [&](const Elf64_Shdr& part) {
    return elf.substr(std::min(part.sh_offset, elf.size()), part.sh_size);
  };
  std::map<std::string, Resources> found;
  for (size_t i = 0; i < header.e_shnum; ++i) {
    if (section(i).sh_type != SHT_LOPROC) continue;
    const Elf64_Shdr symbols = section(section(i).sh_link);
    const std::string_view names = contents(section(symbols.sh_link));
    const std::string_view attributes = contents(section(i));
    for (size_t at = 0; at < attributes.size(); at += 4) {
      if (field<uint8_t>(attributes, at) != kSized) continue;
      if (const auto kind = field<uint8_t>(attributes, at + 1);
          kind == kRegisters || kind == kFrameSize) {
        const auto symbol = field<Elf64_Sym>(
            contents(symbols), field<uint32_t>(attributes, at + 4) * sizeof(Elf64_Sym));
        const std::string_view name = names.substr(std::min<size_t>(symbol.st_name, names.size()));
        Resources& resources = found[std::string(name.substr(0, name.find('\0')))];
        (kind == kRegisters ? resources.registers : resources.local_bytes) =
            field<uint32_t>(attributes, at + 8);
      }
      at += field<uint16_t>(attributes, at + 2);
    }
  }
  return found;
}

}  // namespace

size_t fat_binary_size(const void* image) {
  const std::string_view header(static_cast<const char*>(image), kHeaderSize);
  if (field<uint32_t>(header, 0) != kMagic) throw SyntaxError("this is not a fat binary");
  return kHeaderSize + field<uint64_t>(header, 8);
}

FatBinary read_fat_binary(std::string_view image) {
  if (field<uint32_t>(image, 0) != kMagic || image.size() < kHeaderSize) {
    throw SyntaxError("this is not a fat binary");
  }
  FatBinary found;
  for (std::string_view entry = image.substr(kHeaderSize); !entry.empty();) {
    const auto header_size = field<uint32_t>(entry, 4);
    const auto size = field<uint64_t>(entry, 8);
    if (header_size < kHeaderSize || header_size > entry.size() ||
        size > entry.size() - header_size) {
      throw SyntaxError("an entry of the fat binary has an impossible size");
    }
    const int kind =
        (field<uint64_t>(entry, 40) & kCompressed) == 0 ? field<uint16_t>(entry, 0) : 0;
    const std::string_view payload = entry.substr(header_size, size);
    if (kind == kPtxEntry) found.text = payload.substr(0, payload.find('\0'));
    if (kind == kMachineCodeEntry) found.resources = resources_in(payload);
    entry.remove_prefix(header_size + size);
  }
  if (found.text.empty()) throw SyntaxError("the fat binary holds no uncompressed PTX");
  return found;
}

}  // namespace warplab::ptx
