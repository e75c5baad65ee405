package main

import (
	"context"
	"errors"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

func franzGo() commands {
	seeds := kgo.SeedBrokers(brokers...)
	producer, err := kgo.NewClient(seeds)
	if err != nil {
		panic(err)
	}
	driver := commands{}
	driver["create"] = func(args []string) error {
		request := kmsg.NewPtrCreateTopicsRequest()
		request.Topics = []kmsg.CreateTopicsRequestTopic{{Topic: args[0], NumPartitions: int32(number(args[1])), ReplicationFactor: -1}}
		response, err := request.RequestWith(background, producer)
		if err != nil {
			return err
		}
		return kerr.ErrorForCode(response.Topics[0].ErrorCode)
	}
	driver["produce"] = func(args []string) error {
		return producer.ProduceSync(background, franzRecords(args[0], args[1:])...).FirstErr()
	}
	driver["join"] = func(args []string) error {
		options := []kgo.Opt{seeds, kgo.ConsumerGroup(args[0]), kgo.ConsumeTopics(args[1])}
		if slices.Contains(args, "group.protocol=consumer") {
			options = append(options, kgo.ServerSideBalancer())
		}
		if slices.Contains(args, "isolation.level=read_committed") {
			options = append(options, kgo.FetchIsolationLevel(kgo.ReadCommitted()))
		}
		consumer, err := kgo.NewClient(options...)
		if err != nil {
			return err
		}
		driver.consume(func(ctx context.Context) error {
			fetches := consumer.PollFetches(ctx)
			fetches.EachRecord(func(record *kgo.Record) { printRecord(int(record.Partition), record.Offset, record.Value) })
			return fetches.Err()
		}, func() error {
			consumer.Close()
			return nil
		})
		return nil
	}
	driver["init"] = func(args []string) (err error) {
		if producer, err = kgo.NewClient(seeds, kgo.TransactionalID(args[0])); err == nil {
			_, _, err = producer.ProducerID(background)
		}
		return err
	}
	driver["begin"] = func([]string) error { return producer.BeginTransaction() }
	driver["end"] = func(args []string) error { return producer.EndTransaction(background, args[0] == "commit") }
	driver["copy"] = func(args []string) error {
		return franzCopy(args[0], args[1], args[2], number(args[3]), args[4] == "commit")
	}
	return driver
}

func franzRecords(topic string, values []string) (records []*kgo.Record) {
	for _, value := range values {
		records = append(records, &kgo.Record{Topic: topic, Key: []byte(value), Value: []byte(value)})
	}
	return records
}

func franzCopy(group, from, to string, count int, commit bool) error {
	session, err := kgo.NewGroupTransactSession(
		kgo.SeedBrokers(brokers...),
		kgo.TransactionalID(group),
		kgo.ConsumerGroup(group),
		kgo.ConsumeTopics(from),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
	)
	if err != nil {
		return err
	}
	defer session.Close()
	var values []string
	for len(values) < count {
		fetches := session.PollFetches(background)
		if err := fetches.Err(); err != nil {
			return err
		}
		fetches.EachRecord(func(record *kgo.Record) { values = append(values, string(record.Value)) })
	}
	if err := session.Begin(); err != nil {
		return err
	}
	if err := session.ProduceSync(background, franzRecords(to, values)...).FirstErr(); err != nil {
		return err
	}
	committed, err := session.End(background, kgo.TransactionEndTry(commit))
	if err == nil && committed != commit {
		return errors.New("the transaction was aborted")
	}
	return err
}
