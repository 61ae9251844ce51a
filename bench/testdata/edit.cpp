// edit.ts in C++.
#include <cstdio>
#include <vector>
const int seed = 1000;
struct RangeError { const char *message; };
struct Account {
  int balance = 0;
  void withdraw(int amount) {
    if (amount > balance) throw RangeError{"not enough"};
    balance -= amount;
  }
};
int settle(Account &account, const std::vector<int> &bills) {
  int paid = 0;
  for (int bill : bills) {
    try {
      account.withdraw(bill);
      paid++;
    } catch (const RangeError &error) {
      std::printf("skipped %d: %s\n", bill, error.message);
    }
    std::printf("balance %d\n", account.balance - seed);
  }
  return paid;
}
int main() {
  Account account;
  account.balance = seed + 50;
  std::printf("paid %d\n", settle(account, {20, 9999999, 25}));
}
