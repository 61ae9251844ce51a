// Destructors, typed catches, a rethrow and a library's own throw.
#include <cstdio>
#include <stdexcept>
#include <vector>

struct Guard {
  const char *name;
  ~Guard() { std::printf("close %s\n", name); }
};

int thrower(int n) {
  if (n == 1) throw 42;
  if (n == 2) throw std::runtime_error("two");
  return std::vector<int>(3).at(n);
}

int holder(int n) {
  Guard guard{"holder"};
  try {
    return thrower(n);
  } catch (int code) {
    std::printf("rethrow %d\n", code);
    throw;
  }
}

int main() {
  for (int n = 0; n < 4; n++) {
    try {
      std::printf("%d\n", holder(n));
    } catch (const std::out_of_range &) {
      std::puts("out of range");
    } catch (const std::exception &error) {
      std::puts(error.what());
    } catch (...) {
      std::puts("something");
    }
  }
  return 3;
}
