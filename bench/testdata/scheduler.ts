// A cooperative scheduler with priorities. Processes of six kinds pass messages through mailboxes.

const State = { Ready: 0, Waiting: 1, Sleeping: 2 } as const;
const PRIORITIES = 4;

class Message {
  next: Message | null = null;
  origin: Process;
  sequence: number;
  hops = 0;
  payload: number[] = [0, 0, 0, 0];

  constructor(origin: Process, sequence: number) {
    this.origin = origin;
    this.sequence = sequence;
  }
}

class Queue<T extends { next: T | null }> {
  private head: T | null = null;
  private tail: T | null = null;
  size = 0;

  isEmpty(): boolean {
    return this.head === null;
  }

  add(item: T): void {
    item.next = null;
    if (this.tail === null) this.head = item;
    else this.tail.next = item;
    this.tail = item;
    this.size++;
  }

  take(): T | null {
    const item = this.head;
    if (item === null) return null;
    this.head = item.next;
    if (this.head === null) this.tail = null;
    this.size--;
    return item;
  }
}

abstract class Process {
  next: Process | null = null;
  state: number = State.Ready;
  wakeAt = 0;
  steps = 0;
  readonly mailbox = new Queue<Message>();
  readonly kernel: Kernel;
  readonly priority: number;

  constructor(kernel: Kernel, priority: number) {
    this.kernel = kernel;
    this.priority = priority;
    kernel.spawn(this);
  }

  step(): void {
    this.steps++;
    const message = this.mailbox.take();
    if (message === null) this.idle();
    else this.receive(message);
  }

  idle(): void {
    this.state = State.Waiting;
  }

  cost(): number {
    return 1;
  }

  checksum(): number {
    return this.steps;
  }

  abstract receive(message: Message): void;
}

class Client extends Process {
  private sent = 0;
  private credit = 4;
  private answers = 0;
  private readonly server: Process;

  constructor(kernel: Kernel, server: Process) {
    super(kernel, 3);
    this.server = server;
  }

  override idle(): void {
    if (this.credit === 0) return super.idle();
    this.credit--;
    const message = new Message(this, this.sent++);
    for (let i = 0; i < message.payload.length; i++) message.payload[i] = (this.sent * (i + 3)) & 255;
    this.kernel.send(this.server, message);
  }

  receive(message: Message): void {
    this.credit++;
    this.answers = (this.answers * 31 + message.payload[0] + message.hops) % 1000003;
  }

  override checksum(): number {
    return super.checksum() + this.answers;
  }
}

class Balancer extends Process {
  private readonly workers: Process[];

  constructor(kernel: Kernel, workers: Process[]) {
    super(kernel, 1);
    this.workers = workers;
  }

  receive(message: Message): void {
    let best = this.workers[message.sequence % this.workers.length];
    for (const worker of this.workers) {
      if (worker.mailbox.size < best.mailbox.size) best = worker;
    }
    this.kernel.send(best, message);
  }
}

class Worker extends Process {
  protected readonly output: Process;

  constructor(kernel: Kernel, output: Process) {
    super(kernel, 2);
    this.output = output;
  }

  transform(value: number, index: number): number {
    return (value + index + 1) & 255;
  }

  receive(message: Message): void {
    const payload = message.payload;
    for (let i = 0; i < payload.length; i++) payload[i] = this.transform(payload[i], i);
    this.kernel.send(this.output, message);
  }

  override cost(): number {
    return 3;
  }
}

class Scrambler extends Worker {
  private key = 1;

  override transform(value: number): number {
    this.key = this.key & 1 ? (this.key >> 1) ^ 0xb400 : this.key >> 1;
    return (value ^ this.key) & 255;
  }

  override cost(): number {
    return super.cost() + 2;
  }
}

class Disk extends Process {
  private pending: Message | null = null;
  private readonly blocks: number[] = new Array(64).fill(0);

  override step(): void {
    if (this.pending === null) return super.step();
    const message = this.pending;
    this.pending = null;
    this.kernel.send(message.origin, message);
  }

  receive(message: Message): void {
    const block = message.payload[1] % this.blocks.length;
    message.payload[0] ^= this.blocks[block];
    this.blocks[block] = message.payload[2];
    this.pending = message;
    if (block % 8 === 0) this.kernel.sleep(this, block);
  }
}

class Watchdog extends Process {
  private longest = 0;

  override idle(): void {
    for (const process of this.kernel.processes) this.longest = Math.max(this.longest, process.mailbox.size);
    this.kernel.sleep(this, 500);
  }

  receive(): void {
    throw new Error("nobody writes to the watchdog");
  }

  override checksum(): number {
    return this.steps + this.longest;
  }
}

class Kernel {
  readonly processes: Process[] = [];
  private readonly ready: Queue<Process>[] = [];
  private sleepers: Process[] = [];
  private nextAlarm = Infinity;
  clock = 0;
  delivered = 0;

  constructor() {
    for (let i = 0; i < PRIORITIES; i++) this.ready.push(new Queue());
  }

  spawn(process: Process): void {
    this.processes.push(process);
    this.wake(process);
  }

  send(to: Process, message: Message): void {
    message.hops++;
    this.delivered++;
    to.mailbox.add(message);
    if (to.state === State.Waiting) this.wake(to);
  }

  sleep(process: Process, ticks: number): void {
    process.state = State.Sleeping;
    process.wakeAt = this.clock + ticks;
    this.nextAlarm = Math.min(this.nextAlarm, process.wakeAt);
    this.sleepers.push(process);
  }

  private wake(process: Process): void {
    process.state = State.Ready;
    this.ready[process.priority].add(process);
  }

  private ring(): void {
    const still: Process[] = [];
    this.nextAlarm = Infinity;
    for (const process of this.sleepers) {
      if (process.wakeAt <= this.clock) {
        this.wake(process);
      } else {
        still.push(process);
        this.nextAlarm = Math.min(this.nextAlarm, process.wakeAt);
      }
    }
    this.sleepers = still;
  }

  private pick(): Process | null {
    for (let priority = 0; priority < PRIORITIES; priority++) {
      if (!this.ready[priority].isEmpty()) return this.ready[priority].take();
    }
    return null;
  }

  run(until: number): void {
    while (this.clock < until) {
      if (this.clock >= this.nextAlarm) this.ring();
      const process = this.pick();
      if (process === null) {
        this.clock = this.nextAlarm;
        continue;
      }
      process.step();
      this.clock += process.cost();
      if (process.state === State.Ready) this.ready[process.priority].add(process);
    }
  }
}

function simulate(clients: number): number {
  const kernel = new Kernel();
  const disks = [new Disk(kernel, 0), new Disk(kernel, 0)];
  const workers = disks.flatMap((disk) => [new Worker(kernel, disk), new Scrambler(kernel, disk)]);
  const balancer = new Balancer(kernel, workers);
  for (let i = 0; i < clients; i++) new Client(kernel, balancer);
  new Watchdog(kernel, 0);
  kernel.run(200000);
  return kernel.processes.reduce((total, process) => total + process.checksum(), kernel.delivered);
}

const ROUNDS = 30;
let total = 0;
for (let round = 0; round < ROUNDS; round++) total = (total + simulate(3 + (round % 5))) % 1000000007;
console.log(total);
