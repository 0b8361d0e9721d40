// Writes the descriptions of sites. GCC's own JSON classes change with each release.
#include "meter.h"

namespace swrun::meter {
namespace {

std::string quoted(const std::string &text) {
  std::string out = "\"";
  for (unsigned char c : text) {
    char escape[8];
    snprintf(escape, sizeof escape, c < ' ' || c == '"' || c == '\\' ? "\\u%04x" : "%c", c);
    out += escape;
  }
  return out + '"';
}

template <typename T, typename Encode> std::string joined(const std::vector<T> &values, Encode encode) {
  std::string out;
  for (const T &value : values)
    out += (out.empty() ? "[" : ",") + encode(value);
  return out.empty() ? out : out + "]";
}

} // namespace

Json &Json::member(const char *key, const std::string &encoded) {
  if (!encoded.empty())
    members.append(members.empty() ? "\"" : ",\"").append(key).append("\":").append(encoded);
  return *this;
}

Json &Json::number(const char *key, HOST_WIDE_INT value) { return member(key, value ? std::to_string(value) : ""); }

Json &Json::flag(const char *key, bool value) { return member(key, value ? "true" : ""); }

Json &Json::text(const char *key, const std::string &value) { return member(key, value.empty() ? "" : quoted(value)); }

Json &Json::list(const char *key, const std::vector<int> &values) {
  return member(key, joined(values, [](int value) { return std::to_string(value); }));
}

Json &Json::list(const char *key, const std::vector<std::string> &values) {
  return member(key, joined(values, quoted));
}

Json &Json::list(const char *key, const std::vector<Json> &values) {
  return member(key, joined(values, [](const Json &value) { return value.str(); }));
}

} // namespace swrun::meter
