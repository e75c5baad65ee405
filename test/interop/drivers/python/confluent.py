from confluent_kafka import Consumer, KafkaException, Producer
from confluent_kafka.admin import AdminClient, NewTopic
from lines import BOOTSTRAP, Member, say, serve

BASE = {"bootstrap.servers": BOOTSTRAP}


def subscribe(group, topic, settings):
    consumer = Consumer({**BASE, "group.id": group, "auto.offset.reset": "earliest", **settings})
    consumer.subscribe([topic])
    return consumer


def poll(consumer):
    records = consumer.consume(100, timeout=0.2)
    for record in records:
        if record.error():
            raise KafkaException(record.error())
    return records


class Driver:
    producer = None

    def create(self, topic, partitions):
        admin = AdminClient(BASE)
        admin.create_topics([NewTopic(topic, int(partitions))])[topic].result()

    def produce(self, topic, *values):
        if self.producer is None:
            self.producer = Producer(BASE)
        errors = []
        for value in values:
            self.producer.produce(topic, value, value, on_delivery=lambda error, _: errors.append(error))
        self.producer.flush()
        for error in filter(None, errors):
            raise KafkaException(error)

    def join(self, group, topic, *settings):
        consumer = subscribe(group, topic, dict(pair.split("=") for pair in settings))

        def report():
            for record in poll(consumer):
                say("record", record.partition(), record.offset(), record.value().decode())

        self.leave = Member(report, consumer.close).leave

    def init(self, transactional_id):
        self.producer = Producer({**BASE, "transactional.id": transactional_id})
        self.producer.init_transactions()

    def begin(self):
        self.producer.begin_transaction()

    def end(self, outcome):
        getattr(self.producer, f"{outcome}_transaction")()

    def copy(self, group, source, target, count, outcome):
        self.init(group)
        consumer = subscribe(group, source, {"enable.auto.commit": False})
        values = []
        while len(values) < int(count):
            values += [record.value() for record in poll(consumer)]
        self.begin()
        self.produce(target, *values)
        positions = consumer.position(consumer.assignment())
        self.producer.send_offsets_to_transaction(positions, consumer.consumer_group_metadata())
        self.end(outcome)
        consumer.close()
        self.producer = None


serve(Driver())
