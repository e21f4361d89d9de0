// Whose file it is, from the name that the course platform gave it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warplab {

enum class Platform : uint8_t { Plain, Canvas, Moodle, Blackboard };

const char* name_of(Platform platform);

struct Owner {
  Platform platform = Platform::Plain;
  std::string id;  // "" if it is nobody's
  std::string name;
  std::string file;     // as the student named it; "" for their folder, or a receipt
  std::string attempt;  // a later one sorts later
  bool late = false;
  bool loose = false;  // a file by itself in a plain folder, which may be no student's at all
  // From Canvas, "name_userid_fileid". From Blackboard, "assignment_user". Otherwise "".
  std::string prefix;
};

class Owners {
 public:
  // `paths` are all of the download's, with "/" at the end of a folder's. The top folder of an
  // archive is often only a wrapper.
  Owners(const std::vector<std::string>& paths, bool from_archive);

  // Blackboard's names cannot be parsed alone, as "_" may be in the assignment and in the user.
  static bool is_receipt(const std::string& path);
  void read_receipt(const std::string& path, const std::string& text);

  Owner of(const std::string& path) const;

 private:
  struct Receipt {
    std::string prefix;  // "<Assignment>_<user>"
    std::string user;
    std::string name;
  };

  std::string wrapper_;
  std::string assignment_;  // with its "_"
  std::vector<Receipt> receipts_;
};

// The name that the student gave. If a name is taken, Canvas adds "-1" to "-7", and then a UUID.
std::string without_resubmission_mark(const std::string& name);

}  // namespace warplab
