// The compiled parts of the C++ library, reached directly, by virtual calls and past exceptions.
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>

int main() {
  std::ofstream out("text");
  std::map<std::string, double> values;
  for (int i = 0; i < 1000; i++) {
    values["key" + std::to_string(i)] = i * 0.25;
    out << i * 0.25 << '\n';
    try {
      std::string().at(1);
    } catch (const std::exception &error) {
      if (!*error.what())
        return 1;
    }
  }
  return values.size() != 1000;
}
