// For a program of mistakes that each have a fix. Its first argument picks one, and a second
// argument runs the fixed form. It prints what the mistake should get: a kind, and part of the
// message. With no argument, it prints how many there are.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

struct Pair {
  const char* kind;
  const char* words;
  std::function<void(bool fixed)> run;
};

inline int run_one_of(const std::vector<Pair>& pairs, int argc, char** argv) {
  if (argc < 2) return std::printf("%zu\n", pairs.size()) > 0 ? 0 : 1;
  const Pair& pair = pairs.at(std::strtoul(argv[1], nullptr, 10));
  std::printf("%s\t%s\n", pair.kind, pair.words);
  std::fflush(stdout);
  pair.run(argc > 2);
  return cudaDeviceSynchronize();
}

template <class T = int>
T* zeros(size_t count) {
  T* array = nullptr;
  cudaMalloc(&array, count * sizeof(T));
  cudaMemset(array, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return array;
}
