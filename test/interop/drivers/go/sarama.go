package main

import (
	"context"

	"github.com/IBM/sarama"
)

func saramaGo() commands {
	driver := commands{}
	driver["create"] = func(args []string) error {
		admin, err := sarama.NewClusterAdmin(brokers, sarama.NewConfig())
		if err != nil {
			return err
		}
		defer admin.Close()
		return admin.CreateTopic(args[0], &sarama.TopicDetail{NumPartitions: int32(number(args[1])), ReplicationFactor: -1}, false)
	}
	driver["produce"] = func(args []string) error {
		producer, err := sarama.NewSyncProducer(brokers, nil)
		if err != nil {
			return err
		}
		defer producer.Close()
		var messages []*sarama.ProducerMessage
		for _, value := range args[1:] {
			text := sarama.StringEncoder(value)
			messages = append(messages, &sarama.ProducerMessage{Topic: args[0], Key: text, Value: text})
		}
		return producer.SendMessages(messages)
	}
	driver["join"] = func(args []string) error {
		config := sarama.NewConfig()
		config.Consumer.Offsets.Initial = sarama.OffsetOldest
		group, err := sarama.NewConsumerGroup(brokers, args[0], config)
		if err != nil {
			return err
		}
		driver.consume(func(ctx context.Context) error { return group.Consume(ctx, args[1:2], saramaHandler{}) }, group.Close)
		return nil
	}
	return driver
}

type saramaHandler struct{}

func (saramaHandler) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (saramaHandler) Cleanup(sarama.ConsumerGroupSession) error { return nil }

func (saramaHandler) ConsumeClaim(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	for message := range claim.Messages() {
		printRecord(int(message.Partition), message.Offset, message.Value)
		session.MarkMessage(message, "")
	}
	return nil
}
