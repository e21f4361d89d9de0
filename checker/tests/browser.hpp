// Drives headless Chromium through its DevTools protocol, with real key presses and mouse clicks.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "support/json.hpp"
#include "support/process.hpp"

namespace warplab::testing {

class Browser {
 public:
  Browser();

  void open(const fs::path& page);
  void resize(int width, int height);
  void prefer_colours(const std::string& scheme);  // "light" or "dark"

  // A key as KeyboardEvent.key names it, such as "ArrowRight" or "m".
  enum class Shift : uint8_t { Up, Down };
  void press(const std::string& key, Shift shift = Shift::Up);
  // At the middle of the first element that matches. Whatever is on top there gets the click.
  void click(const std::string& selector);

  Json evaluate(const std::string& expression);
  // Of the first element that matches.
  std::string text_of(const std::string& selector);
  int count(const std::string& selector);

  // The uncaught exceptions, blocked loads and requests for other files so far.
  const std::vector<std::string>& problems() const { return problems_; }

 private:
  Json call(const std::string& method, const Json& parameters = Json::object());
  Json receive();

  TemporaryFolder profile_;
  Descriptor channel_;
  std::unique_ptr<Process> process_;
  std::string received_;
  std::string session_;
  int last_id_ = 0;
  int pages_loaded_ = 0;
  std::vector<std::string> problems_;
};

}  // namespace warplab::testing
