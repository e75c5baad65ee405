"""The librdkafka end of the roles in client.ts. Whatever error reaches the application ends the program."""

import os
import sys
import threading
import time
from collections import deque

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

BOOTSTRAP, ROLE, *ARGUMENTS = sys.argv[1:]
PATIENCE_SECONDS = 120
BASE = {"bootstrap.servers": BOOTSTRAP, "reconnect.backoff.max.ms": 1000, "retry.backoff.ms": 300, "log_level": 2}
COORDINATOR_MOVED = [KafkaError.NOT_COORDINATOR, KafkaError.COORDINATOR_NOT_AVAILABLE]
VISIT_VALUES = [b"one", b"two", b"three"]

leaving = threading.Event()


def say(*words):
    print(" ".join(map(str, words)), flush=True)


def now_ms():
    return int(time.time() * 1000)


def leave_at_end_of_input():
    threading.Thread(target=lambda: (sys.stdin.read(), leaving.set()), daemon=True).start()


def new_consumer(group, protocol, settings=BASE):
    own = {"session.timeout.ms": 15000} if protocol == "classic" else {"group.protocol": protocol}
    common = {"group.id": group, "enable.auto.commit": False, "auto.offset.reset": "earliest"}
    return Consumer({**settings, **own, **common})


def poll(consumer, topic, **listeners):
    """One record at a time: a batch may span a rebalance, and would be reported after it."""
    record = consumer.poll(0.5)
    if record is None or not record.error():
        return record
    if record.error().code() not in COORDINATOR_MOVED:
        raise KafkaException(record.error())
    # librdkafka has run out of tries to fetch the committed offsets, and would wait for the next rebalance.
    consumer.unsubscribe()
    consumer.subscribe([topic], **listeners)
    return None


def produce():
    # A batch must fit in one of the small segments.
    own = {"enable.idempotence": True, "batch.size": 8192, "delivery.timeout.ms": PATIENCE_SECONDS * 1000}
    producer = Producer({**BASE, **own})

    def report(number):
        def delivered(error, record):
            if error:
                print(error, file=sys.stderr, flush=True)
                os._exit(1)
            say("acknowledged", number, record.offset())

        return delivered

    for line in sys.stdin:
        number, topic, partition, key, *value = line.split()
        producer.produce(topic, value[0] if value else None, key, int(partition), on_delivery=report(number))
        producer.poll(0)
    producer.flush()


def consume(group, protocol, topic):
    leave_at_end_of_input()
    consumer = new_consumer(group, protocol)
    uncommitted = {}

    def assigned(_, partitions):
        for each in partitions:
            say("assigned", each.partition, now_ms())

    def revoked(_, partitions):
        for each in partitions:
            uncommitted.pop(each.partition, None)

    consumer.subscribe([topic], on_assign=assigned, on_revoke=revoked)
    commit_at = 0
    while not leaving.is_set():
        record = poll(consumer, topic, on_assign=assigned, on_revoke=revoked)
        if record is not None:
            say("record", record.partition(), record.offset(), record.key().decode())
            uncommitted[record.partition()] = TopicPartition(topic, record.partition(), record.offset() + 1)
        if uncommitted and time.monotonic() > commit_at:
            try:
                for each in consumer.commit(offsets=list(uncommitted.values()), asynchronous=False):
                    if not each.error:
                        uncommitted.pop(each.partition, None)
                        say("committed", each.partition, each.offset, now_ms())
            except KafkaException:
                pass  # librdkafka gives up on a moving coordinator sooner than Java. The next turn tries again.
            commit_at = time.monotonic() + 0.5
    consumer.close()


def persist(action, done_already=None):
    """Admin calls and commits are not retried by librdkafka, and one that was cut off may have taken effect."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except KafkaException as error:
            if error.args[0].code() == done_already:
                return None
            if time.monotonic() > deadline:
                raise
            time.sleep(0.5)


class Trace:
    """Takes a logger's place. Only the client knows why it never asked for a record."""

    def __init__(self):
        self.lines = deque(maxlen=200)
        self.awaits_metadata_since = None

    def log(self, _level, template, *values):
        line = template % values
        self.lines.append(f"{now_ms()} {line}")
        if "changed join state" in line:
            self.awaits_metadata_since = time.monotonic() if "-> wait-metadata" in line else None

    def has_lost_its_request(self):
        """librdkafka 2.16 may close a bootstrap connection under its own Metadata request, and then never join."""
        return self.awaits_metadata_since is not None and time.monotonic() > self.awaits_metadata_since + 20


def subscribe_traced(name, protocol):
    trace = Trace()
    consumer = new_consumer(name, protocol, {**BASE, "debug": "cgrp,protocol", "logger": trace})
    consumer.subscribe([name])
    return consumer, trace


def visit(name, protocol, ending):
    admin = AdminClient(BASE)
    persist(lambda: admin.create_topics([NewTopic(name, 2)])[name].result(), KafkaError.TOPIC_ALREADY_EXISTS)

    producer = Producer({**BASE, "transactional.id": name, "transaction.timeout.ms": PATIENCE_SECONDS * 1000})
    producer.init_transactions(PATIENCE_SECONDS)
    producer.begin_transaction()
    for value in VISIT_VALUES:
        producer.produce(name, value, partition=0)
    producer.commit_transaction()

    consumer, trace = subscribe_traced(name, protocol)
    values = []
    deadline = time.monotonic() + PATIENCE_SECONDS
    while len(values) < len(VISIT_VALUES) and time.monotonic() < deadline:
        record = poll(consumer, name)
        if record is not None:
            values.append(record.value())
        elif not values and trace.has_lost_its_request():
            consumer.close()
            consumer, trace = subscribe_traced(name, protocol)
    if values != VISIT_VALUES:
        say("misread", name, values, "after:", "\t".join(trace.lines))
    try:
        consumer.commit(asynchronous=False)
    except KafkaException:
        pass  # The offset is there only to be cleared away.
    consumer.close()

    if ending == "delete":
        persist(lambda: admin.delete_consumer_groups([name])[name].result(), KafkaError.GROUP_ID_NOT_FOUND)
    persist(lambda: admin.delete_topics([name])[name].result(), KafkaError.UNKNOWN_TOPIC_OR_PART)


def visits(prefix):
    leave_at_end_of_input()
    number = 0
    while not leaving.wait(0.5):
        visit(f"{prefix}-{number}", ["classic", "consumer"][number % 2], ["delete", "expire"][number // 2 % 2])
        say("visited")
        number += 1


{"produce": produce, "consume": consume, "visit": visits}[ROLE](*ARGUMENTS)
