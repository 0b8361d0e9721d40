// The job of ../job.go on SimGrid's actors. SimGrid's seconds count picoseconds,
// and a core's number rides in the fraction to order ties.
// It prints when the job ended, and the host nanoseconds that the engine took.
#include <simgrid/s4u.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace s4u = simgrid::s4u;

int main(int argc, char **argv) {
  s4u::Engine engine(&argc, argv);
  if (argc != 6) {
    std::fputs("usage: job GROUPS CORES SERVICE LONGEST_COMPUTE ACCESSES\n", stderr);
    return 2;
  }
  const int groups = std::stoi(argv[1]), cores = std::stoi(argv[2]), accesses = std::stoi(argv[5]);
  const std::int64_t service = std::stoll(argv[3]), longest = std::stoll(argv[4]);

  s4u::NetZone *zone = s4u::create_full_zone("chip");
  std::vector<std::int64_t> free_at(groups);
  for (int id = 0; id < groups * cores; id++) {
    s4u::Host *host = zone->create_host("core" + std::to_string(id), 1.0)->seal();
    s4u::Actor::create("core", host, [=, &free_at] {
      std::uint64_t dice = id + 1;
      std::int64_t done = 0, &memory = free_at[id / cores];
      for (int i = 0; i < accesses; i++) {
        dice = dice * 6364136223846793005u + 1442695040888963407u;
        const std::int64_t arrival = done + 1 + static_cast<std::int64_t>(dice >> 33) % longest;
        s4u::this_actor::sleep_until(static_cast<double>(arrival) + id / 512.0);
        done = memory = std::max(arrival, memory) + service;
      }
    });
  }
  zone->seal();

  const auto start = std::chrono::steady_clock::now();
  engine.run();
  const std::chrono::nanoseconds took = std::chrono::steady_clock::now() - start;
  std::printf("%lld %lld\n", static_cast<long long>(*std::max_element(free_at.begin(), free_at.end())),
              static_cast<long long>(took.count()));
}
