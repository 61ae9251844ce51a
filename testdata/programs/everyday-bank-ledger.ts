type Entry = { kind: "deposit" | "withdrawal"; amount: number; balance: number };

class InsufficientFunds extends Error {
  readonly shortfall: number;
  constructor(shortfall: number) {
    super(`short by ${shortfall.toFixed(2)}`);
    this.name = "InsufficientFunds";
    this.shortfall = shortfall;
  }
}

class Account {
  static #next = 1000;
  readonly id = Account.#next++;
  #entries: Entry[] = [];
  get balance(): number { return this.#entries.at(-1)?.balance ?? 0; }
  deposit(amount: number): this {
    if (!(amount > 0)) throw new RangeError(`cannot deposit ${amount}`);
    this.#entries.push({ kind: "deposit", amount, balance: this.balance + amount });
    return this;
  }
  withdraw(amount: number): this {
    if (amount > this.balance) throw new InsufficientFunds(amount - this.balance);
    this.#entries.push({ kind: "withdrawal", amount, balance: this.balance - amount });
    return this;
  }
  statement(): Entry[] { return structuredClone(this.#entries); }
}

const account = new Account().deposit(1234.5).deposit(0.1).withdraw(0.3);
for (const amount of [200, 5000, -1]) {
  try {
    amount > 0 ? account.withdraw(amount) : account.deposit(amount);
  } catch (error) {
    if (error instanceof InsufficientFunds) console.log(`${error}`, error.shortfall);
    else console.log((error as Error).name, (error as Error).message);
  }
}
console.table(account.statement());
console.log(account, account.balance.toLocaleString("en-US", { style: "currency", currency: "USD" }));
