import asyncio
import threading

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from lines import BOOTSTRAP, Member, say, serve

loop = asyncio.new_event_loop()
threading.Thread(target=loop.run_forever, daemon=True).start()


def wait(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, loop).result()


def blocking(method):
    return lambda *args: wait(method(*args))


class Driver:
    @blocking
    async def create(self, topic, partitions):
        admin = AIOKafkaAdminClient(bootstrap_servers=BOOTSTRAP)
        await admin.start()
        # The library has no way to ask for the default replication factor.
        await admin.create_topics([NewTopic(topic, int(partitions), 1)])
        await admin.close()

    @blocking
    async def produce(self, topic, *values):
        async with AIOKafkaProducer(bootstrap_servers=BOOTSTRAP) as producer:
            await asyncio.gather(*[await producer.send(topic, value.encode(), value.encode()) for value in values])

    @blocking
    async def join(self, group, topic):
        consumer = AIOKafkaConsumer(topic, bootstrap_servers=BOOTSTRAP, group_id=group, auto_offset_reset="earliest")
        await consumer.start()

        def report():
            for records in wait(consumer.getmany(timeout_ms=200)).values():
                for record in records:
                    say("record", record.partition, record.offset, record.value.decode())

        self.leave = Member(report, blocking(consumer.stop)).leave


serve(Driver())
