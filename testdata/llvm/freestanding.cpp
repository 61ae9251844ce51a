// Every shape of exception handling, and a coroutine, with no header, so that it compiles for any triple.
namespace std {
template <class Result, class...> struct coroutine_traits { using promise_type = typename Result::promise_type; };
template <class Promise = void> struct coroutine_handle {
  static coroutine_handle from_address(void *) noexcept { return {}; }
  operator coroutine_handle<>() const noexcept { return {}; }
};
}

struct Pause {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<>) noexcept {}
  void await_resume() noexcept {}
};

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    Pause initial_suspend() { return {}; }
    Pause final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception();
  };
};

struct Guard { ~Guard(); };
struct Failure { int code; };
void work(int);
void work(double);

int nested(int count) {
  Guard outer;
  for (int n = 0; n < count; n++) {
    try {
      Guard inner;
      switch (n) {
      case 0: work(1); break;
      case 1: work(2.5); continue;
      case 2: throw Failure{n};
      case 3: return 4;
      case 5: work(5); break;
      }
    } catch (const Failure &failure) {
      try { work(failure.code); } catch (int) { throw; }
    } catch (...) {
      work(0);
    }
  }
  return 0;
}

void wall() noexcept { work(3); }

Task task(int count) {
  Guard guard;
  for (int n = 0; n < count; n++) {
    try {
      co_await Pause{};
      work(n);
    } catch (int) {
      work(0);
    }
  }
}
