// throw.ts in C++.
#include <cstdio>

struct Failure {} failure;

__attribute__((noinline)) double descend(int depth) {
  if (depth == 1) throw &failure;
  if (depth < 0) return 0;
  return 1 / descend(depth - 1);
}

int main() {
  int caught = 0;
  for (int i = 0; i < 200000; i++) {
    try {
      std::printf("%f\n", descend(10));
    } catch (Failure *error) {
      if (error == &failure) caught++;
    }
  }
  std::printf("%d\n", caught);
}
