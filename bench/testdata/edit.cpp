// edit.ts in C++.
#include <cstdio>
#include <stdexcept>
#include <vector>
const int seed = 1000;
struct Account {
  int balance = 0;
  void withdraw(int amount) {
    if (amount > balance) throw std::range_error("not enough");
    balance -= amount;
  }
};
int settle(Account &account, const std::vector<int> &bills) {
  int paid = 0;
  for (int bill : bills) {
    try {
      account.withdraw(bill);
      paid++;
    } catch (const std::exception &error) {
      std::printf("skipped %d: %s\n", bill, error.what());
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
