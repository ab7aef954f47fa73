// C++ that leans on passes which must not be lost: exceptions, coroutines, virtual calls and
// computed gotos.
#include <coroutine>
#include <cstdio>
#include <exception>

struct Counter {
  struct promise_type {
    int value = 0;
    Counter get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int next) { value = next; return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
  std::coroutine_handle<promise_type> handle;
};

static Counter squares(int count) {
  for (int i = 0; i < count; ++i) co_yield i * i;
}

struct Shape {
  virtual ~Shape() { std::puts("gone"); }
  virtual int area(int scale) const = 0;
};

template <int Sides>
struct Polygon : Shape {
  int area(int scale) const override {
    if (scale > 20) throw Sides;
    int sum = 0;
    for (int i = 0; i < Sides * scale; ++i) sum += i % Sides;
    return sum;
  }
};

__attribute__((noinline)) int interpret(const unsigned char* code) {
  static const void* const steps[] = {&&stop, &&add, &&twice};
  int value = 1;
  goto* steps[*code++];
add:
  value += *code++;
  goto* steps[*code++];
twice:
  value *= 2;
  goto* steps[*code++];
stop:
  return value;
}

int main(int count, char**) {
  const unsigned char code[] = {1, 5, 2, 2, 1, static_cast<unsigned char>(count), 0};
  std::printf("%d\n", interpret(code));
  const Counter counter = squares(6 + count);
  for (counter.handle.resume(); !counter.handle.done(); counter.handle.resume()) {
    try {
      const Polygon<3> triangle;
      const Polygon<5> pentagon;
      const int scale = counter.handle.promise().value;
      const Shape& shape = scale % 2 ? static_cast<const Shape&>(triangle) : pentagon;
      std::printf("%d\n", shape.area(scale));
    } catch (int sides) {
      std::printf("too large for %d\n", sides);
    }
  }
  counter.handle.destroy();
}
