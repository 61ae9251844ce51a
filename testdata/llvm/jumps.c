/* setjmp, a cleanup attribute and libm. */
#include <math.h>
#include <setjmp.h>
#include <stdio.h>

static jmp_buf handler;
static void release(int *id) { printf("release %d\n", *id); }

static void work(int n) {
  __attribute__((cleanup(release))) int id = n;
  if (n == 2) longjmp(handler, n);
  printf("%.3f\n", pow(n + 1.5, 1.5));
}

int main(void) {
  if (setjmp(handler)) return fputs("jumped\n", stderr) < 0;
  for (int n = 0;; n++) work(n);
}
