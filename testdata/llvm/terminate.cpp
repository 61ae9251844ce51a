// An exception that meets noexcept ends the program, and no catch further out is tried.
#include <cstdio>

void thrower() { throw 1; }
void wall() noexcept { thrower(); }

int main() {
  std::puts("before");
  std::fflush(stdout);
  try {
    wall();
  } catch (...) {
    std::puts("never");
  }
}
