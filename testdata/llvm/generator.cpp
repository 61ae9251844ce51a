// A coroutine whose body throws, with a destructor that is live across its suspensions.
#include <coroutine>
#include <cstdio>

struct Numbers {
  struct promise_type {
    int value;
    Numbers get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int next) { return value = next, std::suspend_always{}; }
    void return_void() {}
    void unhandled_exception() { std::puts("unhandled"); }
  };
  std::coroutine_handle<promise_type> handle;
};

struct Guard {
  ~Guard() { std::puts("closed"); }
};

Numbers squares(int count) {
  Guard guard;
  for (int n = 0; n < count; n++) co_yield n * n;
  throw count;
}

int main() {
  auto handle = squares(3).handle;
  for (handle.resume(); !handle.done(); handle.resume()) std::printf("%d\n", handle.promise().value);
  handle.destroy();
}
