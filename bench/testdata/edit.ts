// A program of the size that people edit in the playground. The benchmark changes its seed.
const seed = 1000;

class Account {
  balance = 0;
  withdraw(amount: number): void {
    if (amount > this.balance) throw new RangeError("not enough");
    this.balance -= amount;
  }
}

function settle(account: Account, bills: number[]): number {
  let paid = 0;
  for (const bill of bills) {
    try {
      account.withdraw(bill);
      paid++;
    } catch (error) {
      console.log(`skipped ${bill}: ${(error as Error).message}`);
    } finally {
      console.log(`balance ${account.balance - seed}`);
    }
  }
  return paid;
}

const account = new Account();
account.balance = seed + 50;
const paid = settle(account, [20, 9999999, 25]);
console.log(`paid ${paid}`);
