from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from lines import BOOTSTRAP, Member, say, serve

BASE = {"bootstrap_servers": BOOTSTRAP.split(",")}


class Driver:
    def create(self, topic, partitions):
        admin = KafkaAdminClient(**BASE)
        admin.create_topics({topic: {"num_partitions": int(partitions)}})
        admin.close()

    def produce(self, topic, *values):
        producer = KafkaProducer(**BASE)
        for sent in [producer.send(topic, value.encode(), value.encode()) for value in values]:
            sent.get()
        producer.close()

    def join(self, group, topic):
        consumer = KafkaConsumer(topic, **BASE, group_id=group, auto_offset_reset="earliest")
        # Otherwise it may join twice and lose the second assignment: see docs/compatibility.md.
        consumer.partitions_for_topic(topic)

        def report():
            for records in consumer.poll(timeout_ms=200).values():
                for record in records:
                    say("record", record.partition, record.offset, record.value.decode())

        self.leave = Member(report, consumer.close).leave


serve(Driver())
