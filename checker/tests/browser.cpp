#include "tests/browser.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace warplab::testing {
namespace {

std::string element(const std::string& selector) {
  return fmt::format("document.querySelector({})", Json(selector).dump());
}

}  // namespace

// With --remote-debugging-pipe, Chromium reads commands from descriptor 3 and answers on 4. Each
// message is JSON that ends with a zero byte.
Browser::Browser() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::runtime_error("cannot create a socket for the browser");
  channel_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  Command command{{"chromium", "--headless", "--no-sandbox", "--disable-gpu",
                   "--disable-background-networking", "--remote-debugging-pipe",
                   "--user-data-dir=" + profile_.path().string()}};
  command.descriptors = {theirs.get(), theirs.get()};
  process_ = std::make_unique<Process>(command);

  const Json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
  session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
  for (const char* domain : {"Page", "Runtime", "Log", "Network"})
    call(fmt::format("{}.enable", domain));
  resize(1440, 900);
}

Json Browser::receive() {
  TimeBudget budget{120};
  while (received_.find('\0') == std::string::npos) {
    std::array<char, 65536> chunk{};
    const bool ended = process_->wait_for_descriptor(budget, channel_.get(), POLLIN).has_value();
    const ssize_t count = ended ? 0 : read(channel_.get(), chunk.data(), chunk.size());
    if (count <= 0) throw std::runtime_error("the browser did not answer: " + process_->output());
    received_.append(chunk.data(), count);
  }
  const size_t end = received_.find('\0');
  Json message = Json::parse(received_.substr(0, end));
  received_.erase(0, end + 1);

  const std::string event = message.value("method", "");
  if (event == "Page.loadEventFired") ++pages_loaded_;
  if (event == "Runtime.exceptionThrown" || event == "Log.entryAdded" ||
      (event == "Network.requestWillBeSent" && message["params"]["type"] != "Document"))
    problems_.push_back(message["params"].dump());
  return message;
}

Json Browser::call(const std::string& method, const Json& parameters) {
  Json command{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) command["sessionId"] = session_;
  const std::string text = command.dump() + '\0';
  if (send(channel_.get(), text.data(), text.size(), MSG_NOSIGNAL) < 0)
    throw std::runtime_error("the browser has gone: " + process_->output());
  for (;;) {
    Json message = receive();
    if (message.value("id", 0) != last_id_) continue;
    if (message.contains("error")) throw std::runtime_error(method + ": " + message.dump());
    return message["result"];
  }
}

void Browser::open(const fs::path& page) {
  const int before = pages_loaded_;
  call("Page.navigate", {{"url", "file://" + page.string()}});
  while (pages_loaded_ == before ||
         evaluate("location.protocol + document.readyState") != "file:complete")
    receive();
}

void Browser::resize(int width, int height) {
  call("Emulation.setDeviceMetricsOverride",
       {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

void Browser::prefer_colours(const std::string& scheme) {
  call("Emulation.setEmulatedMedia",
       {{"features", Json::array({Json{{"name", "prefers-color-scheme"}, {"value", scheme}}})}});
}

void Browser::press(const std::string& key, Shift shift) {
  constexpr int kShiftModifier = 8;
  for (const char* type : {"keyDown", "keyUp"}) {
    call("Input.dispatchKeyEvent",
         {{"type", type}, {"key", key}, {"modifiers", shift == Shift::Down ? kShiftModifier : 0}});
  }
}

void Browser::click(const std::string& selector) {
  const Json box =
      evaluate(fmt::format("{0}.scrollIntoView({{block: 'center', inline: 'center'}}); "
                           "{0}.getBoundingClientRect().toJSON()",
                           element(selector)));
  const auto middle = [&](const char* start, const char* size) {
    return box.at(start).get<double>() + box.at(size).get<double>() / 2;
  };
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    call("Input.dispatchMouseEvent", {{"type", type},
                                      {"x", middle("x", "width")},
                                      {"y", middle("y", "height")},
                                      {"button", "left"},
                                      {"buttons", type == std::string("mousePressed") ? 1 : 0},
                                      {"clickCount", 1}});
  }
}

Json Browser::evaluate(const std::string& expression) {
  Json answer = call("Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}});
  if (answer.contains("exceptionDetails"))
    throw std::runtime_error(expression + ": " + answer["result"].dump());
  return answer["result"]["value"];
}

std::string Browser::text_of(const std::string& selector) {
  return evaluate(element(selector) + ".textContent");
}

int Browser::count(const std::string& selector) {
  return evaluate(fmt::format("document.querySelectorAll({}).length", Json(selector).dump()));
}

}  // namespace warplab::testing
