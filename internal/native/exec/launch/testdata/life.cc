#include <chrono>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <random>
#include <stdexcept>
#include <thread>
#include <vector>

struct Noisy {
  const char *name;
  explicit Noisy(const char *name) : name(name) { std::cout << "make " << name << '\n'; }
  ~Noisy() { std::cout << "end " << name << '\n'; }
};

Noisy global("global");

void fail(int depth) {
  static Noisy once("static");
  Noisy local("local");
  if (depth == 0) throw std::runtime_error("thrown");
  fail(depth - 1);
}

int main(int, char **argv) {
  std::string mode = argv[1];
  if (mode == "objects") {
    thread_local Noisy own("thread_local");
    try {
      fail(1);
    } catch (const std::exception &e) {
      std::cout << e.what() << '\n';
    }
    try {
      std::vector<char> impossible(1ul << 60);
      std::cout << impossible.size();
    } catch (const std::bad_alloc &) {
      std::cout << "bad_alloc\n";
    }
    std::map<std::string, std::unique_ptr<int[]>> table;
    for (int i = 0; i < 1000; i++) table[std::string(40, 'x') + std::to_string(i % 300)].reset(new int[i]);
    std::cout << table.size() << '\n';
  }
  if (mode == "clocks") {
    auto start = std::chrono::steady_clock::now();
    std::this_thread::sleep_for(std::chrono::minutes(20));
    std::cout << (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1) << ' '
              << std::chrono::system_clock::now().time_since_epoch() / std::chrono::seconds(1) << '\n';
  }
  if (mode == "random") {
    std::cout << std::random_device()() << ' ' << new int << ' ' << &mode << ' ' << &global << '\n';
    std::ifstream device("/dev/urandom");
    FILE *stream = std::fopen("/dev/urandom", "rb");
    for (int i = 0; i < 4; i++) std::cout << device.get() << ' ' << std::getc(stream) << '\n';
  }
  if (mode == "uncaught") std::vector<int>().at(3); // @uncaught
  if (mode == "thread") std::thread([] {}).join();  // @thread
}
