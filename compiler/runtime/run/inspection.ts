// What the VM's stepper asks about the runtime's own state. As in preview.ts, nothing here allocates,
// throws or runs JavaScript.

/** Whether the collection that has just ended found a cell alive. */
function hasSurvived(cell: value): boolean {
  return isLive(address(cell));
}

/** The frame of a generator of either kind, or a hole once it has finished. */
function frameOfGenerator(generator: value): value {
  return slotOf(generator, GENERATOR_FRAME);
}

let queueEntryAt: ptr = 0;

/** Writes what waits in each queue, but at most so many entries of each, and gives where they end. */
function listQueues(out: ptr, most: i32): ptr {
  queueEntryAt = out;
  listTicks(runningTicks, nextTick, most);
  listTicks(ticks, 0, most);
  let job = firstJob;
  for (let i: i32 = 0; i < most && !isHole(job); i++) {
    if (loadI32(job, JOB_TYPE) !== JOB_MODULE_END) addQueueEntry(QUEUE_MICROTASKS, subjectOfJob(job), 0, 0);
    job = loadValue(job, JOB_NEXT);
  }
  listAlarms(QUEUE_TIMERS, alarms, 0, most);
  listAlarms(QUEUE_IMMEDIATES, runningImmediates, nextImmediate, most);
  listAlarms(QUEUE_IMMEDIATES, immediates, 0, most);
  return queueEntryAt;
}

function addQueueEntry(queue: i32, subject: value, time: f64, order: f64): void {
  storeI32(queueEntryAt, QUEUED_IN, queue);
  storeValue(queueEntryAt, QUEUED_SUBJECT, subject);
  storeF64(queueEntryAt, QUEUED_TIME, time);
  storeF64(queueEntryAt, QUEUED_ORDER, order);
  queueEntryAt += QUEUED_SIZE;
}

function listTicks(list: value, first: i32, most: i32): void {
  if (isHole(list)) return;
  const end = minI32(denseLength(list), first + (most << 1));
  for (let i = first; i < end; i += 2) addQueueEntry(QUEUE_TICKS, elementAt(list, i), 0, 0);
}

/** An alarm that has been cancelled is listed too, with a hole as its subject. */
function listAlarms(queue: i32, list: value, first: i32, most: i32): void {
  if (isHole(list)) return;
  const end = minI32(denseLength(list), first + most);
  for (let i = first; i < end; i++) {
    const alarm = elementAt(list, i);
    let subject = loadValue(alarm, ALARM_OWNER);
    if (isObject(subject)) subject = slotOf(subject, TIMER_CALLBACK);
    else if (!isHole(subject)) subject = subjectOfJob(subject);
    addQueueEntry(queue, subject, loadF64(alarm, ALARM_TIME), loadF64(alarm, ALARM_ORDER));
  }
}

/** The function that a job calls or the frame that it resumes, or `undefined` if it has neither. */
function subjectOfJob(job: value): value {
  const type = loadI32(job, JOB_TYPE);
  let subject = loadValue(job, JOB_FIRST);
  if (type === JOB_REACTION && loadI32(job, JOB_MODE) !== RESUME_NEXT) subject = loadValue(job, JOB_SECOND);
  if (type === JOB_THENABLE) subject = loadValue(job, JOB_THIRD);
  if (type === JOB_ASYNC_GENERATOR) subject = frameOfGenerator(subject);
  return isHole(subject) ? undefined : subject;
}
